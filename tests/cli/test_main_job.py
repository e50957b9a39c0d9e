import io
import json
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

import tagfield
from tagfield.features import kinds
from tagfield.features.backbones.weights import DownloadFailed
from tagfield.review.accepting import SAMPLE_SIZE
from tagfield_datasets import sample
from tests.zoo import DONE, PICTURES

COLOURS = {"red": (200, 30, 30), "green": (30, 170, 50), "blue": (30, 50, 200)}


@pytest.fixture
def swatches(tmp_path):
    """Eight pictures of each colour, the first five of them listed in `labels.jsonl`."""
    folder, rng, rows = tmp_path / "pictures", np.random.default_rng(0), []
    folder.mkdir()
    for name, colour in COLOURS.items():
        for number in range(8):
            pixels = np.clip(colour + rng.normal(0, 25, (40, 60, 3)), 0, 255).astype(np.uint8)
            Image.fromarray(pixels).save(folder / f"{name}-{number}.png")
            rows += [{"file_name": f"{name}-{number}.png", "keywords": [name]}] * (number < 5)
    (tmp_path / "labels.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return folder


def assert_colours_are_found(rows):
    assert len(rows) == 9
    for row in rows:
        marked = [each["keyword"] for each in row["keywords"] if each["suggested"]]
        assert marked == [row["image"].split("-")[0]]


@pytest.mark.parametrize("model", ["fused", "mmcrf"])
def test_annotate_does_the_whole_job(cli, swatches, model):
    labels, output = swatches.parent / "labels.jsonl", swatches.parent / "out.jsonl"
    options = ("--labels", labels, "--features", "classic", "--model", model, "-o", output)
    assert cli("annotate", swatches, *options).status == 0
    assert_colours_are_found([json.loads(line) for line in output.read_text().splitlines()])


def test_annotate_never_writes_over_a_picture(cli, swatches):
    picture = swatches / "red-0.png"
    before = picture.read_bytes()
    result = cli("annotate", swatches, "--features", "classic", "-o", picture)
    assert result.status == 1 and "written over" in result.err
    assert picture.read_bytes() == before


def test_the_sample_falls_back_to_classic_features(cli, swatches, monkeypatch):
    def offline(*arguments):
        raise DownloadFailed("No network.")

    monkeypatch.setattr(kinds.Backbone, "load", offline)
    monkeypatch.setattr(sample, "SAMPLE_PICTURES", swatches)
    monkeypatch.setattr(sample, "SAMPLE_LABELS", swatches.parent / "labels.jsonl")
    result = cli("annotate", "--sample", "--json")
    assert "classic" in result.err
    assert_colours_are_found(result.rows)


def test_the_python_interface(swatches):
    with tagfield.open_project(swatches) as pictures:
        assert pictures.index("classic") == {}
        assert pictures.import_keywords(swatches.parent / "labels.jsonl") == {}
        assert pictures.train() == list(COLOURS)
        best = pictures.suggest("red-7.png")[0]
        assert (best.keyword, best.suggested) == ("red", True)
        assert pictures.explain("red-7.png", "red")["probability"] == best.probability
        pictures.tag("red-7.png", add="Paint|red ochre", reject=["blue"])
        assert pictures.keywords("red-7.png") == ["Paint|red ochre"]
        assert pictures.search("confirmed:paint") == ["red-7.png"]
        pictures.export("csv", swatches.parent / "out.csv")
        assert "red ochre" in (swatches.parent / "out.csv").read_text()
        assert pictures.undo()
        assert pictures.keywords("red-7.png") == []
        with pytest.raises(tagfield.TagfieldError, match="no picture"):
            pictures.tag("nowhere.png", add="red")


def test_a_failed_export_from_python_names_the_failure(swatches):
    (swatches / "red-0.txt").write_text("0 0.5 0.5 0.2 0.2")
    with tagfield.open_project(swatches) as pictures:
        pictures.import_keywords(swatches.parent / "labels.jsonl")
        pictures.tag("red-1.png", add="Paris, Texas")
        with pytest.raises(tagfield.TagfieldError, match="YOLO"):
            pictures.export("txt")


def test_the_python_interface_does_without_qt():
    script = "import sys, tagfield; tagfield.open_project; sys.exit('PySide6' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_commands_print_the_fields_that_scripts_rely_on(cli, zoo):
    folder, image = zoo.project.folder, zoo.path(zoo.having("tiger")[0])
    (trained,) = cli("train", folder, "--json").rows
    assert len(trained["retrained"]) == 6
    assert trained["seconds"] > 0

    rows = cli("suggest", folder, "--top", 2, "--json").rows
    assert [len(row["keywords"]) for row in rows] == [2] * (PICTURES - DONE)
    assert rows[0]["keywords"][0].keys() == {"keyword", "probability", "suggested"}

    cli("tag", folder, image, "--add", "Tiger", "--reject", "jet")
    stale = cli("suggest", folder, "--every", "--json")
    assert "Stale" in stale.err
    (row,) = (row for row in stale.rows if row["image"] == image)
    assert {each["keyword"] for each in row["keywords"]} == {"cat", "sky", "boat", "water"}
    assert {"tiger", "jet"} <= set(cli("status", folder, "--json").rows[0]["stale"])

    (why,) = cli("explain", folder, image, "cat", "--json").rows
    parts = [*why["site"].values(), *(edge["value"] for edge in why["edges"])]
    assert sum(parts) == pytest.approx(why["score"])
    assert ("tiger", "on") in {(edge["keyword"], edge["state"]) for edge in why["edges"]}
    assert "tiger is on" in cli("explain", folder, image, "cat").out

    (suspect,) = cli("suspects", folder, "--limit", 1, "--json").rows
    assert suspect.keys() >= {"image", "keyword", "kind", "score"}
    cli("checked", folder, suspect["image"], suspect["keyword"])
    assert cli("suspects", folder, "--limit", 1, "--json").rows != [suspect]


def test_the_commands_that_spend_attention(cli, zoo):
    folder = zoo.project.folder
    assert len(cli("queue", folder, "--keyword", "jet", "--limit", 5, "--json").rows) == 5
    assert cli("similar", folder, "new/240.jpg", "--limit", 1).out == "new/239.jpg\n"
    assert {"images": ["new/239.jpg", "new/240.jpg"]} in cli("duplicates", folder, "--json").rows

    (plan,) = cli("accept", folder, "--above", 80, "--json").rows
    assert (plan["accepted"], cli("search", folder, "is:bulk").out) == (0, "")
    (done,) = cli("accept", folder, "--above", 80, "--yes", "--json").rows
    assert done["accepted"] == plan["suggestions"] > 0
    assert cli("hold-out", folder, "-is:done", "--json").rows == [{"held_out": PICTURES - DONE}]


@pytest.mark.parametrize("model", ["fused", "mmcrf", "plsa-crf"])
def test_an_empty_folder_is_no_mistake(cli, tmp_path, model):
    assert cli("train", tmp_path, "--model", model, "--json").rows[0]["retrained"] == []
    assert cli("index", tmp_path, "--features", "classic").status == 0
    for keyword in ("heron", "egret"):
        assert cli("train", tmp_path, "--json").rows[0]["retrained"] == []
        for command in ("suggest", "suspects", "queue", "duplicates", "search"):
            assert cli(command, tmp_path, "--json").rows == []
        cli("keywords", "add", tmp_path, keyword)


def test_tending_the_vocabulary(cli, tmp_path):
    cli("keywords", "add", tmp_path, "Birds|heron", "jet: a military aircraft", "egret", "[b]")
    cli("keywords", "rename", tmp_path, "jet", "Aircraft|jet")
    cli("keywords", "merge", tmp_path, "egret", "heron")
    cli("keywords", "remove", tmp_path, "Birds")
    rows = cli("keywords", "list", tmp_path, "--json").rows
    assert [(row["keyword"], row["description"], row["aliases"]) for row in rows] == [
        ("[b]", "", []),
        ("Aircraft", "", []),
        ("Aircraft|jet", "a military aircraft", []),
        ("heron", "", ["egret"]),
    ]
    assert "[b]" in cli("keywords", "list", tmp_path).out


def test_a_rule_without_a_direction_is_removed_from_either_end(cli, zoo):
    def rule(*words):
        return cli("keywords", "rule", zoo.project.folder, *words, "--json")

    implied = {"keyword": "tiger", "rule": "implies", "other": "cat"}
    assert rule("tiger", "implies", "cat").rows == [implied]
    assert "No rule says" in rule("cat", "implies", "tiger", "--remove").err
    assert len(rule("tiger", "excludes", "jet").rows) == 2
    assert rule("jet", "excludes", "tiger", "--remove").rows == [implied]


def test_a_saved_search_can_be_narrowed_even_if_it_is_empty(cli, zoo):
    folder = zoo.project.folder
    assert len(cli("search", folder, "--save", "All", "--json").rows) == PICTURES
    assert len(cli("search", folder, "--saved", "All", "is:done", "--json").rows) == DONE


def test_accepting_more_than_a_step_holds_takes_several(cli, zoo, monkeypatch):
    monkeypatch.setattr("tagfield.review.accepting.MOST_IN_A_STEP", 50)
    before = len(zoo.project.journal.steps())
    (done,) = cli("accept", zoo.project.folder, "--above", 80, "--yes", "--json").rows
    assert done["accepted"] == done["suggestions"] > 50
    assert len(zoo.project.journal.steps()) - before == -(-done["accepted"] // 50)


def test_accepting_on_a_terminal_keeps_the_answers_about_the_sample(cli, zoo, monkeypatch):
    typed = io.StringIO("n\n" + "y\n" * SAMPLE_SIZE)
    typed.isatty = lambda: True
    monkeypatch.setattr(sys, "stdin", typed)
    assert "Accepted" in cli("accept", zoo.project.folder, "--above", 80).out
    assert len(cli("search", zoo.project.folder, "is:rejected", "--json").rows) == 1


@pytest.mark.parametrize(
    ("command", "arguments", "cause"),
    [
        ("tag", ["nowhere.jpg", "--add", "x"], "nowhere.jpg"),
        ("explain", ["old/1.jpg", "unicorn"], "unicorn"),
        ("train", ["--model", "forest"], "forest"),
        ("suggest", ["--top", "0"], "--top"),
        ("search", ["tiger or"], "▶"),
        ("settings", ["--set", "cost=high"], "high"),
    ],
)
def test_a_mistake_gets_one_line(cli, zoo, command, arguments, cause):
    result = cli(command, zoo.project.folder, *arguments)
    assert result.status != 0
    assert result.out == ""
    (line,) = result.err.splitlines()
    assert cause in line
