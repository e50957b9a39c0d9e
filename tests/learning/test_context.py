"""Edges between pictures, through a project."""

import json
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner
from sklearn.metrics import average_precision_score

import tagfield
from tagfield.cli.main import app
from tagfield.editing import keywords
from tagfield.editing.tagging import hold_out, tag
from tagfield.evaluation.cross_validation import cross_validate
from tagfield.evaluation.quality import measure_quality
from tagfield.graph.concepts import concept_graph
from tagfield.graph.picture_field import field_of_picture
from tagfield.graph.synonyms import likely_synonyms
from tagfield.learning.explaining import as_record, explain
from tagfield.learning.inference import predictor
from tagfield.learning.neighbours import goes_by, neighbours_in_words
from tagfield.learning.suggesting import latest_for, refresh_scores
from tagfield.learning.training import stale_keywords, train
from tagfield.review.suspects import find_suspects
from tagfield.store.records import Source, State
from tests.trips import DAY, NAMES, dated, letters, make_trips, some

LABELLED = some(0.4)
ORDER = np.random.default_rng(1).permutation(len(DAY)).tolist()
UTAH = np.flatnonzero(DAY == 6)


@pytest.fixture
def make(tmp_path):
    made = []

    def one(facts=dated):
        made.append(make_trips(tmp_path / str(len(made)), facts))
        return made[-1]

    yield one
    for each in made:
        each.project.close()


@pytest.fixture
def trips(make):
    trips = make()
    trips.finish(LABELLED)
    return trips


def precision(trips, name, among=~LABELLED):
    return average_precision_score(trips.truth[name][among], trips.chances(name)[among])


def alone(trips):
    trips.project.configure(context=False)
    train(trips.project)
    return trips


def placed(at):
    trip = DAY[at] // 3
    return {"path": f"{letters(at)}.jpg", "latitude": 10.0 + 3 * trip, "longitude": at / 1e4}


@pytest.mark.parametrize(
    ("kind", "facts"),
    [
        ("time", dated),
        ("place", placed),
        ("folder", lambda at: {"path": f"roll {DAY[at] // 3}/{letters(at)}.jpg"}),
        ("sequence", lambda at: {"path": f"frame_{30 * at:06}.jpg"}),
    ],
)
def test_each_kind_of_edge_finds_what_pixels_do_not_show(make, kind, facts):
    trips = make(facts)
    trips.finish(LABELLED)
    field = predictor(trips.project).field
    assert next(iter(goes_by(field, trips.keyword("utah")).shares)) == kind
    assert next(iter(goes_by(field, trips.keyword("bird")).shares)) == "looks"
    assert min(precision(trips, name) for name in ("utah", "iceland", "bird")) > 0.9
    assert precision(alone(trips), "utah") < 0.4


def test_each_keyword_learns_how_far_it_carries(make):
    trips = make()
    trips.finish(some(0.7))
    pages = {each.name: each.goes_by for each in measure_quality(trips.project).keywords.values()}
    assert pages["sunset"].words.endswith(("over minutes.", "over hours."))
    assert pages["utah"].words.endswith(("about a day.", "a few days.", "about a week."))
    assert pages["bird"].words.startswith("Goes by looks") and "time" not in pages["bird"].words


@pytest.mark.parametrize(
    "facts",
    [
        lambda at: {"path": f"{at % 2}/IMG_{ORDER[at]:04}.jpg", "taken": dated(ORDER[at])["taken"]},
        lambda at: {"path": f"{letters(at)}.jpg", "taken": "2019-03-03T10:15:00"},
        lambda at: {"path": f"{letters(at)}.jpg", "latitude": 0.0, "longitude": 0.0},
    ],
    ids=["shuffled", "one date", "no fix"],
)
def test_context_that_says_nothing_changes_next_to_nothing(make, facts):
    trips = make(facts)
    trips.finish(LABELLED)
    names = ("bird", "utah", "iceland", "party")
    with_it = np.array([trips.chances(name) for name in names])
    alone(trips)
    assert np.abs(with_it - [trips.chances(name) for name in names]).mean() < 0.005


def test_a_few_confirmations_carry_and_a_rejection_speaks_against_its_neighbours(make):
    trips = make()
    tag(trips.project, trips.ids[[62, 66, 71, 83, 88]].tolist(), confirm=["utah"])
    train(trips.project)
    assert precision(trips, "utah", np.ones(len(DAY), bool)) > 0.8
    before = trips.chances("utah")
    tag(trips.project, [int(trips.ids[68])], reject=["utah"])
    assert trips.chances("utah")[69] < 0.8 * before[69]
    assert trips.chances("utah")[200] == pytest.approx(before[200], rel=0.05)


def test_skipping_what_looks_different_holds_a_keyword_s_edges_back(make):
    def weight(confirmed):
        trips = make()
        (keyword,) = tag(trips.project, trips.ids[confirmed].tolist(), confirm=["new"])
        train(trips.project)
        return predictor(trips.project).field.context.carry(keyword).reach.weights[:4].sum()

    birds = np.flatnonzero(make().truth["bird"])[:12]
    assert weight(birds) < 0.6 * weight(np.linspace(birds[0], birds[-1], 12).astype(int))


