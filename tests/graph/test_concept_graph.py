import shutil
from math import log

import networkx as nx
import numpy as np
import pytest

from tagfield.editing.keywords import add_keywords, add_rule
from tagfield.editing.tagging import tag
from tagfield.errors import TagfieldError
from tagfield.graph.concepts import concept_graph
from tagfield.graph.export import write_graphml
from tagfield.graph.layout import graph_layout, place_node
from tagfield.graph.links import Measure, weigh
from tagfield.graph.picture_field import field_of_picture
from tagfield.graph.pictures import pictures_with, showcase
from tagfield.graph.synonyms import likely_synonyms, tell_apart
from tagfield.learning.explaining import explain
from tagfield.learning.inference import predictor
from tagfield.learning.training import train
from tagfield.project import Project
from tagfield.store.records import Picture, RuleKind, Status

ALBUM = {"tiger cat grass": 3, "cat": 3, "jet sky": 2, "sky grass": 1}


def add(project, album):
    """Pictures without features: so many for each list of keywords."""
    for keywords, count in album.items():
        names = (f"{len(project.pictures) + n}.jpg" for n in range(count))
        saved = project.pictures.save([Picture(0, name) for name in names])
        tag(project, [picture.id for picture in saved], confirm=keywords.split(" "))


@pytest.fixture
def project(tmp_path):
    with Project(tmp_path) as project:
        add(project, ALBUM)
        yield project


def edges(project, measure):
    graph = concept_graph(project)
    links = weigh(project, graph, measure)
    ends = zip(links.source, links.target, links.value, strict=True)
    return {(graph.names[a], graph.names[b]): value for a, b, value in ends}


def places(project, **options):
    graph = concept_graph(project)
    layout = graph_layout(project, graph, **options)
    spots = zip(layout.positions.tolist(), layout.communities.tolist(), strict=True)
    return dict(zip(graph.names, spots, strict=True))


def test_edges_need_no_features_and_follow_the_formulas(project):
    conditional, ngd = edges(project, Measure.CONDITIONAL), edges(project, Measure.NGD)
    assert (conditional["tiger", "cat"], conditional["cat", "tiger"]) == (1, 0.5)
    assert list(conditional.values()) == sorted(conditional.values(), reverse=True)
    assert ngd["tiger", "cat"] == pytest.approx((log(6) - log(3)) / (log(9) - log(3)))
    assert (len(conditional), len(ngd)) == (10, 5)
    with pytest.raises(TagfieldError, match="until the model has been trained"):
        edges(project, Measure.LEARNED)


def test_missing_pictures_do_not_count_and_a_parent_has_no_edge_to_its_child(project):
    add(project, {"Birds|heron sky": 2})
    project.pictures.save([project.pictures[1]._replace(status=Status.MISSING)])
    graph, found = concept_graph(project), edges(project, Measure.CONDITIONAL)
    counts = dict(zip(graph.names, graph.counts, strict=True))
    assert (counts["tiger"], counts["Birds"]) == (2, 2)
    assert ("Birds", "sky") in found and ("heron", "Birds") not in found
    assert pictures_with(project, *map(project.vocabulary.require, ("tiger", "cat"))) == [2, 3]


def test_a_vocabulary_past_the_limit_keeps_its_most_used(project, monkeypatch):
    monkeypatch.setattr("tagfield.graph.concepts.MAX_KEYWORDS", 2)
    graph = concept_graph(project)
    assert (graph.names, graph.left_out) == (["cat", "grass"], 3)


def test_a_learned_edge_is_its_mean_lift_on_examples_of_its_site(zoo, monkeypatch):
    monkeypatch.setattr("tagfield.graph.links._EXAMPLES_AVERAGED", len(zoo.ids))
    train(zoo.project, "mmcrf")
    tiger, cat = zoo.keyword("tiger"), zoo.keyword("cat")
    terms = [
        edge.value * (1 if edge.on else -1)
        for picture in zoo.having("cat", tagged=True)
        for edge in explain(zoo.project, picture, cat).edges
        if edge.neighbour == tiger
    ]
    learned = edges(zoo.project, Measure.LEARNED)["tiger", "cat"]
    assert learned == pytest.approx(2 * np.mean(terms), rel=1e-3)


