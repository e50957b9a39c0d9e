import json

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from tagfield.cli.main import app
from tagfield.features import classic
from tagfield_datasets.papers.tables import Figure, Table, averaged


@pytest.fixture
def corel(tmp_path):
    """Laid out like Corel5k. A picture's keywords are the colour channels that are lit."""
    random = np.random.default_rng(0)
    (tmp_path / "labels").mkdir()
    (tmp_path / "labels/words").write_text("red\ngreen\nblue\n")
    for split, listing, count in (("train", "training_label", 42), ("test", "test_label", 14)):
        (tmp_path / "db" / split).mkdir(parents=True)
        lines = []
        for number in range(count):
            lit = (1 + number % 7) >> np.arange(3) & 1
            pixels = random.integers(0, 90, (40, 48, 3)) + 160 * lit
            Image.fromarray(pixels.astype(np.uint8)).save(tmp_path / f"db/{split}/{number}.jpeg")
            lines.append(" ".join(map(str, [number, *(1 + np.flatnonzero(lit))])))
        (tmp_path / "labels" / listing).write_text("\n".join(lines))
    return tmp_path


def benchmark(directory, *options):
    arguments = ["benchmark", "corel5k", str(directory), "--paper", "xiang", *options]
    return CliRunner().invoke(app, arguments, catch_exceptions=False).stdout


def figures(directory, *options):
    rows = map(json.loads, benchmark(directory, "--json", *options).splitlines())
    return {row["row"]: row["figures"] for row in rows}


def test_measured_figures_stand_beside_published_ones(corel):
    found = figures(corel, "--seeds", "2")
    ours = found["MMCRF, 70 keywords"]["F1"]
    assert ours["measured"] > 0.9
    assert ours["published"] == 0.516
    assert ours["spread"] < 0.05
    assert found["HCM, 104 keywords"]["F1"]["measured"] is None
    assert found["λ = 80"]["Length"]["measured"] == pytest.approx(12 / 7, abs=0.2)


def test_test_labels_only_score(corel):
    before = figures(corel)
    (corel / "labels/test_label").write_text("\n".join(f"{number} 1" for number in range(14)))
    after = figures(corel)
    assert after["SVM"]["Length"] == before["SVM"]["Length"]
    assert after["SVM"]["P of 70"]["measured"] < before["SVM"]["P of 70"]["measured"]


def test_features_are_cached_outside_the_data(corel, monkeypatch):
    files = set(corel.rglob("*"))
    first = benchmark(corel)
    monkeypatch.setattr(classic, "describe", lambda *_: pytest.fail("described again"))
    assert benchmark(corel) == first
    assert "(0.516)" in first
    assert set(corel.rglob("*")) == files


def test_seeds_give_a_mean_and_a_standard_deviation():
    runs = [Table("", ("F1",), {"SVM": (Figure(value, 0.5),)}) for value in (1.0, 2.0, 3.0)]
    assert averaged(runs).rows["SVM"] == (Figure(2.0, 0.5, 1.0),)
    assert averaged(runs[:1]) == runs[0]
