"""Every public docstring names its parameters, and has an example that works."""

import doctest
import inspect
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import tagfield
from tagfield import estimators
from tests.media import scene

PUBLIC = {name: getattr(each, name) for each in (tagfield, estimators) for name in each.__all__}
for owner in (tagfield.Collection, tagfield.Model, estimators.FusedCRF.__base__):
    methods = ((n, m) for n, m in vars(owner).items() if inspect.isfunction(m) and n[0] != "_")
    PUBLIC |= {f"{owner.__name__}.{name}": method for name, method in methods}


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    folder = tmp_path_factory.mktemp("examples")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TAGFIELD_HOME", str(tmp_path_factory.mktemp("home")))
        patch.chdir(folder)
        for seed, name in enumerate(("photos/heron", "photos/sea", "photos/new", "more/gull")):
            Path(name).parent.mkdir(exist_ok=True)
            Image.fromarray(scene(seed)).resize((64, 64)).save(f"{name}.png")
        Path("labels.csv").write_text("file,keywords\nnew.png,shore\n")
        with tagfield.open_project("photos") as pictures:
            pictures.index("classic")
            pictures.tag("heron.png", add="Birds|heron", done=True)
            pictures.tag("sea.png", add="sea", done=True)
            pictures.train()
            pictures.export_model("birds.tagfield")
    return folder


@pytest.mark.parametrize("name", PUBLIC)
def test_parameters_and_example(name, template, tmp_path, monkeypatch):
    member = PUBLIC[name]
    text = member.__doc__
    if inspect.isfunction(member) or name in estimators.__all__:
        lines = re.findall(r"^ +([\w, ]+): ", text.partition("Args:")[2], re.MULTILINE)
        described = {each for line in lines for each in line.split(", ")}
        assert described == inspect.signature(member).parameters.keys() - {"self"}
    shutil.copytree(template, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    answers = (rng.random((80, 3)) < 0.4).astype(int)
    vectors = answers @ np.eye(3, 8) + rng.normal(0, 0.1, (80, 8))
    with tagfield.open_project("photos") as pictures:
        names = {"tagfield": tagfield, "pictures": pictures, "np": np, "Path": Path}
        names |= PUBLIC | {"X": vectors, "Y": answers}
        example = doctest.DocTestParser().get_doctest(text, names, name, None, 0)
        result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(example)
    assert result.attempted and not result.failed
