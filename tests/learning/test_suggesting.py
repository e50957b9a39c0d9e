"""Rules and the hierarchy hold on every way to a suggestion, in every model."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tagfield.editing.keywords import add_rule
from tagfield.editing.tagging import tag
from tagfield.learning.explaining import explain, trace
from tagfield.learning.inference import predictor
from tagfield.learning.out_of_fold import out_of_fold_scores
from tagfield.learning.suggesting import latest_for, latest_on, refresh_scores, suggest
from tagfield.learning.training import train
from tagfield.memory.trainer import MODELS
from tagfield.models.rules import Rules
from tagfield.review.accepting import plan_acceptance
from tagfield.store.records import RuleKind
from tests.rulebooks import assert_possible, rulebooks
from tests.zoo import NAMES, make_zoo

TIGER, CAT, JET, SKY, BOAT, WATER = range(6)
RULES = Rules(implies=((JET, WATER),), excludes=((TIGER, CAT),), parents=((BOAT, SKY),))


@pytest.fixture(scope="module", params=MODELS)
def trained(request, tmp_path_factory):
    zoo = make_zoo(tmp_path_factory.mktemp("zoo"), noise=2.0)
    train(zoo.project, request.param)
    yield zoo
    zoo.project.close()


def arrange(zoo, rules):
    """Make `rules`, whose keywords are positions in `NAMES`, the project's only ones."""
    project, ids, parents = zoo.project, list(map(zoo.keyword, NAMES)), dict(rules.parents)
    with project.edit("Arrange") as edit:
        for rule in edit.catalog.rules():
            edit.put("rules", rule, None)
        for at, keyword in enumerate(ids):
            parent = ids[parents[at]] if at in parents else None
            offered = at not in rules.never_suggested
            edit.put_keyword(
                project.vocabulary[keyword]._replace(parent=parent, suggestible=offered)
            )
    stated = [(RuleKind.IMPLIES, pair) for pair in rules.implies]
    for kind, (first, second, *_) in stated + [(RuleKind.EXCLUDES, g) for g in rules.excludes]:
        add_rule(project, kind, ids[first], ids[second])
    # A later rule between two keywords replaces an earlier one.
    kept = [(r.kind, (ids.index(r.keyword), ids.index(r.other))) for r in project.catalog.rules()]
    implies = tuple(pair for kind, pair in kept if kind == RuleKind.IMPLIES)
    excludes = tuple(pair for kind, pair in kept if kind == RuleKind.EXCLUDES)
    return Rules(implies, excludes, (), rules.parents, rules.never_suggested)


def as_arrays(zoo, ranked):
    """Probabilities and marks (pictures, keywords), from pairs of a picture and its list."""
    probability, marked = np.zeros((2, len(zoo.ids), len(NAMES)))
    columns = {zoo.keyword(name): at for at, name in enumerate(NAMES)}
    for picture, predictions in ranked:
        for keyword, *values in predictions:
            cell = picture - 1, columns[keyword]
            probability[cell], marked[cell] = values
    return probability, marked > 0


def latest(zoo):
    return as_arrays(zoo, ((p, latest_on(zoo.project, p)) for p in zoo.ids.tolist()))


@settings(max_examples=12)
@given(rules=rulebooks(6), eagerness=st.sampled_from([0.5, 1]), seed=st.integers(0, 99))
def test_no_suggestion_breaks_a_rule_and_no_child_is_above_its_parent(
    trained, rules, eagerness, seed
):
    project, rng = trained.project, np.random.default_rng(seed)
    rules = arrange(trained, rules)
    project.configure(eagerness=eagerness)
    for decision in ("confirm", "reject"):
        pictures = rng.choice(trained.ids[160:], 2).tolist()
        tag(project, pictures, **{decision: [trained.keyword(rng.choice(NAMES))]})
    refresh_scores(project)
    known = predictor(project).evidence.labels.known(trained.ids)
    hidden = list(rules.never_suggested)
    for probability, marked in (as_arrays(trained, suggest(project)), latest(trained)):
        assert_possible(rules, known, probability, marked, unlisted=hidden)