def test_one_occasion_tagged_at_once_keeps_to_itself(make):
    trips = make()
    occasion = DAY == 4
    occasion[45] = False
    tag(trips.project, trips.ids[occasion].tolist(), confirm=["airshow"])
    tag(trips.project, trips.ids[DAY == 16].tolist(), confirm=["harbour"])
    train(trips.project)
    far, chances = DAY > 8, trips.chances("airshow")
    assert chances[45] > 5 * chances[far].mean()
    assert chances[far].mean() < 0.6 * alone(trips).chances("airshow")[far].mean()


def test_percentages_hold_beside_labelled_pictures_and_on_new_days(make):
    for labelled in (LABELLED, np.isin(DAY, [0, 2, 4, 6, 8, 9, 13, 15, 17, 19, 20, 23])):
        trips = make()
        trips.finish(labelled)
        chances = np.array([trips.chances(name)[~labelled] for name in NAMES])
        truth = np.array([trips.truth[name][~labelled] for name in NAMES])
        # Made-up trips have no exceptions, so weights from real collections are modest on them.
        assert -0.2 < chances[chances > 0.3].mean() - truth[chances > 0.3].mean() < 0.12


def test_a_correction_moves_the_latest_scores_of_its_neighbours_before_any_training(trips):
    project, party = trips.project, trips.keyword("party")
    refresh_scores(project)
    first, second = trips.ids[(DAY == 12) & ~LABELLED][:2].tolist()
    before = latest_for(project, party)[0]
    tag(project, [first], confirm=[party])
    refresh_scores(project)
    after = latest_for(project, party)[0]
    assert after[second] > 1.5 * before[second]
    assert after[second] == pytest.approx(trips.chances("party")[second - 1], abs=1e-3)
    project.journal.undo()
    refresh_scores(project)
    assert latest_for(project, party)[0] == pytest.approx(before, abs=1e-3)


def test_a_date_that_is_set_moves_a_picture_among_other_neighbours(trips):
    at = int(np.flatnonzero((DAY == 22) & ~LABELLED)[0])
    refresh_scores(trips.project)
    with trips.project.edit("Set the date") as edit:
        edit.put("dates", (int(trips.ids[at]),), ("2024-03-06T14:00:00",))
    refresh_scores(trips.project)
    assert latest_for(trips.project, trips.keyword("utah"))[0][trips.ids[at]] > 0.5


def test_pictures_that_do_not_train_and_bulk_acceptances_say_nothing(trips):
    project, utah = trips.project, trips.keyword("utah")
    first, second, third = trips.ids[(DAY == 22) & ~LABELLED][:3].tolist()
    hold_out(project, [first])
    train(project)
    before = trips.chances("utah")[third - 1]
    tag(project, [first], confirm=[utah], done=True)
    with project.edit("Accept") as edit:
        edit.decide(second, utah, State.CONFIRMED, Source.BULK)
    assert trips.chances("utah")[third - 1] == before
    assert not {first, second} & {edge.picture for edge in explain(project, third, utah).neighbours}


def test_a_keyword_added_later_reaches_past_pictures_that_were_done_before_it(make):
    trips = make()
    trips.finish(np.ones(len(DAY), bool))
    tag(trips.project, trips.ids[[60, 89]].tolist(), confirm=["zion"])
    train(trips.project)
    edges = explain(trips.project, int(trips.ids[75]), trips.keyword("zion")).neighbours
    assert {(edge.picture, edge.on) for edge in edges} == {(61, True), (90, True)}


def test_with_context_off_the_scores_are_exactly_those_of_the_picture_alone(trips):
    model = predictor(trips.project)
    stripped = replace(model, field=replace(model.field, context=None))
    unplaced = replace(model, evidence=replace(model.evidence, surroundings=None))
    off = predictor(alone(trips).project).infer(trips.ids).score
    assert stripped.infer(trips.ids).score == pytest.approx(off, abs=1e-5)
    assert unplaced.infer(trips.ids).score == pytest.approx(off, abs=1e-5)
    assert not np.allclose(model.infer(trips.ids).score, off, atol=0.5)


def test_the_explanation_names_each_neighbour_and_adds_up(trips):
    project, at = trips.project, UTAH[~LABELLED[UTAH]][0]
    tag(project, [int(trips.ids[UTAH[~LABELLED[UTAH]][1]])], reject=["utah"])
    why = explain(project, int(trips.ids[at]), trips.keyword("utah"))
    record = json.loads(json.dumps(as_record(project, why)))
    rows = [edge for edge in record["edges"] if "image" in edge]
    assert {row["state"] for row in rows} == {"on", "off"}
    for row in rows:
        assert row.keys() == {"keyword", "state", "value", "decided", "parts", "image"}
        state = project.catalog.states(project.picture(row["image"]).id).get(why.keyword)
        assert (row["value"] > 0) == (row["state"] == "on") == (state == State.CONFIRMED)
    total = sum(record["site"].values()) + sum(edge["value"] for edge in record["edges"])
    assert total == pytest.approx(record["score"])
    assert 1 / (1 + np.exp(-total)) == pytest.approx(trips.chances("utah")[at], abs=1e-4)
    for_it, _ = neighbours_in_words(project, why.picture, why.neighbours)
    assert for_it.words.startswith(
        f"confirmed on {LABELLED[UTAH].sum()} pictures from the same aft"
    )
    field = field_of_picture(project, why.picture, {})
    assert field.from_pictures(why.keyword) == pytest.approx(why.neighbour_score)


