import numpy as np
import pytest

from tagfield.features.compact import CompactSpace
from tagfield.learning.evidence import project_vectors
from tagfield.learning.suggesting import suggest
from tagfield.learning.training import train
from tagfield.memory import vectors
from tagfield.project import Project
from tagfield.search.finding import search
from tagfield.store.features import FeatureCache
from tagfield.store.records import Picture, Status
from tests.zoo import DONE, PICTURES


def held(project, pictures):
    return project_vectors(project).space.block("dinov2", np.array(pictures))


@pytest.fixture
def mapped(monkeypatch):
    monkeypatch.setattr(vectors, "MAPPED_FROM", 0)


@pytest.mark.parametrize("mapped_from", [0, vectors.MAPPED_FROM])
def test_vectors_follow_copies_edits_and_losses(zoo, monkeypatch, mapped_from):
    monkeypatch.setattr(vectors, "MAPPED_FROM", mapped_from)
    project = zoo.project
    assert project_vectors(project).ready.sum() == PICTURES
    edited, lost = project.pictures[1], project.pictures[2]
    *_, copy = project.pictures.save(
        [
            edited._replace(content="edited"),
            lost._replace(status=Status.MISSING),
            Picture(0, "copy.jpg", content=edited.content),
        ]
    )
    assert project_vectors(project).ready[[1, 2, copy.id]].tolist() == [False, False, True]

    project.cache.put_vectors("dinov2", [("edited", zoo.vectors[9]), ("c1", zoo.vectors[0])])
    project.pictures.save([lost])
    assert project_vectors(project).ready[1:].all()
    expected = zoo.vectors[[9, 1, 0]]
    np.testing.assert_allclose(held(project, [1, 2, copy.id]), expected, atol=1e-3)


def test_mapped_vectors_are_read_from_the_cache_only_where_damaged(zoo, mapped, monkeypatch):
    before, read = held(zoo.project, zoo.ids), []
    (path,) = zoo.project.cache_directory.glob("vectors-*.bin")
    with path.open("r+b") as file:
        file.seek(before[0].nbytes * 5 + 500)
        file.write(b"damage")
    sound = FeatureCache._sound
    monkeypatch.setattr(FeatureCache, "_sound", lambda *a: read.extend(a[2]) or sound(*a))
    with Project(zoo.project.folder) as reopened:
        np.testing.assert_array_equal(held(reopened, zoo.ids), before)
        assert [row[1] for row in read] == [reopened.pictures[5].content]


def test_two_programs_share_the_mapped_vectors_as_they_grow(zoo, mapped):
    old = project_vectors(zoo.project)
    with Project(zoo.project.folder) as other:
        new = other.pictures.save(Picture(0, f"{n}.jpg", content="new") for n in range(PICTURES))
        other.cache.put_vectors("dinov2", [("new", zoo.vectors[4])])
        assert project_vectors(other).ready.sum() == 2 * PICTURES
        zoo.project.sync()
        for project in (other, zoo.project):
            found = held(project, [1, new[-1].id])
            np.testing.assert_allclose(found, zoo.vectors[[0, 4]], atol=1e-3)
    np.testing.assert_allclose(old.space.block("dinov2", zoo.ids), zoo.vectors, atol=1e-3)


@pytest.mark.parametrize("mapped_from", [PICTURES + 20, vectors.MAPPED_FROM])
def test_a_collection_that_grows_large_keeps_its_vectors_as_bytes(zoo, monkeypatch, mapped_from):
    monkeypatch.setattr(vectors, "MAPPED_FROM", mapped_from)
    monkeypatch.setattr(vectors, "COMPACT_FROM", PICTURES + 10)
    assert not isinstance(project_vectors(zoo.project).space, CompactSpace)
    copies = zoo.project.pictures.save(Picture(0, f"{n}.jpg", content="c3") for n in range(99))
    assert isinstance(project_vectors(zoo.project).space, CompactSpace)
    found = held(zoo.project, [*zoo.ids, copies[-1].id])
    np.testing.assert_allclose(found, [*zoo.vectors, zoo.vectors[2]], atol=6e-3)


def test_bytes_give_all_but_the_same_suggestions(zoo, monkeypatch):
    def probabilities(project):
        train(project, everything=True)
        return np.array([sorted(each) for _, each in suggest(project)])[..., 1]

    exact = probabilities(zoo.project)
    monkeypatch.setattr(vectors, "COMPACT_FROM", 0)
    with Project(zoo.project.folder) as reopened:
        gaps = np.abs(probabilities(reopened) - exact)
    assert 0 < gaps.mean() < 0.005


@pytest.mark.parametrize(
    "change",
    [{"taken": "1900"}, {"path": "0.jpg"}, {"status": Status.MISSING}, {"id": 0, "path": "z.jpg"}],
)
def test_present_pictures_that_follow_a_change_equal_fresh_ones(zoo, change):
    def facts(project):
        shown = project.present()
        return shown.by_name.tolist(), search(project, "sort:date").tolist(), shown.problems

    before = facts(zoo.project)
    zoo.project.pictures.save([zoo.project.pictures[5]._replace(**change)])
    with Project(zoo.project.folder) as fresh:
        assert facts(zoo.project) == facts(fresh) != before


@pytest.mark.parametrize("model", ["fused", "mmcrf", "plsa-crf"])
def test_missing_pictures_go_on_teaching(zoo, model):
    def probabilities(project):
        train(project, model, everything=True)
        found = dict(suggest(project, zoo.ids[DONE:].tolist()))
        return np.array([sorted(each) for each in found.values()])[..., 1]

    before = probabilities(zoo.project)
    tagged = [zoo.project.pictures[picture] for picture in zoo.ids[:DONE].tolist()]
    zoo.project.pictures.save(each._replace(status=Status.MISSING) for each in tagged)
    with Project(zoo.project.folder) as reopened:
        assert np.abs(probabilities(reopened) - before).mean() < 0.02
        assert [picture for picture, _ in suggest(reopened)] == zoo.ids[DONE:].tolist()
