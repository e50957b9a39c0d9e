from tests.folders import make_pictures
from tests.thesauri import PATHS, TURTLE


def test_a_thesaurus_is_locked_mapped_to_and_made_one_of(cli, tmp_path):
    folder = make_pictures(tmp_path / "pictures")
    (thesaurus := tmp_path / "things.ttl").write_text(TURTLE, encoding="utf-8")
    (labels := tmp_path / "labels.csv").write_text("file,keywords\nbeach.jpg,herron\n")
    imported = cli("import", folder, thesaurus, "--language", "en", "--json").rows[0]
    assert set(imported["new_keywords"]) == PATHS
    assert cli("keywords", "lock", folder, "--json").rows == [{"locked": True}]
    assert "Did you mean “heron”" in cli("tag", folder, "beach.jpg", "--add", "herron").err
    assert cli("import", folder, labels, "--dry-run", "--json").rows[0]["unknown"] == [
        {"term": "herron", "pictures": 1, "nearest": ["Animals|Birds|heron"]}
    ]
    assert cli("import", folder, labels, "--map", "herron=heron", "--json").rows[0]["added"] == 1
    assert cli("keywords", "edit", folder, "Birds", "--one-of", "--json").rows[0]["one_of"]
    (row,) = cli("tag", folder, "beach.jpg", "--add", "Animals|Birds|crane", "--json").rows
    assert (row["confirmed"], row["rejected"]) == (["Animals|Birds|crane"], ["Animals|Birds|heron"])
    assert cli("export", folder, "-o", tmp_path / "out.ttl").out == "Exported 7 keywords.\n"
