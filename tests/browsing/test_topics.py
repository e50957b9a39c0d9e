"""`plsa-crf` in a project, and a picture's topics."""

import numpy as np
import pytest
from PIL import Image

from tagfield.browsing.topics import picture_topics
from tagfield.editing import merging
from tagfield.editing.tagging import tag
from tagfield.features import regions
from tagfield.indexing import index
from tagfield.learning.explaining import explain
from tagfield.learning.suggesting import latest_on, refresh_scores, suggest
from tagfield.learning.training import set_parameter, train
from tagfield.project import Project


def only(zoo, *columns):
    """An untagged picture that shows exactly these keywords."""
    wanted = np.isin(np.arange(zoo.truth.shape[1]), columns)
    return int(zoo.ids[(zoo.truth == wanted).all(axis=1)][-1])


@pytest.mark.parametrize("model", ["plsa-crf", "fused"])
def test_a_pictures_largest_topic_has_its_keywords(zoo, model):
    train(zoo.project, model)
    topics = picture_topics(zoo.project, only(zoo, 0, 1))
    assert {keyword for keyword, _ in topics[0].words} <= {zoo.keyword("tiger"), zoo.keyword("cat")}
    shares = [topic.share for topic in topics]
    assert shares == sorted(shares, reverse=True)
    assert 0.3 < sum(shares) < 1.001
    assert len({frozenset(k for k, _ in topic.words) for topic in topics}) == len(topics)


def test_topics_leave_out_a_removed_keyword_and_mmcrf_has_none(zoo):
    picture, tiger = only(zoo, 0, 1), zoo.keyword("tiger")
    train(zoo.project, "plsa-crf")
    merging.remove(zoo.project, [tiger])
    words = {k for topic in picture_topics(zoo.project, picture) for k, _ in topic.words}
    assert zoo.keyword("cat") in words
    assert tiger not in words
    train(zoo.project, "mmcrf")
    assert picture_topics(zoo.project, picture) == []


def test_the_explanation_has_a_plsa_site_and_ngd_edges(zoo):
    picture = only(zoo, 0, 1)
    tag(zoo.project, [picture], confirm=["tiger"])
    train(zoo.project, "plsa-crf")
    why = explain(zoo.project, picture, zoo.keyword("cat"))
    edge = next(edge for edge in why.edges if edge.neighbour == zoo.keyword("tiger"))
    assert list(why.site) == ["plsa"]
    assert edge.decided
    assert edge.parts["ngd"] > 0
    assert zoo.truth[why.supporting[0][0] - 1, 1]


def test_the_latest_scores_follow_a_correction_exactly(zoo):
    project = zoo.project
    train(project, "plsa-crf")
    refresh_scores(project)
    tag(project, zoo.having("jet", present=False)[:5], confirm=["jet"])
    assert train(project).retrained == [zoo.keyword("jet")]
    refresh_scores(project)
    for picture, ranked in suggest(project):
        latest = {k: (pytest.approx(p, abs=1e-4), on) for k, p, on in latest_on(project, picture)}
        assert {k: (p, on) for k, p, on in ranked} == latest


def test_regions_are_described_only_on_request_and_only_once(tmp_path, monkeypatch):
    def paint(name, colour):
        noise = np.random.default_rng(list(name.encode())).integers(0, 60, (32, 40, 3))
        Image.fromarray((noise + colour).astype(np.uint8)).save(tmp_path / name)

    def best(name):
        _, ranked = next(iter(suggest(project, [project.picture(name).id])))
        return project.vocabulary.path(ranked[0][0])

    described, describe = [], regions.describe
    monkeypatch.setattr(regions, "describe", lambda *given: described.append(1) or describe(*given))
    colours = {"red": (190, 0, 0), "blue": (0, 0, 190)}
    for name, colour in colours.items():
        for number in range(4):
            paint(f"{name}{number}.png", colour)
    with Project(tmp_path) as project:
        index(project, "classic")
        for name in colours:
            tag(project, [project.picture(f"{name}{n}.png").id for n in range(3)], confirm=[name])
        train(project, "plsa-crf")
        assert not described
        set_parameter(project, "region_words", 1)
        train(project)
        assert (best("red3.png"), best("blue3.png")) == ("red", "blue")
        paint("late.png", colours["blue"])
        index(project)
        assert best("late.png") == "blue"
        assert len(described) == 9
        set_parameter(project, "region_words", None)
        assert best("late.png") in colours
        assert train(project).refitted
