import pytest

from tagfield.editing.backups import back_up, restore
from tagfield.editing.merging import merge, remove
from tagfield.editing.tagging import tag
from tagfield.graph.concepts import concept_graph
from tagfield.graph.synonyms import likely_synonyms, tell_apart
from tests.folders import scanned


@pytest.fixture
def project(tmp_path):
    with scanned(tmp_path) as project:
        tag(project, [1, 2], confirm=["glass", "lens"])
        tag(project, [3], confirm=["glasses"])
        (pair,) = offered(project)
        tell_apart(project, pair)
        yield project


def offered(project):
    return likely_synonyms(project, concept_graph(project))


def test_an_answer_is_undone_and_restored_like_any_decision(project):
    assert not offered(project)
    backup = back_up(project)
    assert project.journal.undo().label == "“glasses” and “glass” are not synonyms"
    assert offered(project)
    restore(project, backup)
    assert not offered(project)


def test_an_answer_follows_a_merge_and_goes_with_a_removal(project):
    glass, lens, glasses = map(project.vocabulary.find, ("glass", "lens", "glasses"))
    merge(project, [glass], lens)
    assert project.catalog.keys("distinct_pairs") == [(lens, glasses)]
    remove(project, [lens])
    assert not project.catalog.keys("distinct_pairs")
