"""Whatever is given to the Python interface, it works or raises `TagfieldError`."""

import inspect
import warnings
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

import tagfield
from tagfield import Collection, TagfieldError
from tagfield.exchange.exporting import FORMATS
from tests.media import save_scene
from tests.systems import ON_WINDOWS

ODD = [
    *(None, 7, -1, 0, 2.5, 10**30, True, b"a.jpg", object(), [3], [["a"]], {"a": 1}, np.array(1)),
    *("", " ", "a\0b", "a\x07b", "\ud800", "\udcff", "x" * 5000, "~nobody-at-all/x", '("', "|"),
    *(Path("nowhere/at/all.csv"), ".", "loop"),
]
METHODS = [name for name in vars(Collection) if not name.startswith("_") and name != "close"]
SOUND = {
    "image": "a.jpg",
    "keyword": "sea",
    "format": "csv",
    "path": "out.csv",
    "folder": "pictures",
    "max_side": 32,
    "same": True,
    "by": "+1h",
    "date": "2024-05-01",
    "split": "test",
    "where": (0.5, 0.5),
}


@pytest.fixture
def pictures(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if not ON_WINDOWS:
        Path("loop").symlink_to("loop")
    save_scene(tmp_path / "pictures" / "a.jpg", 0)
    with tagfield.open_project("pictures") as collection:
        collection.index("classic")
        collection.tag("a.jpg", add="sea")
        yield collection


def sound_arguments(function):
    """A plausible value for each argument that has no default."""
    parameters = inspect.signature(function).parameters.values()
    needed = (p for p in parameters if p.default is p.empty and p.kind is not p.VAR_POSITIONAL)
    return {p.name: SOUND.get(p.name, "a.jpg") for p in needed}


def test_any_value_in_any_argument(pictures):
    methods = [getattr(pictures, name) for name in METHODS]
    escaped = []
    for function in (tagfield.open_project, tagfield.read_image, *methods):
        sound = sound_arguments(function)
        if function is tagfield.read_image:
            sound["path"] = "pictures/a.jpg"
        for name, parameter in inspect.signature(function).parameters.items():
            for value in ODD:
                is_listed = parameter.kind is parameter.VAR_POSITIONAL
                try:
                    result = function(value) if is_listed else function(**sound | {name: value})
                    if isinstance(result, Collection):
                        result.close()
                except TagfieldError:
                    pass
                except Exception as error:
                    escaped.append(f"{function.__name__}({name}={value!r:.30}): {error!r:.90}")
    assert not escaped, "\n".join(escaped)


def test_a_wrong_type_is_named_and_near_relatives_pass(pictures):
    with pytest.raises(TagfieldError, match=r"`add` must be text or a list of text, not \[3\]"):
        pictures.tag("a.jpg", add=[3])
    pictures.tag(Path("a.jpg"), add=(name for name in np.array(["sky"])), done=np.True_)
    assert set(pictures.keywords("a.jpg")) == {"sea", "sky"}
    assert max(tagfield.read_image("pictures/a.jpg", np.int64(16)).shape) == 16


def test_a_closed_collection_says_so(pictures):
    pictures.close()
    for method in (getattr(pictures, name) for name in METHODS):
        with pytest.raises(TagfieldError, match="closed"):
            method(**sound_arguments(method))


def test_an_unplugged_drive_is_not_conjured_up(pictures):
    Path("pictures").rename("away")
    with pytest.raises(TagfieldError):
        pictures.train()
    for method in (getattr(pictures, name) for name in METHODS):
        with suppress(TagfieldError):
            method(**sound_arguments(method))
    assert not Path("pictures").exists()


@pytest.mark.parametrize("name", ["b\ufffe.jpg", *(() if ON_WINDOWS else ["b\x07.jpg"])])
def test_control_characters_in_every_export(pictures, name):
    save_scene(Path("pictures", name), 1)
    pictures.index()
    Path("in.csv").write_text("file,keywords\na.jpg,sky\n")
    pictures.import_keywords("in.csv")
    pictures.tag(name, add=["sea", "be\x07ll"])
    for each in (each for each in FORMATS.values() if each.name != "class-folders"):
        pictures.export(each.name, f"out-{each.name}{each.suffix}" if each.suffix else None)


@pytest.mark.parametrize("model", ["fused", "mmcrf", "plsa-crf"])
def test_one_picture_is_explained_without_a_warning(pictures, model):
    with warnings.catch_warnings(action="error", category=RuntimeWarning):
        pictures.train(model)
        assert 0 <= pictures.explain("a.jpg", "sea")["probability"] <= 1
