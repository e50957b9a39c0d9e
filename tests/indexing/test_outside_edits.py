import pytest

from tagfield.editing.tagging import tag
from tagfield.exchange.disagreements import keyword_of, open_disagreements, settle
from tagfield.exchange.exporting import export
from tagfield.exchange.importing import apply_import, plan_sidecars
from tagfield.indexing import outside_edits, scan
from tests.exiftool import exiftool, needs_exiftool
from tests.folders import confirmed, scanned
from tests.packets import packet


@pytest.fixture
def project(tmp_path):
    with scanned(tmp_path) as project:
        tag(project, [project.picture("beach.jpg").id], confirm=["sea", "Birds|heron"])
        yield project


def rescan(project):
    scan(project)
    outside_edits.notice_outside_edits(project)
    found = open_disagreements(project)
    return {keyword_of(project.catalog, each): int(each.theirs.state) for each in found}


@needs_exiftool
@pytest.mark.parametrize(
    ("format", "file", "field"),
    [
        ("xmp", "beach.jpg.xmp", "XMP-dc:Subject"),
        ("embedded", "beach.jpg", "XMP-dc:Subject"),
        ("embedded", "beach.jpg", "IPTC:Keywords"),
    ],
)
def test_a_change_in_any_one_field_is_offered(project, format, file, field):
    export(project, format)
    exiftool("-P", f"-{field}-=heron", f"-{field}+=gulls", project.file(file))
    assert rescan(project) == {"Birds|heron": 0, "gulls": 1}
    assert project.vocabulary.find("gulls") is None
    settle(project, open_disagreements(project), theirs=True)
    assert confirmed(project) == {"beach.jpg": {"sea", "gulls"}}


def test_our_own_writes_and_what_files_first_had_are_no_news(project):
    project.file("IMG_0003.xmp").write_bytes(packet(subject=["old"]))
    assert not rescan(project)
    for format in ("xmp", "embedded"):
        export(project, format)
    tag(project, [project.picture("beach.jpg").id], reject=["sea"])
    assert not rescan(project)


@pytest.mark.parametrize("format", ["xmp", "embedded"])
def test_nor_are_those_of_an_export_that_was_killed(project, monkeypatch, format):
    beach = [project.picture("beach.jpg").id]
    rescan(project)
    export(project, format)
    tag(project, beach, confirm=["gull"], reject=["sea"])
    with monkeypatch.context() as killed:
        killed.setattr(outside_edits.Watch, "close", lambda watch: None)
        export(project, format)
    tag(project, beach, confirm=["sea"], reject=["gull"])
    assert not rescan(project)


def test_an_export_notices_a_change_before_it_writes_over_it(project):
    export(project, "xmp")
    project.file("beach.jpg.xmp").write_bytes(packet(paths=["Birds|heron"], subject=["heron"]))
    export(project, "xmp")
    assert rescan(project)["sea"] == 0


def test_a_new_sidecar_is_news_and_a_damaged_or_deleted_one_is_none(project):
    rescan(project)
    (sidecar := project.file("beach.xmp")).write_bytes(packet(subject=["sea", "gull"]))
    assert rescan(project) == {"gull": 1}
    settle(project, open_disagreements(project), theirs=False)
    sidecar.write_bytes(b"<x:xmpmeta")
    assert not rescan(project)
    sidecar.unlink()
    assert not rescan(project)


def test_a_change_that_is_taken_back_stops_waiting(project):
    (sidecar := project.file("beach.xmp")).write_bytes(packet(subject=["sea"]))
    apply_import(project, plan_sidecars(project))
    sidecar.write_bytes(packet(subject=["gull"]))
    assert rescan(project) == {"sea": 0, "gull": 1}
    sidecar.write_bytes(packet(subject=["sea"]))
    assert not rescan(project)


def test_unchanged_files_are_not_read(project, monkeypatch):
    rescan(project)
    read = []
    monkeypatch.setattr(outside_edits, "count_keywords", lambda path: read.append(path.name) or {})
    project.file("beach.xmp").write_bytes(packet())
    rescan(project)
    assert read == ["beach.jpg", "beach.xmp"]
