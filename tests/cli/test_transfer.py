import json

import pytest

from tests.folders import make_pictures


@pytest.fixture
def run(cli, tmp_path, monkeypatch):
    """Runs a command on a new folder."""
    make_pictures(tmp_path / "pictures")
    (tmp_path / "labels.csv").write_text('file,keywords\nbeach.jpg,"sea, sky"\ngone.jpg,cat\n')
    monkeypatch.chdir(tmp_path)

    return lambda name, *arguments: cli(name, "pictures", *arguments)


def standing(run):
    return run("tag", "beach.jpg", "--json").rows[0]


def test_a_dry_run_shows_changes_conflicts_and_strays_and_stores_nothing(run):
    out = run("import", "labels.csv", "--dry-run").out
    assert "beach.jpg: + sea" in out and "Would import" in out
    assert standing(run)["confirmed"] == []
    run("tag", "beach.jpg", "--reject", "sky")
    status, out, warnings = run("import", "labels.csv", "--dry-run", "--json")
    report = json.loads(out)
    assert (status, report["added"], report["conflicts"][0]["keyword"]) == (0, 1, "sky")
    assert "gone.jpg" in warnings and "rejected by hand" in warnings


@pytest.mark.parametrize(
    ("arguments", "done"),
    [
        (["labels.csv"], True),
        (["labels.csv", "--partial"], False),
        (["--sidecars"], False),
        (["--sidecars", "--complete"], True),
    ],
)
def test_complete_and_partial(run, tmp_path, arguments, done):
    (tmp_path / "pictures" / "beach.txt").write_text("sea, sky")
    run("import", *arguments)
    assert (standing(run)["confirmed"], standing(run)["done"]) == (["sea", "sky"], done)


def test_export_of_a_search(run, tmp_path):
    run("import", "labels.csv")
    run("tag", "IMG_0003.JPG", "--add", "sky")
    assert run("export", "--format", "jsonl", "-o", "out", "--search", "sky -sea").status == 0
    row = json.loads((tmp_path / "out").read_text())
    assert row == {"file_name": "IMG_0003.JPG", "keywords": ["sky"]}


def test_a_sidecar_that_cannot_be_written_fails_the_command(run, tmp_path):
    run("import", "labels.csv")
    (tmp_path / "pictures" / "beach.xmp").write_text("not XML")
    status, _, warnings = run("export", "--format", "xmp")
    assert status == 1 and "beach.jpg was left out" in warnings


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["import"], "Give one of"),
        (["import", "absent.csv"], "Cannot read absent.csv"),
        (["export", "--format", "pdf", "-o", "out"], "no format “pdf”"),
        (["export", "--format", "csv"], "-o"),
        (["export", "-o", "out.json"], "--format"),
        (["backups", "--restore", "9"], "no backup “9”"),
        (["backups", "--now", "--restore", "1"], "not both"),
    ],
)
def test_a_mistake_names_its_cause(run, arguments, cause):
    status, out, warnings = run(*arguments)
    assert (status, out) == (1, "")
    assert cause in warnings.splitlines()[-1]


def test_backups_are_listed_and_restored(run):
    run("import", "labels.csv")
    run("tag", "beach.jpg", "--add", "mistake")
    listed = run("backups", "--json").rows
    assert [(row["number"], row["decisions"]) for row in listed] == [(1, 3), (2, 2)]
    run("backups", "--restore", "2")
    assert standing(run)["confirmed"] == ["sea", "sky"]


def test_embedding_offers_a_sidecar_and_can_update_the_date(run, tmp_path):
    picture = tmp_path / "pictures" / "beach.jpg"
    date = picture.stat().st_mtime_ns
    run("import", "labels.csv")
    (tmp_path / "twin").hardlink_to(picture)
    status, _, warnings = run("export", "--format", "embedded")
    assert status == 1 and "--or-sidecar" in warnings
    assert run("export", "--format", "embedded", "--or-sidecar").status == 0
    assert b"sky" in picture.with_suffix(".jpg.xmp").read_bytes()
    (tmp_path / "twin").unlink()
    assert run("export", "--format", "embedded", "--update-date").status == 0
    assert picture.stat().st_mtime_ns > date


def test_an_output_never_replaces_the_commands_own_input(run, tmp_path):
    before = (tmp_path / "labels.csv").read_text()
    run("import", "labels.csv")
    for command in (("annotate", "--labels"), ("export", "--format", "changes", "--since")):
        assert "an input" in run(*command, "labels.csv", "-o", "./labels.csv").err
    assert (tmp_path / "labels.csv").read_text() == before
