import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from tagfield.editing import keywords
from tagfield.editing.tagging import decide_each, tag
from tagfield.errors import TagfieldError
from tagfield.evaluation.quality import measure_quality
from tagfield.learning.evidence import gather_evidence
from tagfield.learning.explaining import explain
from tagfield.learning.inference import predictor
from tagfield.learning.suggesting import refresh_scores, suggest
from tagfield.learning.training import train
from tagfield.memory import labels
from tagfield.models.fused.choice import multinomial
from tagfield.models.fused.constants import CHOICE_COST
from tagfield.project import Project
from tagfield.review.accepting import accept, plan_acceptance
from tagfield.search.decided import where_decided
from tagfield.store.records import State
from tests.folders import confirmed, import_text
from tests.zoo import make_zoo

KINDS = ("tiger", "jet", "boat")


@pytest.fixture
def zoo(tmp_path):
    """With eight pictures of each kind confirmed, and nothing rejected or done."""
    zoo = make_zoo(tmp_path, done=0)
    for kind in KINDS:
        others = {p for other in KINDS if other != kind for p in zoo.having(other, tagged=True)}
        alone = [picture for picture in zoo.having(kind, tagged=True) if picture not in others]
        tag(zoo.project, alone[:8], confirm=[f"kind|{kind}"])
    keywords.update(zoo.project, zoo.keyword("kind"), one_of=True)
    yield zoo
    zoo.project.close()


def test_confirming_one_rejects_and_teaches_the_others(zoo):
    project, rows = zoo.project, np.array([200])
    kinds = np.array([zoo.keyword(kind) for kind in KINDS])
    tag(project, [200], confirm=["jet"])
    (cub,) = tag(project, [200], confirm=["kind|tiger|cub"])
    assert confirmed(project)[zoo.path(200)] == {"kind|tiger|cub"}
    assert where_decided(project, zoo.keyword("jet"), State.REJECTED)[200]
    assert gather_evidence(project).labels.taught(rows, kinds).tolist() == [[1, -1, -1]]
    tag(project, [200], clear=[cub])
    assert gather_evidence(project).labels.taught(rows, kinds).tolist() == [[0, 0, 0]]
    with pytest.raises(TagfieldError, match="either “tiger” or “jet”"):
        tag(project, [200], confirm=["cub", "jet"])
    with pytest.raises(TagfieldError, match="either"):
        decide_each(project, "Review", {(200, k): State.CONFIRMED for k in kinds.tolist()})


def test_an_import_neither_overrules_a_person_nor_gives_a_picture_two(zoo):
    tag(zoo.project, [200], confirm=["jet"])
    rows = 'file,keywords\nnew/200.jpg,boat\nnew/201.jpg,"boat, kind|raft"\nnew/202.jpg,boat\n'
    plan = import_text(zoo.project, rows)
    assert sorted(each.picture for each in plan.conflicts) == [200, 201, 201]
    has = confirmed(zoo.project)
    assert [has.get(zoo.path(p)) for p in (200, 201, 202)] == [{"kind|jet"}, None, {"kind|boat"}]
    assert 201 not in zoo.project.catalog.done


def test_probabilities_sum_to_at_most_one_and_explanations_add_up(zoo):
    kinds = {zoo.keyword(kind) for kind in KINDS}
    sums = {
        picture: sum(each.probability for each in ranked if each.keyword in kinds)
        for picture, ranked in suggest(zoo.project)
    }
    fullest = max(sums, key=sums.get)
    assert 0.9 < sums[fullest] <= 1 + 1e-5
    for each in next(suggest(zoo.project, [fullest]))[1]:
        why = explain(zoo.project, fullest, each.keyword)
        assert why.site_score + why.edge_score == pytest.approx(why.score)
        assert why.probability == pytest.approx(each.probability, abs=1e-4)


def test_accepting_in_bulk_takes_one_and_teaches_nothing(zoo):
    before = gather_evidence(zoo.project).labels.size
    refresh_scores(zoo.project)
    assert accept(zoo.project, plan_acceptance(zoo.project, 0.01)) > 100
    assert keywords.with_several(zoo.project, zoo.keyword("kind")) == []
    assert gather_evidence(zoo.project).labels.size == before


def test_quality_has_the_groups_confusion(zoo):
    confusion = measure_quality(zoo.project).keywords[zoo.keyword("kind")].confusion
    matrix = np.array(confusion.matrix())
    assert confusion.names == sorted(KINDS) and matrix.sum(axis=1).tolist() == [8, 8, 8]
    assert confusion.accuracy == matrix.trace() / 24 > 0.7


def test_never_suggest_covers_a_branch_and_what_joins_it_later(zoo):
    keywords.update(zoo.project, zoo.keyword("kind"), suggestible_below=False)
    keywords.add_keywords(zoo.project, ["kind|raft"])
    assert {each.keyword for each in next(suggest(zoo.project, [200]))[1]} == {zoo.keyword("kind")}


def test_a_thesaurus_is_left_aside_until_a_term_is_used_or_asked_about(zoo, monkeypatch):
    monkeypatch.setattr(labels, "MOST_UNUSED", 5)
    terms = keywords.add_keywords(zoo.project, [f"unused|term {n}" for n in range(10)])
    train(zoo.project)
    assert len(gather_evidence(zoo.project).labels.keywords) == 4
    tag(zoo.project, [200], confirm=terms[:1])
    assert explain(zoo.project, 201, terms[1]).keyword == terms[1]
    assert len(gather_evidence(zoo.project).labels.keywords) == 7


def test_a_choice_is_the_same_for_one_keyword_as_among_all_and_is_kept(zoo):
    train(zoo.project)
    model, rows, jet = predictor(zoo.project), np.arange(200, 220), zoo.keyword("jet")
    among_all = model.potentials(rows).sites["choice"][:, model.evidence.labels.column(jet)]
    alone = model.potentials(rows, np.array([jet])).sites["choice"][:, 0]
    assert among_all.any() and np.allclose(alone, among_all, atol=1e-4)
    with Project(zoo.project.folder) as reopened:
        assert reopened.trainer.trained.field.choices.keys() == {zoo.keyword("kind")}


def test_the_multinomial_regression_is_scikit_learns():
    rng = np.random.default_rng(0)
    points, answers = rng.normal(size=(60, 4)) / 30, np.arange(60) % 3
    points[:, 0] += answers / 30
    kernel = points @ points.T
    logits = kernel @ multinomial(kernel, np.eye(3)[answers])
    # Its ridge on the kernel is a feature of each picture's own.
    own = np.hstack([points, np.sqrt(1e-3) * np.eye(60)])
    reference = LogisticRegression(C=CHOICE_COST, fit_intercept=False, tol=1e-8).fit(own, answers)
    assert np.allclose(logits, points @ reference.coef_[:, :4].T, atol=0.02)
