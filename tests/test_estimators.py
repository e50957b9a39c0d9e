import subprocess
import sys

import numpy as np
import pytest
from sklearn.metrics import average_precision_score
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer
from sklearn.utils.estimator_checks import check_estimator

from tagfield.estimators import MMCRF, PLSACRF, FusedCRF
from tests.scenes import scenes

X, TRUTH = scenes(120)
Y = TRUTH.astype(int)
each_estimator = pytest.mark.parametrize("kind", [FusedCRF, MMCRF, PLSACRF])


@each_estimator
def test_scikit_learns_own_checks(kind):
    results = check_estimator(kind(), on_fail=None, on_skip=None)
    failed = {
        r["check_name"]: str(r["exception"])[:400] for r in results if r["status"] == "failed"
    }
    assert not failed
    assert any("multilabel" in each["check_name"] for each in results)


@each_estimator
def test_energies_add_up_and_the_graph_joins_companions(kind):
    model = kind().fit(X[:90], Y[:90])
    assert average_precision_score(Y[90:], model.predict_proba(X[90:])) > 0.85
    energy = model.site_energies(X[90:]) + model.edge_energies(X[90:])
    for own, odds in zip(energy.T, model.decision_function(X[90:]).T, strict=True):
        assert np.corrcoef(own, odds)[0, 1] < -0.95
    assert model.edge_energies(X[90:]).any()
    assert model.concept_graph().has_edge(0, 1)


@pytest.mark.parametrize("keywords", [2, 6])
def test_in_pipelines_and_searches(keywords):
    pipeline, truth = make_pipeline(Normalizer(), FusedCRF()), Y[:, :keywords]
    grid = {"fusedcrf__width": [0.5, 2]}
    search = GridSearchCV(pipeline, grid, scoring="average_precision", cv=2, error_score="raise")
    best = search.fit(X, truth).best_estimator_[-1]
    assert search.best_score_ > 0.9 and best.field_.parameters["width"] == best.width
    assert cross_val_score(pipeline, X, truth, scoring="f1_micro", cv=2).min() > 0.7
    assert cross_val_predict(pipeline, X, truth, cv=2, method="predict_proba").shape == truth.shape


@each_estimator
def test_unknown_is_not_no(kind):
    hidden = np.random.default_rng(0).random(Y.shape) < 0.6
    unknown, denied = (kind().fit(X, np.where(hidden, fill, Y)) for fill in (np.nan, 0))
    found = [model.predict_proba(X)[hidden & TRUTH].mean() for model in (unknown, denied)]
    assert found[0] > found[1] + 0.1


def test_bad_answers_and_parameters_are_named():
    with pytest.raises(ValueError, match="only 1, 0 and NaN"):
        FusedCRF().fit(X, 2 * Y - 1)
    with pytest.raises(ValueError, match="width must be from"):
        FusedCRF(width=0).fit(X, Y)


def test_importing_tagfield_loads_none_of_this():
    code = "import sys, tagfield; sys.exit(any(m in sys.modules for m in ('sklearn', 'numpy')))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
