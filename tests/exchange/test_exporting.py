import csv
import errno
import json
import os
from importlib.util import find_spec
from pathlib import Path

import openpyxl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tagfield.editing import keywords, merging
from tagfield.editing.tagging import tag
from tagfield.errors import TagfieldError
from tagfield.exchange import gathering
from tagfield.exchange.exporting import FORMATS, export
from tagfield.exchange.importing import apply_import, plan_file, plan_sidecars
from tagfield.indexing import index, scan
from tagfield.learning.suggesting import Chance
from tagfield.names import fold
from tagfield.project import Project
from tagfield.store.records import Source, State
from tests.folders import NAMES, confirmed, everything, import_text, populate, scanned

NO_WAY_BACK = ("changes", "class-folders")
AWKWARD = [
    *("Paris, Texas", 'say "cheese"', "l'été", "東京", "007", "1e5", "=SUM(A1)", "a;b", "AC/DC"),
    *("<b>&amp;", "€5", "['x']", "tab\there", "two\nlines", "back\\slash", "0", "file", "a.jpg"),
]
names = st.sampled_from(AWKWARD) | st.text(
    st.characters(exclude_categories=["Cs"], exclude_characters="|\0"), min_size=1, max_size=12
).map(str.strip).filter(bool)


@st.composite
def keyworded(draw):
    """Keywords for each picture. Each name is used once, some of them as parents."""
    pool = draw(st.lists(names, min_size=1, max_size=8, unique_by=fold))
    paths = [f"{pool.pop()}|{pool.pop()}" for _ in range(len(pool) // 4)] + pool
    return {name: draw(st.sets(st.sampled_from(paths), min_size=1)) for name in NAMES}


def rows(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


@pytest.mark.parametrize(
    "format", [n for n, f in FORMATS.items() if n not in NO_WAY_BACK and not f.is_vocabulary]
)
@settings(max_examples=12)
@given(truth=keyworded())
@example(truth={name: set(AWKWARD[start::3]) for start, name in enumerate(NAMES)})
@example(truth={name: {number} for name, number in zip(NAMES, "010", strict=True)})
def test_keywords_come_back_or_the_export_says_why_not(tmp_path_factory, format, truth):
    if format == "embedded" and not find_spec("exiv2"):
        pytest.skip("needs the embed extra")
    root, suffix = tmp_path_factory.mktemp("trip"), FORMATS[format].suffix
    path = root / f"export{suffix}" if suffix else None
    with scanned(root / "pictures") as project:
        for name, each in truth.items():
            tag(project, [project.picture(name).id], confirm=each)
        notes = export(project, format, path).notes
    with Project(root / "pictures", root / "second") as project:
        apply_import(project, plan_file(project, path) if path else plan_sidecars(project))
        back = confirmed(project)
    refused = {k for each in truth.values() for k in each if any(f"“{k}” was" in n for n in notes)}
    assert all(format == "txt" or not keyword.isprintable() for keyword in refused)
    assert back == {name: each - refused for name, each in truth.items() if each - refused}


def test_rows_hold_confirmed_paths_without_implied_parents(project, beach, tmp_path):
    tag(project, beach, confirm=["Birds", "Birds|heron"], reject=["cat"])
    tag(project, [project.picture("IMG_0003.JPG").id], done=True)
    export(project, "jsonl", tmp_path / "out.jsonl")
    assert rows(tmp_path / "out.jsonl") == [
        {"file_name": "IMG_0003.JPG", "keywords": []},
        {"file_name": "beach.jpg", "keywords": ["Birds|heron"]},
    ]


def test_a_selection_and_the_choice_about_bulk(project, beach, tmp_path):
    with project.edit("Accept") as edit:
        for picture in project.pictures:
            edit.decide(picture.id, edit.keyword("sea"), State.CONFIRMED, Source.BULK)
    for bulk, expected in ((True, ["sea"]), (False, [])):
        export(project, "jsonl", tmp_path / "out.jsonl", pictures=beach, bulk=bulk)
        assert rows(tmp_path / "out.jsonl") == [{"file_name": "beach.jpg", "keywords": expected}]


@pytest.mark.parametrize(
    "format",
    ["csv", "xlsx", "jsonl", "label-studio", "cvat", "fiftyone", "coco", "matrix", "parquet"],
)
def test_suggestions_go_out_on_request_and_never_return_as_decisions(
    project, beach, tmp_path, monkeypatch, format
):
    (sea,) = tag(project, beach, confirm=["sea"])
    suggested = [(project.picture("IMG_0003.JPG").id, [Chance(sea, 0.8, True)])]
    monkeypatch.setattr(gathering, "suggest", lambda *_, **__: suggested)
    path = tmp_path / f"out{FORMATS[format].suffix}"
    export(project, format, path)
    plain = path.stat().st_size
    export(project, format, path, suggestions=True)
    assert path.stat().st_size > plain
    assert list(plan_file(project, path).entries) == beach


def test_formulas_stay_text(tmp_path):
    with scanned(tmp_path / "pictures", ["=a.jpg"]) as project:
        tag(project, [1], confirm=["=1+1"])
        export(project, "xlsx", tmp_path / "out.xlsx")
        export(project, "csv", tmp_path / "out.csv")
        assert plan_file(project, tmp_path / "out.csv").unchanged == 1
    cells = openpyxl.load_workbook(tmp_path / "out.xlsx").active[2]
    assert [(cell.value, cell.data_type) for cell in cells] == [("=a.jpg", "s"), ("=1+1", "s")]
    _, row = csv.reader((tmp_path / "out.csv").read_text().splitlines())
    assert row == ["./=a.jpg", '["=1+1"]']


def test_the_lossless_format_loses_nothing_and_follows_a_rename(project, tmp_path):
    index(project, "classic")
    populate(project)
    export(project, "tagfield", tmp_path / "all.json")
    (project.folder / "beach.jpg").rename(project.folder / "shore.jpg")
    scan(project)
    with Project(project.folder, tmp_path / "second") as second:
        index(second, "classic")
        apply_import(second, plan_file(second, tmp_path / "all.json"))
        assert everything(second) == everything(project)


def test_changes_since_an_import(project, beach, tmp_path):
    def changes(**options):
        export(project, "changes", tmp_path / "changes.csv", **options)
        return (tmp_path / "changes.csv").read_text().splitlines()[1:]

    with pytest.raises(TagfieldError, match="no import"):
        changes()
    import_text(project, 'file,keywords\nbeach.jpg,"sea, sky, colour, junk, kept"', "first.csv")
    tag(project, beach, confirm=["sun", "kept"], reject=["sky", "cat"])
    keywords.rename(project, project.vocabulary.require("colour"), "hue")
    merging.remove(project, [project.vocabulary.require("junk")])
    tag(project, beach, clear=["sea"])
    project.journal.undo()
    expected = "cat,rejected colour,removed hue,added junk,removed sky,removed sun,added"
    assert changes() == [f"beach.jpg,{change}" for change in expected.split()]
    import_text(project, "file,keywords\nbeach.jpg,late", "second.csv")
    assert changes() == []
    assert len(changes(since="first.csv")) == 7


def test_fiftyone_cannot_tell_namesakes_apart(tmp_path):
    with scanned(tmp_path, ["a.jpg", "a.png"]) as project:
        tag(project, [1, 2], confirm=["sea"])
        with pytest.raises(TagfieldError, match=r"a\.jpg from a\.png"):
            export(project, "fiftyone", tmp_path / "labels.json")


def test_a_picture_is_never_the_destination(project):
    with pytest.raises(TagfieldError, match="written over"):
        export(project, "csv", project.folder / "beach.jpg")


@pytest.mark.parametrize("format", [name for name, each in FORMATS.items() if each.suffix])
def test_a_full_disk_leaves_the_earlier_export(project, tmp_path, monkeypatch, format):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    import_text(project, "file,keywords\nbeach.jpg,sea")
    path = Path(tmp_path, "exports", "out")
    path.parent.mkdir()
    path.write_text("earlier")
    with monkeypatch.context() as patch, pytest.raises(TagfieldError, match="disk is full"):
        patch.setattr(os, "fsync", full)
        export(project, format, path)
    assert [file.read_text() for file in path.parent.iterdir()] == ["earlier"]
