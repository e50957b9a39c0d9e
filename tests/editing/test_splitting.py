"""Splits: how they are dealt, that two of them teach nothing, and how they are scored."""

import shutil

import numpy as np
import pytest
import scipy

from tagfield.editing.splitting import set_split, split_at_random, split_counts
from tagfield.editing.tagging import answer, tag
from tagfield.errors import TagfieldError
from tagfield.evaluation.leakage import leaks
from tagfield.evaluation.quality import measure_quality
from tagfield.evaluation.records import evaluation_records
from tagfield.evaluation.split_scores import score_split
from tagfield.indexing import index
from tagfield.learning.training import train
from tagfield.models.stratification import deal, merged_groups
from tagfield.progress import silent
from tagfield.search.finding import search
from tagfield.splits import Split
from tests.folders import scanned

SHARES = np.array([0.6, 0.2, 0.2])


def test_a_deal_balances_even_rare_keywords_and_keeps_groups_whole():
    rng = np.random.default_rng(0)
    present = rng.random((600, 30)) < np.geomspace(0.012, 0.5, 30)
    groups = merged_groups(np.arange(600), [np.arange(at, at + 3) for at in range(0, 200, 6)])
    sides = [deal(scipy.sparse.csr_array(present), groups, SHARES, seed) for seed in (1, 1, 2)]
    assert (sides[0] == sides[1]).all() and (sides[0] != sides[2]).mean() > 0.3
    assert len(set(zip(groups, sides[0], strict=True))) == groups.max() + 1 < 600

    def miss(side):
        held = np.array([present[side == each].sum(axis=0) for each in range(3)])
        return np.abs(held - np.outer(SHARES, present.sum(axis=0))).mean()

    assert miss(sides[0]) < miss(rng.permutation(sides[0])) / 3
    assert np.bincount(sides[0]) / 600 == pytest.approx(SHARES, abs=0.01)


@pytest.fixture(scope="module")
def walks(tmp_path_factory):
    """Ten days of four pictures, with a heron on every other day. The last is the first again."""
    names = [f"{number:03}.jpg" for number in range(100, 140)]
    with scanned(tmp_path_factory.mktemp("walks"), names) as project:
        shutil.copy(project.file(names[0]), project.file(names[-1]))
        index(project, "classic")
        with project.edit("Date") as edit:
            for at, name in enumerate(names):
                taken = f"2024-05-{at // 4 + 1:02}T10:0{at % 4}:00"
                edit.put("dates", (project.picture(name).id,), (taken,))
        ids = np.array([project.picture(name).id for name in names]).reshape(10, 4)
        tag(project, ids[::2].ravel().tolist(), confirm=["heron"])
        tag(project, ids.ravel().tolist(), done=True)
        yield project, ids


def test_occasions_and_near_duplicates_stay_on_one_side(walks):
    project, days = walks
    set_split(project, days.ravel().tolist(), None)
    split_at_random(project, days.ravel().tolist(), (60, 20, 20), seed=3)
    splits = project.catalog.splits
    assert all(len({splits[picture] for picture in day}) == 1 for day in days.tolist())
    assert splits[days[0, 0]] == splits[days[-1, -1]] and not leaks(project)
    assert split_counts(project) == {"train": 24, "validation": 8, "test": 8, "none": 0}
    assert len(search(project, "split:test confirmed:heron")) == 4
    project.journal.undo()
    assert len(search(project, "split:none")) == 40


def test_test_pictures_are_scored_and_teach_nothing(walks):
    project, days = walks
    tested = days[:, 2:].ravel().tolist()
    set_split(project, tested, Split.TEST)
    _, summary, _, notes = evaluation_records(project, "test")
    assert (summary["split"], summary["pictures"], summary["context"]) == ("test", 20, True)
    assert "Near-duplicates lie in different splits, in 1 group" in " ".join(notes)
    assert measure_quality(project, split=Split.TEST).overall.examples == 10
    before, _ = score_split(project, Split.TEST, silent)
    heron = project.vocabulary.require("heron")
    answer(project, heron, days[1::2, 2:].ravel().tolist(), days[::2, 2:].ravel().tolist())
    after, _ = score_split(project, Split.TEST, silent)
    assert (after.probability == before.probability).all()
    assert (after.labels != before.labels).any()
    with pytest.raises(TagfieldError, match="No labelled picture is in the validation split"):
        evaluation_records(project, "val")
    project.journal.undo()


def test_a_model_that_has_seen_a_test_picture_is_fitted_anew(walks):
    project, days = walks
    set_split(project, days.ravel().tolist(), None)
    train(project)
    set_split(project, [int(days[0, 1])], Split.TEST)
    assert train(project).refitted and not train(project).refitted


@pytest.mark.parametrize("folders", [("cat", "dog", "elk", "fox"), ("",) * 4])
def test_class_folders_and_one_flat_folder_are_no_occasions(tmp_path, monkeypatch, folders):
    monkeypatch.setattr("tagfield.editing.splitting.near_duplicates", lambda *_: [])
    names = [f"{name}/{at}{n}.jpg".lstrip("/") for at, name in enumerate(folders) for n in "abcd"]
    with scanned(tmp_path, names) as project:
        ids = [project.picture(name).id for name in names]
        for at, keyword in enumerate("wxyz"):
            tag(project, ids[4 * at : 4 * at + 4], confirm=[keyword])
        assert "not kept together" in split_at_random(project, ids, (3, 1))[0]
        assert [len(search(project, f"split:test confirmed:{k}")) for k in "wxyz"] == [1] * 4
        with pytest.raises(TagfieldError, match="shares"):
            split_at_random(project, ids, (1, -1))
