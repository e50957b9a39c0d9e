import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from safetensors import safe_open
from sklearn.metrics import average_precision_score

import tagfield
from tagfield import TagfieldError
from tagfield.memory import model_file
from tagfield.memory.model_file import ModelFile
from tagfield.memory.trainer import ModelKey
from tagfield.store.snapshots import snapshot_header
from tests.aviary import (
    KEYWORDS,
    OTHERS,
    TRUTH,
    VECTORS,
    keywords_of,
    make_aviary,
    name,
    save_pictures,
)
from tests.media import save_scene

FIXTURES = Path(__file__).parents[1] / "store"


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    folder = tmp_path_factory.mktemp("template") / "old"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TAGFIELD_HOME", str(folder.with_name("home")))
        with make_aviary(folder) as collection:
            collection.export_model(folder.with_name("birds.tagfield"))
    return folder.parent


@pytest.fixture(autouse=True)
def here(template, tmp_path, monkeypatch):
    """`old` is a project, `birds.tagfield` its model, and `new` has its untagged pictures."""
    shutil.copytree(template, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    save_pictures(tmp_path / "new", OTHERS)


def chances(rows):
    return {(r["image"], k["keyword"]): k["probability"] for r in rows for k in r["keywords"]}


def applied(cli, file="birds.tagfield"):
    return cli("model", "apply", file, "new", "--features", "new-80.npz", "--every", "--json").rows


def precision(collection, keywords=KEYWORDS):
    found = [{s.keyword: s.probability for s in collection.suggest(name(n))} for n in OTHERS]
    scores = [[each[keyword] for keyword in keywords] for each in found]
    return average_precision_score(TRUTH[OTHERS, : len(keywords)], scores)


@pytest.mark.parametrize("model", ["fused", "mmcrf", "plsa-crf"])
def test_the_file_gives_what_the_project_does_without_context(cli, model):
    cli("train", "old", "--model", model)
    with tagfield.open_project("old") as old:
        old.edit_keyword("Birds", one_of=True)
    written = cli("model", "export", "old", "-o", "m.tagfield")
    assert "vectors of training pictures" in written.out
    cli("settings", "old", "--set", "context=off")
    expected = cli("suggest", "old", "--every", "--json").rows
    shutil.rmtree("old")
    rows = applied(cli, "m.tagfield")
    assert chances(rows) == pytest.approx(chances(expected), abs=1e-3)
    assert not Path("new/.tagfield").exists()
    loaded = tagfield.load_model("m.tagfield")
    assert set(loaded.keywords) == {*KEYWORDS, "Birds", "People"}
    best = loaded.suggest(Path("new", name(80)), top=2, features=VECTORS[80])
    assert [each.keyword for each in best] == [k["keyword"] for k in rows[0]["keywords"][:2]]


def test_no_path_and_no_trace_of_a_private_keyword(cli):
    def exported():
        assert cli("model", "export", "old", "-o", "m.tagfield", "--json").rows[0]["private"] == 1
        with safe_open("m.tagfield", "numpy") as file:
            return file.metadata()

    with tagfield.open_project("old") as old:
        old.edit_keyword("boat", private=True, aliases="skiff")
        assert cli("keywords", "rule", "old", "boat", "implies", "sea").status == 0
        before = exported()
        for number in range(40):
            old.tag(name(number), add="boat")
        assert exported() == before
    content = Path("m.tagfield").read_bytes()
    assert not any(word in content for word in (b"boat", b"skiff", b"outing", b"p001"))
    assert ModelFile.read(Path("m.tagfield")).rules.implies == ()


def test_a_new_project_goes_on_learning_and_forgets_nothing(cli):
    assert cli("model", "use", "new", "birds.tagfield", "--json").rows[0]["examples"] == 80
    Path("birds.tagfield").unlink()
    with tagfield.open_project("new") as new:
        new.import_features("new-80.npz")
        assert precision(new) > 0.9
        more = save_pictures(Path("new").resolve(), range(6))
        new.import_features(more)
        for number in range(6):
            new.tag(name(number), add=[*keywords_of(number), "dusk"], done=True)
        assert "dusk" in new.train()
        assert precision(new) > 0.9
        assert new.explain(name(80), "marsh")["keyword"] == "marsh"
        assert len(new.search(f"like:{name(80)}")) <= len(new.search()) == 46
    for command in ("suspects", "queue", "status", "graph", "evaluate", "duplicates"):
        assert cli(command, "new").status == 0, command
    assert cli("keywords", "merge", "new", "marsh", "dusk").status == 0
    shutil.rmtree("new/.tagfield/cache")
    with tagfield.open_project("new") as new:
        new.index()
        assert precision(new, ("Birds|heron", "dusk")) > 0.85
        assert new.export_model("again.tagfield")["examples"] == 80


def test_starting_from_a_model_is_one_step_and_needs_its_copy(cli):
    with tagfield.open_project("new") as new:
        new.import_features("new-80.npz")
        new.use_model("birds.tagfield")
    exported = cli("export", "new", "--format", "tagfield", "-o", "all.json")
    assert "does not hold the models" in exported.err
    shutil.rmtree("new/.tagfield/models")
    with tagfield.open_project("new") as new:
        with pytest.raises(TagfieldError, match=r"whose copy .* is gone"):
            new.train()
        assert new.undo()
        assert new.suggest(name(80)) == []


def test_classic_features_travel_with_their_visual_words(cli):
    for number in range(12):
        save_scene(Path("a" if number < 8 else "b", f"{number}.jpg"), number)
    with tagfield.open_project("a") as first:
        first.index("classic")
        first.use_context(False)
        for number in range(6):
            first.tag(f"{number}.jpg", add=["odd" if number % 2 else "even"], done=True)
        first.export_model("c.tagfield")
        expected = {each.keyword: each.probability for each in first.suggest("7.jpg")}
    found = tagfield.load_model("c.tagfield").suggest("a/7.jpg")
    assert {each.keyword: each.probability for each in found} == pytest.approx(expected, abs=1e-3)
    cli("index", "b", "--features", "classic")
    assert cli("model", "use", "b", "c.tagfield").status == 0
    cli("model", "export", "b", "-o", "d.tagfield")
    words = [ModelFile.read(Path(f"{each}.tagfield")).features.codebook for each in "cd"]
    assert np.array_equal(*words)
    refusal = cli("model", "use", "b", "birds.tagfield").err
    assert "birds.tagfield is for own-32 features, not classic" in refusal


def test_damaged_and_newer_files_are_refused_by_name(cli, monkeypatch):
    whole = Path("birds.tagfield").read_bytes()
    flipped = whole[:-9] + bytes([whole[-9] ^ 1]) + whole[-8:]
    for content in (b"", b"text", whole[: len(whole) // 2], flipped):
        Path("bad.tagfield").write_bytes(content)
        assert "bad.tagfield is damaged" in cli("model", "use", "new", "bad.tagfield").err
    file = ModelFile.read(Path("birds.tagfield"))
    with monkeypatch.context() as patch:
        patch.setattr(model_file, "VERSION", model_file.VERSION + 1)
        file.write(Path("next.tagfield"))
    with pytest.raises(TagfieldError, match=r"next\.tagfield is from a newer"):
        tagfield.load_model("next.tagfield")


@pytest.mark.parametrize("later", [0, 1])
def test_a_file_of_format_1_still_opens(cli, monkeypatch, later):
    """If this fails, the models' arrays have changed their meaning: raise `ModelKey.edition`."""
    monkeypatch.setattr(ModelKey, "edition", ModelKey.edition + later)
    path, lines = FIXTURES / "model-1.tagfield", (FIXTURES / "model-1.jsonl").read_text()
    then, now = chances(map(json.loads, lines.splitlines())), chances(applied(cli, path))
    is_as_written = snapshot_header(path)["edition"] == str(ModelKey.edition)
    errors = [abs(now[pair] - chance) for pair, chance in then.items()]
    assert max(errors) < 0.001 if is_as_written else np.mean(errors) < 0.1
    assert cli("model", "use", "new", path).status == 0


def test_a_large_collections_vectors_travel_as_the_bytes_they_are(cli, monkeypatch):
    monkeypatch.setattr("tagfield.memory.vectors.COMPACT_FROM", 10)
    cli("settings", "old", "--set", "context=off")
    cli("model", "export", "old", "-o", "m.tagfield")
    assert ModelFile.read(Path("m.tagfield")).features.compact
    expected = chances(cli("suggest", "old", "--every", "--json").rows)
    assert chances(applied(cli, "m.tagfield")) == pytest.approx(expected, abs=1e-3)
    with tagfield.open_project("new") as new:
        new.import_features("new-80.npz")
        new.use_model("m.tagfield")
        assert precision(new) > 0.9
