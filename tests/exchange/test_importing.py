import json
import shutil
from dataclasses import replace

import pytest
from PIL import Image

from tagfield.editing import keywords
from tagfield.editing.tagging import tag
from tagfield.errors import Cancelled, TagfieldError
from tagfield.exchange import importing
from tagfield.exchange.importing import apply_import, plan_file, plan_sidecars
from tagfield.indexing import scan
from tagfield.project import Project
from tagfield.store.records import Source, State
from tests.folders import confirmed, everything, import_text, make_pictures, scanned
from tests.packets import packet

TABLE = 'file,keywords\nbeach.jpg,"sea, Birds|heron"\nIMG_0003.JPG,\ngone.jpg,cat\n'


@pytest.fixture
def labels(tmp_path):
    (tmp_path / "labels.csv").write_text(TABLE)
    return tmp_path / "labels.csv"


def test_a_plan_changes_nothing_and_an_import_is_one_step(project, labels, beach):
    before, plan = everything(project), plan_file(project, labels)
    assert everything(project) == before
    assert plan.additions == [(*beach, k, State.CONFIRMED) for k in ("sea", "Birds|heron")]
    assert plan.new_keywords == ["sea", "Birds|heron"]
    assert plan.unmatched == [("gone.jpg", "no picture has this name")]

    apply_import(project, plan)
    assert confirmed(project) == {"beach.jpg": {"sea", "Birds|heron"}}
    assert {d.source for d in project.catalog.decisions_on(*beach).values()} == {Source.IMPORTED}
    assert plan_file(project, labels).unchanged == 2
    project.journal.undo()
    assert everything(project) == before


def test_a_complete_import_marks_even_empty_rows_done_for_its_own_vocabulary(project, labels):
    keywords.add_keywords(project, ["dog", "cat"])
    apply_import(project, plan_file(project, labels))
    scope = {"sea", "Birds", "Birds|heron", "cat"}
    assert everything(project)["done"] == {"beach.jpg": scope, "IMG_0003.JPG": scope}


def test_a_parent_with_other_children_is_not_covered(project, labels):
    keywords.add_keywords(project, ["Birds|owl"])
    apply_import(project, plan_file(project, labels))
    assert everything(project)["done"]["beach.jpg"] == {"sea", "Birds|heron"}


def test_a_partial_import_marks_nothing_done(project, labels):
    apply_import(project, replace(plan_file(project, labels), complete=False))
    assert confirmed(project) and not project.catalog.done


@pytest.mark.parametrize("after_the_preview", [False, True])
def test_decisions_by_hand_win(project, labels, beach, after_the_preview):
    early = plan_file(project, labels)
    tag(project, beach, reject=["SEA", "Birds"])
    plan = plan_file(project, labels)
    assert [conflict.reason for conflict in plan.conflicts] == [
        "“SEA” was rejected by hand",
        "“Birds” was rejected by hand",
    ]
    apply_import(project, early if after_the_preview else plan)
    assert not confirmed(project)
    assert len(project.catalog.decisions_on(*beach)) == 2


def test_an_import_backs_a_bulk_acceptance_but_does_not_demote_a_hand(project, labels, beach):
    (heron,) = tag(project, beach, confirm=["Birds|heron"])
    with project.edit("Accept") as edit:
        edit.decide(*beach, sea := edit.keyword("sea"), State.CONFIRMED, Source.BULK)
    apply_import(project, plan_file(project, labels))
    sources = {k: d.source for k, d in project.catalog.decisions_on(*beach).items()}
    assert sources == {heron: Source.HAND, sea: Source.IMPORTED}


def test_keywords_find_their_place_or_are_reported(project):
    keywords.add_keywords(project, ["Birds|heron", "Birds|crane", "Machines|crane"])
    cell = f"HERON, crane, Café, cafe\u0301, {'x' * 1001}"
    plan = import_text(project, f'file,keywords\nbeach.jpg,"{cell}"')
    assert confirmed(project) == {"beach.jpg": {"Birds|heron", "Café"}}
    assert "could be “Birds|crane” or “Machines|crane”" in plan.notes[0]
    assert "longer than 1000" in plan.notes[1]


def test_a_file_for_another_folder_is_refused(project):
    with pytest.raises(TagfieldError, match="matches a picture"):
        import_text(project, "file,sea\nother.jpg,1")
    assert not len(project.vocabulary)