def test_the_layout_outlasts_new_labels_reopening_and_a_deleted_cache(project):
    places(project)
    place_node(project, concept_graph(project), 0, np.array([40.0, -7.0]))
    before = places(project)
    assert before["tiger"][0] == [40, -7]
    add(project, {"jet cat": 9, "runway jet": 2})
    project.close()
    shutil.rmtree(project.cache_directory, ignore_errors=True)
    with Project(project.folder) as reopened:
        after = places(reopened)
        assert {name: after[name] for name in before} == before
        assert after["runway"][1] == after["jet"][1]
        assert places(reopened, afresh=True)["tiger"][0] != [40, -7]


def test_an_unused_keyword_joins_the_map_with_its_first_edge(project):
    add_keywords(project, ["stripes"])
    assert places(project)["stripes"][1] == -1
    tag(project, [1, 2], confirm=["stripes"])
    assert places(project)["stripes"][1] == places(project)["tiger"][1]


def test_graphml_keeps_awkward_names_as_text(project, tmp_path):
    name = '<b>R&D</b>"虎"'
    add(project, {f"{name} sky bell\x07": 1})
    add_rule(project, RuleKind.EXCLUDES, *map(project.vocabulary.require, ("tiger", "jet")))
    graph, path = concept_graph(project), tmp_path / "graph.graphml"
    links = weigh(project, graph, Measure.CONDITIONAL)
    write_graphml(path, graph, graph_layout(project, graph), links)
    read = nx.read_graphml(path)
    read = nx.relabel_nodes(read, dict(read.nodes(data="label")))
    assert read.nodes["cat"]["pictures"] == 6
    assert read.edges[name, "sky"]["conditional"] == 1
    assert read.edges["tiger", "jet"] == {"rule": "excludes"}


def test_synonyms_are_found_by_spelling_and_by_use_until_told_apart(project):
    add(project, {"cats": 1, "close-up": 2, "Close_Up": 1, "lorry truck": 6, "1962": 1, "1963": 1})
    add(project, {"auto road wheel city": 5, "car road wheel city": 6, "road": 9, "wheel": 20})

    def found():
        pairs = likely_synonyms(project, concept_graph(project))
        label = project.vocabulary.label
        return {(label(pair.rarer), label(pair.commoner)): pair for pair in pairs}

    pairs = found()
    expected = {("cats", "cat"), ("Close_Up", "close-up"), ("truck", "lorry"), ("auto", "car")}
    assert pairs.keys() == expected
    tell_apart(project, pairs["cats", "cat"])
    add_rule(project, RuleKind.IMPLIES, pairs["auto", "car"].rarer, pairs["auto", "car"].commoner)
    assert found().keys() == expected - {("cats", "cat"), ("auto", "car")}


def test_the_best_pictures_are_those_with_the_highest_site_score(zoo):
    train(zoo.project)
    tiger = zoo.keyword("tiger")
    best = showcase(zoo.project, tiger).pictures
    scores = predictor(zoo.project).potentials(np.array(best), np.array([tiger])).site_score[:, 0]
    assert sorted(best) == zoo.having("tiger", tagged=True)
    assert (np.diff(scores) <= 1e-4).all()


def test_a_flip_shows_what_follows_and_stores_nothing(zoo):
    tiger, jet = zoo.keyword("tiger"), zoo.keyword("jet")
    add_rule(zoo.project, RuleKind.IMPLIES, tiger, jet)
    picture = next(p for p in zoo.having("tiger", False) if p in zoo.having("jet", False))
    revision = zoo.project.catalog.revision
    before, after = field_of_picture(zoo.project, picture, {tiger: True}).effects[jet]
    assert before < 0.5 < after
    assert zoo.project.catalog.revision == revision


def test_a_done_picture_can_be_inferred_as_if_it_had_no_keywords(zoo):
    picture = zoo.having("tiger", tagged=True)[0]
    assert field_of_picture(zoo.project, picture, {}).sweeps[0].known.all()
    sweeps = field_of_picture(zoo.project, picture, {}, untagged=True).sweeps
    assert not sweeps[0].on.any() and sweeps[-1].on.any()
