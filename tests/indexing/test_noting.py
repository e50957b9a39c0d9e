import json

import pytest
from click.testing import CliRunner

import tagfield
from tagfield.cli.main import app
from tagfield.indexing import index, noting
from tagfield.project import Project
from tests.media import save_scene

PACKET = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmp:Rating="{}"
 xmp:CreateDate="1962-07-01T10:00"/></rdf:RDF>"""


@pytest.fixture
def project(tmp_path):
    save_scene(tmp_path / "f/a.jpg", 0, xmp=PACKET.format(2).encode())
    with Project(tmp_path / "f") as project:
        index(project, "classic")
        yield project


def rating_after_index(project):
    assert index(project).described == 0
    return project.pictures[1].rating


def test_facts_follow_the_file_and_its_sidecar_without_new_features(project):
    assert (project.pictures[1].rating, project.pictures[1].taken) == (2, "1962-07-01T10:00:00")
    for stars in (4, 5):
        project.file("A.XMP").write_text(PACKET.format(stars) + " " * stars)
        assert rating_after_index(project) == stars
    project.file("A.XMP").unlink()
    assert rating_after_index(project) == 2
    save_scene(project.file("a.jpg"), 0, xmp=PACKET.format(1).encode())
    assert rating_after_index(project) == 1


def test_a_project_from_before_gains_them_and_then_reads_nothing(project, monkeypatch):
    project.pictures.save([project.pictures[1]._replace(rating=0, noted=0, touched=0, node=0)])
    assert rating_after_index(project) == 2
    monkeypatch.setattr(noting, "read_facts", pytest.fail)
    index(project)


def test_dates_and_doubts_from_the_command_line_and_from_python(project):
    def run(command, *arguments):
        result = CliRunner().invoke(app, [command, str(project.folder), *arguments, "--json"])
        return json.loads(result.stdout)

    before = project.file("a.jpg").read_bytes()
    assert run("date", "a.jpg", "--shift", "-2h")["changed"] == 1
    assert run("info", "a.jpg")["taken"] == "1962-07-01T08:00:00"
    with tagfield.open_project(project.folder) as collection:
        collection.set_date("a.jpg", "1950")
        assert collection.shift_date(collection.search("date:1950"), "1y") == 1
        assert collection.info("a.jpg")["taken"] == "1951"
        assert project.file("a.jpg").read_bytes() == before

        save_scene(project.file(".draft.jpg"), 1).replace(project.file("a.jpg"))
        assert run("index")["in_doubt"] == ["a.jpg"]
        assert collection.in_doubt() == {"a.jpg": run("relink")["former"]}
        assert run("relink", "a.jpg", "--same")["same"]
        assert (collection.in_doubt(), collection.info("a.jpg")["taken"]) == ({}, "1951")
    assert run("date", "date:1951", "--reset") == {"pictures": 1, "changed": 1, "undated": 1}