def test_a_keyword_or_alias_in_a_caption_title_or_name_is_a_part_of_its_own(make):
    written = {
        0: {"caption": "Two herons at dusk."},
        1: {"title": "GREAT EGRET"},
        2: {"path": "Herons/a.jpg"},
        3: {"path": "greyHeron_0012.jpg"},
        4: {"path": "atheronomy.jpg", "caption": "A great, white egret"},
    }
    trips = make(lambda at: dated(at) | written.get(at, {}))
    (heron,) = keywords.add_keywords(trips.project, ["Birds|heron"])
    keywords.update(trips.project, heron, aliases=["great egret"])
    train(trips.project)
    parts = [explain(trips.project, picture, heron).site for picture in range(1, 6)]
    assert [part.get("mention", 0) > 3 for part in parts] == [True] * 4 + [False]
    assert not stale_keywords(trips.project)


def test_a_name_that_misleads_loses_its_weight(make):
    trips = make(lambda at: {"path": f"{'bird' if at % 3 else 'other'} {letters(at)}.jpg"})
    trips.finish(LABELLED)
    assert explain(trips.project, 2, trips.keyword("bird")).site.get("mention", 0) < 0.5


def test_the_one_picture_of_a_day_without_the_trip_is_a_suspect(make):
    trips = make()
    trips.truth["utah"][74] = False
    trips.finish(np.ones(len(DAY), bool))
    first = find_suspects(trips.project, kind="missing")[0]
    assert (first.picture, first.keyword) == (75, trips.keyword("utah"))
    assert "confirmed on 9 pictures from the same afternoon" in first.reason


def test_a_fold_s_pictures_do_not_vouch_for_each_other(trips):
    with trips.project.edit("Import") as edit:
        keyword = edit.keyword("twins")
        for picture in trips.ids[LABELLED].tolist():
            edit.decide(picture, keyword, State.REJECTED, Source.HAND)
    result = cross_validate(trips.project, folds=2)
    scores, column = (
        result.judgement.scores,
        predictor(trips.project).keywords.searchsorted(keyword),
    )
    # Turn one fold's answers round: nothing that is said of that fold may change.
    fold = scores.pictures[: (len(scores.pictures) + 1) // 2]
    tag(trips.project, fold[::2].tolist(), confirm=[keyword])
    again = cross_validate(trips.project, folds=2).judgement.scores
    assert result.context and np.array_equal(again.pictures, scores.pictures)
    assert again.probability[: len(fold) - 2, column] == pytest.approx(
        scores.probability[: len(fold) - 2, column]
    )


def test_one_shoot_makes_no_synonyms(make):
    trips = make()
    tag(trips.project, trips.ids[DAY // 3 == 1].tolist(), confirm=["India", "tiger"])
    tag(trips.project, trips.ids[DAY % 6 == 0].tolist(), confirm=["nyc", "new york"])
    (pair,) = likely_synonyms(trips.project, concept_graph(trips.project))
    assert {pair.rarer, pair.commoner} == {trips.keyword("nyc"), trips.keyword("new york")}


def test_the_setting_is_reached_from_the_command_line_and_from_python(trips):
    folder, image = trips.project.folder, dated(UTAH[~LABELLED[UTAH]][0])["path"]

    def has_neighbours():
        with tagfield.open_project(folder) as collection:
            return any("image" in edge for edge in collection.explain(image, "utah")["edges"])

    def settings(assignment):
        return CliRunner().invoke(app, ["settings", str(folder), "--set", assignment, "--json"])

    assert has_neighbours()
    assert json.loads(settings("context=off").stdout)["context"] is False
    assert not has_neighbours()
    assert settings("context=perhaps").exit_code != 0
    with tagfield.open_project(folder) as collection:
        collection.use_context()
    assert has_neighbours()


def test_long_after_all_decisions_a_keyword_that_goes_by_time_may_have_lapsed(make):
    trips = make(lambda at: dated(at) | ({"taken": "2031-06-01T12:00:00"} if at == 239 else {}))
    trips.finish(LABELLED & (DAY < 23))

    def lapse(picture, name):
        return explain(trips.project, picture, trips.keyword(name)).site.get("lapse", 0)

    assert lapse(240, "utah") < -0.4
    assert lapse(240, "bird") > -0.2
    assert lapse(75, "utah") == 0