def test_a_cancelled_import_leaves_nothing(project, labels):
    def cancel(*_):
        raise Cancelled

    with pytest.raises(Cancelled):
        apply_import(project, plan_file(project, labels), cancel)
    assert not len(project.vocabulary)


def test_a_vocabulary_brings_aliases_and_descriptions(project):
    import_text(project, "Birds\n\theron: a wader\n\t\t{Ardea}\n", "words.txt")
    assert project.vocabulary[project.vocabulary.require("ardea")].description == "a wader"


def test_an_unindexed_folder_is_scanned_first(tmp_path, labels):
    with Project(make_pictures(tmp_path / "new")) as project:
        assert plan_file(project, labels).pictures == 2


def test_folder_names(tmp_path):
    with scanned(tmp_path, ["a.jpg", "Animals/Birds/b.jpg"]) as project:
        apply_import(project, importing.plan_folder_names(project))
        assert confirmed(project) == {"Animals/Birds/b.jpg": {"Animals|Birds"}}


def test_sidecars_captions_and_embedded_keywords(tmp_path):
    for name in ("inside.jpg", "beaten.jpg", "rated.jpg"):
        Image.new("RGB", (8, 8)).save(tmp_path / name, xmp=packet(subject=["inside"]))
    files = {
        "beaten.XMP": packet(paths=["A", "A|b", "darktable|format|jpg"]),
        "rated.jpg.xmp": packet(),
        "both.jpg.xmp": packet(subject=["full"]),
        "both.xmp": packet(subject=["stem"]),
        "both.txt": "\ufeffblue sky, long_grass\r\n".encode(),
        "broken.xmp": b"<x:xmpmeta",
        "yolo.txt": b"0 0.5 0.5 0.2 0.2\n",
        "raw.xmp": packet(subject=["developed"]),
        "pair.txt": b"whose",
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    names = ["both.jpg", "broken.jpg", "yolo.jpg", "raw.cr2", "raw.jpg", "pair.jpg", "pair.png"]
    with scanned(tmp_path, names) as project:
        apply_import(project, plan := plan_sidecars(project))
        assert confirmed(project) == {
            "inside.jpg": {"inside"},
            "rated.jpg": {"inside"},
            "beaten.jpg": {"A|b"},
            "both.jpg": {"full", "blue sky", "long_grass"},
            "raw.cr2": {"developed"},
        }
        assert not project.catalog.done
    notes = " ".join(plan.notes)
    for told in ("broken.xmp: It is not valid XML", "YOLO", "pair.jpg would share pair.txt"):
        assert told in notes


def test_a_stacked_file_gives_its_keywords_to_the_stack(tmp_path):
    with scanned(tmp_path, ["a.jpg", "a.tif"]) as project:
        project.configure(stack=True)
        scan(project)
        import_text(project, "file,keywords\na.tif,master\na,stem")
        assert confirmed(project) == {"a.jpg": {"master", "stem"}}


def test_the_probe_needs_no_index(tmp_path):
    with Project(make_pictures(tmp_path)) as project:
        (tmp_path / "beach.xmp").write_bytes(packet())
        assert not importing.has_own_keywords(project)
        (tmp_path / "beach.xmp").write_bytes(packet(subject=["sea"]))
        assert importing.has_own_keywords(project)


def test_the_awkward_label_files(outside_data, tmp_path):
    root = outside_data("awkward") / "labels"
    expected = json.loads((root / "expected.json").read_bytes())
    with Project(root / "pictures", tmp_path) as project:
        for path in root.glob("*.*"):
            apply_import(project, plan_file(project, path))
            assert confirmed(project) == {n: set(k) for n, k in expected.items()}, path.name
            project.journal.undo()


def test_the_awkward_sidecars_and_a_photoshop_file(outside_data, tmp_path):
    shutil.copy(outside_data("camera-files") / "BlueSquare.jpg", tmp_path)
    for path in (outside_data("awkward") / "sidecars").iterdir():
        shutil.copy(path, tmp_path)
    expected = json.loads((tmp_path / "expected.json").read_bytes())
    expected["BlueSquare.jpg"] = ["XMP", "Blue Square", "test file", "Photoshop", ".jpg"]
    with Project(tmp_path) as project:
        apply_import(project, plan_sidecars(project))
        assert confirmed(project) == {name: set(each) for name, each in expected.items()}
