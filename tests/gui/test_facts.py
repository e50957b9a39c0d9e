import pytest
from PIL import ExifTags, Image

from tagfield_gui.shell.doubts import DoubtsDialog
from tagfield_gui.widgets.date_dialog import DateDialog
from tests.media import save_scene


@pytest.fixture
def camera_folder(folder):
    exif = Image.Exif()
    exif[ExifTags.Base.Model], exif[ExifTags.Base.DateTime] = "X100", "2024:05:17 14:03:09"
    exif[ExifTags.Base.ImageDescription] = "<b>Low</b> tide"
    exif.get_ifd(ExifTags.IFD.GPSInfo).update({1: "N", 2: (54, 30, 0), 3: "W", 4: (3, 0, 0)})
    Image.open(path := folder / "beach/beach-0.png").copy().save(path, exif=exif)
    return folder


def test_the_inspector_shows_the_facts_and_a_date_can_be_shifted(visitor, camera_folder, settle):
    person = visitor.start(camera_folder)
    person.click_picture("beach-0")
    facts = person.bench.inspector.heading.facts
    assert (facts.when.text(), facts.words.text()) == ("17 May 2024, 14:03:09", "<b>Low</b> tide")
    assert facts.equipment.text() == "X100  ·  54.5000° N, 3.0000° W"

    facts.date.click()
    dialog = facts.findChild(DateDialog)
    dialog.choice.options["shift"].click()
    dialog.text.setText("two hours")
    assert "not a shift" in dialog.outcome.text()
    dialog.text.setText("-2h")
    dialog.accept()
    settle(person.bench.opened)
    assert facts.when.text() == "17 May 2024, 12:03:09 (set here)"

    facts.place.click()
    settle(person.bench.opened)
    assert len(person.bench.opened.focus.pictures) == 1


def test_a_replaced_file_is_asked_about(visitor, folder, settle):
    save_scene(folder / "draft.png", 0).replace(folder / "sea/sea-0.png")
    person = visitor.start(folder)
    assert person.stored("sea-0") == {}
    person.bench.banner.offer.click()
    person.window.findChild(DoubtsDialog).same.click()
    settle(person.bench.opened)
    assert person.stored("sea-0") == {"sky": 1, "water": 1}
