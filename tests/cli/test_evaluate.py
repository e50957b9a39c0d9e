import numpy as np
import pytest

from tagfield.editing.tagging import tag
from tagfield.learning.training import train
from tests.zoo import DONE, NAMES, make_zoo


def test_another_model_is_evaluated_and_the_project_is_left_alone(cli, zoo, tmp_path):
    train(zoo.project)
    saved, settings = zoo.project.cache_directory / "model.safetensors", zoo.project.settings
    before = saved.read_bytes()
    *rows, summary = cli("evaluate", tmp_path, "--model", "mmcrf", "--folds", 2, "--json").rows
    examples = dict(zip(NAMES, zoo.truth[:DONE].sum(axis=0), strict=True))
    assert {row["keyword"]: row["examples"] for row in rows} == examples
    for mean, each in (("precision",) * 2, ("recall",) * 2, ("map", "average_precision")):
        assert summary[mean] == pytest.approx(np.mean([row[each] for row in rows]))
    assert (summary["model"], summary["pictures"], summary["n_plus"]) == ("mmcrf", DONE, 6)
    assert summary["f1"] > 0.7
    zoo.project.sync()
    assert (saved.read_bytes(), zoo.project.settings) == (before, settings)


def test_top_fixes_the_annotation_length(cli, zoo, tmp_path):
    assert "2.00 keywords a picture" in cli("evaluate", tmp_path, "--folds", 2, "--top", 2).out


def test_confirmations_alone_leave_precision_unknown(cli, tmp_path):
    zoo = make_zoo(tmp_path, done=0)
    with zoo.project as project:
        assert "nothing to evaluate" in cli("evaluate", tmp_path).err
        tag(project, zoo.having("tiger")[:8], confirm=["tiger"])
    result = cli("evaluate", tmp_path, "--folds", 2, "--json")
    assert [(row["precision"], row["recall"] >= 0) for row in result.rows] == [(None, True)] * 2
    assert "not marked done" in result.err


@pytest.mark.parametrize(
    ("options", "cause"),
    [(["--folds", 500], "Cannot make 500 folds"), (["--model", "x"], "no model")],
)
def test_a_mistake_is_named(cli, zoo, tmp_path, options, cause):
    result = cli("evaluate", tmp_path, *options)
    assert result.status == 1 and cause in result.err