def test_a_sweep_alone_leaves_nothing_impossible_and_all_readers_agree(trained):
    project = trained.project
    arrange(trained, RULES)
    refresh_scores(project)
    for name in ("boat", "jet", "cat"):
        (keyword,) = tag(project, trained.having(name, False)[:2], confirm=[name])
        model = predictor(project)
        project.trainer.retrain(model.evidence, [keyword], lambda *_: None)
        assert project.scores.sweep(predictor(project), np.array([keyword]))
        known = model.evidence.labels.known(trained.ids)
        untouched = (known == 0).all(axis=1)
        assert_possible(RULES, known[untouched], *(each[untouched] for each in latest(trained)))
    refresh_scores(project)
    (exact, marks), (shown, flags) = as_arrays(trained, suggest(project)), latest(trained)
    assert (np.abs(exact - shown) < 0.01).mean() > 0.99
    assert (marks == flags).mean() > 0.995
    for at, name in enumerate(NAMES):
        by_keyword = latest_for(project, trained.keyword(name))[1][trained.ids]
        np.testing.assert_array_equal(by_keyword, flags[:, at])


def test_quality_measures_what_would_be_shown(trained):
    arrange(trained, RULES)
    scores = out_of_fold_scores(trained.project)
    assert_possible(RULES, np.zeros_like(scores.labels), scores.probability, scores.suggested)


def test_explanations_add_up_to_what_is_shown_and_name_what_moved_it(trained):
    project, named = trained.project, set()
    arrange(trained, RULES)
    field = predictor(project).field
    for picture, ranked in list(suggest(project))[-25:]:
        last = trace(project, picture)[-1]
        for keyword, probability, suggested in ranked:
            why, at = explain(project, picture, keyword), last.keywords.searchsorted(keyword)
            assert (why.probability, why.suggested) == (
                pytest.approx(probability, abs=1e-3),
                suggested,
            )
            assert (last.score[at], last.probability[at]) == pytest.approx(
                (why.score, why.probability), abs=1e-3
            )
            if moves := {"rule", "hierarchy"} & {p for edge in why.edges for p in edge.parts}:
                from_score = field.probability(np.array([[why.score]]), np.array([keyword]))
                assert from_score.item() == pytest.approx(why.probability, abs=1e-3)
                named |= {(move, NAMES[at]) for move in moves}
    assert named >= {("hierarchy", "sky"), ("rule", "water"), ("rule", "tiger"), ("rule", "cat")}


def test_a_suggestion_stands_for_its_parents_where_they_are_folded(trained):
    project, boat, sky = trained.project, trained.keyword("boat"), trained.keyword("sky")
    arrange(trained, RULES)
    refresh_scores(project)
    flags = latest(trained)[1]
    (both, *_) = trained.ids[flags[:, BOAT] & flags[:, SKY]].tolist()
    (alone, *_) = trained.ids[~flags[:, BOAT] & flags[:, SKY]].tolist()

    def listed(picture):
        return {each.keyword for each in latest_on(project, picture, folded=True)}

    assert {boat, sky} & listed(both) == {boat}
    assert sky in listed(alone)


def test_what_a_decision_implies_counts_as_on_for_its_own_neighbours(trained):
    project, picture = trained.project, trained.having("boat", False)[-5]
    arrange(trained, Rules(implies=((JET, BOAT),)))
    last = trace(project, picture, {trained.keyword("jet"): True}, untagged=True)[-1]
    boat, water = trained.keyword("boat"), trained.keyword("water")
    assert [edge.on for edge in last.edges if (edge.site, edge.neighbour) == (water, boat)] == [
        True
    ]


def test_a_short_list_can_go_on_to_the_last_suggestion(trained):
    short = dict(suggest(trained.project, top=1, all_suggested=True))
    for picture, ranked in suggest(trained.project):
        last = max((at for at, each in enumerate(ranked) if each.suggested), default=0)
        assert short[picture] == ranked[: last + 1]
    assert max(map(len, short.values())) > 1


def test_accepting_in_bulk_below_one_half_takes_one_of_two_rivals(trained):
    arrange(trained, RULES)
    refresh_scores(trained.project)
    above = latest(trained)[0][:, [TIGER, CAT]] >= 0.05
    assert above.all(axis=1).any()
    plan = plan_acceptance(
        trained.project, 0.05, [trained.keyword("tiger"), trained.keyword("cat")]
    )
    assert sorted(picture for picture, _ in plan.pairs) == trained.ids[above.any(axis=1)].tolist()
