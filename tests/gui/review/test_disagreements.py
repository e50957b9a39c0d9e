"""Hand-overs and other programs' edits, in the real window."""

import json
import shutil

from PySide6.QtWidgets import QApplication, QFileDialog

import tagfield
from tagfield.store.records import State
from tagfield_gui.shell.history import HistoryDialog
from tests.exiftool import exiftool, needs_exiftool


def dialog():
    return QApplication.activeModalWidget()


def import_file(person, monkeypatch, path):
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
    person.press("Ctrl+I")
    person.click(dialog().primary)


def export_selection(person, format, path=None):
    person.press("Ctrl+E")
    form = dialog()
    form.format.setCurrentIndex(form.format.findData(format))
    form.selected.setChecked(True)
    if path:
        form.path.setText(str(path))
    person.click(form.primary)


def compare(person):
    person.click(person.bench.banner.offer)
    return person.bench.views.view("review").page("disagreements")


def shown(page):
    sides = (f"{s.words.text()} {s.by.text().partition(',')[0]}" for s in (page.mine, page.theirs))
    return (page.title.text().split("“")[1][:-2], *(side.strip() for side in sides))


def test_a_hand_over_with_each_kind_of_disagreement(person, templates, tmp_path, monkeypatch):
    person.press("Ctrl+,")
    dialog().author.setText("Owner")
    dialog().accept()
    person.wait()
    person.click_picture("sea-8")
    for keyword in ("water", "moon", "sky"):
        person.type(keyword)
        person.press("Return")
    person.click_picture("sea-9")
    person.press("Ctrl+D")
    person.bench.opened.focus.select([person.id("sea-8"), person.id("sea-9")])
    export_selection(person, "tagfield", tmp_path / "out.json")
    person.click_picture("sea-8")
    person.type("sun")
    person.press("Return")

    copy = shutil.copytree(templates / "bare" / "sea", tmp_path / "copy" / "sea").parent
    with tagfield.open_project(copy, author="Guest") as guest:
        guest.import_keywords(tmp_path / "out.json")
        guest.tag("sea/sea-8.png", add="wave", reject=["sky", "grass"], clear="moon", done=True)
        guest.tag("sea/sea-9.png", add="water")
        guest.export("tagfield", tmp_path / "back.json")
    import_file(person, monkeypatch, tmp_path / "back.json")
    assert person.stored("sea-8") == {"water": 1, "sky": 1, "sun": 1, "wave": 1, "grass": -1}

    annotations = [
        {"completed_by": {"first_name": name}, "result": [{"value": {"choices": choices}}]}
        for name, choices in (("First", ["sky", "sand"]), ("Second", ["sky"]))
    ]
    task = {"data": {"image": "sea/sea-7.png"}, "annotations": annotations}
    (tmp_path / "tasks.json").write_text(json.dumps([task]))
    import_file(person, monkeypatch, tmp_path / "tasks.json")

    page, seen = compare(person), []
    for _ in range(4):
        seen.append(shown(page))
        person.press("Right")
    assert seen == [
        ("sand", "Left out of the other annotation by Second", "Confirmed by First"),
        ("sky", "Confirmed by Owner", "Rejected by Guest"),
        ("sun", "Confirmed by Owner", "Marked done without it by Guest"),
        ("water", "Marked done without it by Owner", "Confirmed by Guest"),
    ]
    assert page.canvas.picture == person.id("sea-9")
    person.type("t")
    assert person.stored("sea-9") == {"water": 1}
    person.click(page.mine.choose)
    assert (person.stored("sea-8")["sun"], len(page.listed())) == (1, 2)
    person.click(page.take_all)
    assert (person.stored("sea-7")["sand"], person.stored("sea-8")["sky"]) == (1, -1)
    assert not page.is_working
    person.press("Ctrl+Z")
    assert (shown(page)[0], person.stored("sea-8")["sky"]) == ("sand", 1)
    person.click(page.keep_all)
    assert (person.stored("sea-7")["sand"], person.stored("sea-8")["sky"]) == (-1, 1)

    person.press("Ctrl+1")
    person.search("by:guest")
    assert person.listed() == ["sea-8", "sea-9"]
    person.click_picture("sea-8")
    rows = person.bench.inspector.keywords
    authors = {rows.name(row.tally): rows.signature(row.tally).author for row in rows.rows}
    assert (authors["wave"], authors["sun"]) == ("Guest", "Owner")
    person.choose("History")
    assert person.bench.findChild(HistoryDialog).steps.topLevelItem(0).text(1).startswith("Owner")


@needs_exiftool
def test_a_rescan_offers_what_exiftool_has_changed(person):
    person.click_picture("sea-0")
    export_selection(person, "xmp")
    sidecar = person.project.file("sea/sea-0.png.xmp")
    exiftool("-Subject-=water", "-Subject+=horizon", sidecar)
    exiftool("-Subject=dune", person.project.file("beach/beach-9.png"))
    person.press("Ctrl+F5")

    page = compare(person)
    assert [each.theirs.state for each in page.listed()] == [1, 1, State.UNKNOWN]
    assert shown(page) == ("dune", "Not on this picture", "Added by another program")
    person.type("mt")
    assert shown(page)[2] == "Removed by another program"
    person.type("t")
    assert (person.stored("sea-0"), person.stored("beach-9")) == ({"sky": 1, "horizon": 1}, {})
    person.press("Ctrl+F5")
    assert not page.listed()


def test_the_inspector_opens_at_its_best_suggestions(person):
    rows, opened = person.bench.inspector.keywords, person.bench.opened
    many = [f"unwanted {number:02}" for number in range(40)]
    with tagfield.open_project(person.project.folder) as other:
        for name in ("sea/sea-8.png", "sea/sea-9.png"):
            other.tag(name, reject=many)
    opened.edit(lambda project: project.sync())
    person.wait()
    opened.focus.set_keyword(person.project.vocabulary.require(many[-1]))
    person.click_picture("sea-8")
    assert rows.rows[0].number == 1 and rows.verticalScrollBar().value() == 0
    rows.scrollToBottom()
    assert rows.verticalScrollBar().value() > 0
    person.click_picture("sea-9")
    assert rows.verticalScrollBar().value() == 0
