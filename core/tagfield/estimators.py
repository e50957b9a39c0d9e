"""The papers' models as scikit-learn classifiers, over the code that the window runs."""

from collections.abc import Callable
from typing import Any, ClassVar, Self

import networkx
import numpy as np
import scipy
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import (
    check_array,
    check_consistent_length,
    check_is_fitted,
    validate_data,
)

from tagfield.arrays import Bools, Floats, Ints
from tagfield.features.distances import FeatureSpace
from tagfield.features.kind import Block
from tagfield.models.distance_table import with_distance_table
from tagfield.models.field import Evidence, Field
from tagfield.models.fused.model import Fused
from tagfield.models.labels import Labels
from tagfield.models.mmcrf.model import Mmcrf
from tagfield.models.plsa_crf.model import PlsaCrf
from tagfield.models.predictor import Predictor
from tagfield.models.rules import Rules
from tagfield.progress import silent
from tagfield.runtime.parallel import blocks, in_parallel
from tagfield.stamps import scramble

__all__ = ["MMCRF", "PLSACRF", "FusedCRF"]

_SUREST = 1e-12
_BLOCK = 128
"""Every block is filled up to this, so that rounding does not depend on what else is scored."""
_AVERAGED = 500
"""The training pictures over which the concept graph's weights are averaged."""


class _FieldClassifier(ClassifierMixin, BaseEstimator):
    _FIELD: ClassVar[type[Field]]

    def fit(self, X: ArrayLike, y: ArrayLike | None = None, Y: ArrayLike | None = None) -> Self:
        """Learn the sites and the edges.

        Args:
            X: (pictures, features), compared by Euclidean distance. Give embeddings unit length.
            y: (pictures, keywords) of 1, 0 and NaN for unknown; or one class for each picture.
            Y: Another name for `y`.

        >>> FusedCRF().fit(X, Y).n_features_in_
        8
        """
        vectors = validate_data(self, X, dtype=np.float64)
        labels = Labels.from_answers(self._answers(y if Y is None else Y, vectors))
        self.mean_, self.scale_ = vectors.mean(axis=0), vectors.std(axis=0).max() or 1.0
        rows = np.arange(len(vectors))
        space = with_distance_table(self._space(vectors), len(rows))
        evidence = Evidence(space, labels, rows, scramble(rows))
        self.field_ = self._FIELD.fit(evidence, self._parameters(), silent)
        self._sample = vectors[np.argsort(scramble(rows))[:_AVERAGED]]
        self._keywords = len(labels.keywords)
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        """(pictures, keywords) Each keyword's probability.

        Args:
            X: (pictures, features).

        >>> FusedCRF().fit(X, Y).predict_proba(X[:5]).shape
        (5, 3)
        """
        found = self._over(X, lambda model, rows: model.predict(rows).probability)
        found = found.astype(np.float64).clip(_SUREST, 1 - _SUREST)
        return found / found.sum(axis=1, keepdims=True) if self._has_classes else found

    def decision_function(self, X: ArrayLike) -> Floats:
        """(pictures, keywords) The log-odds of `predict_proba`.

        Args:
            X: (pictures, features).

        >>> FusedCRF().fit(X, Y).decision_function(X[:5]).shape
        (5, 3)
        """
        odds: Floats = scipy.special.logit(self.predict_proba(X))
        return odds[:, 1] if self._has_classes and self._keywords == 2 else odds

    def predict(self, X: ArrayLike) -> np.ndarray:
        """(pictures, keywords) 1 where a keyword is more likely than not; or each one's class.

        Args:
            X: (pictures, features).

        >>> FusedCRF().fit(X, Y).predict([[1, 0, 0, 0, 0, 0, 0, 0]]).tolist()
        [[1, 0, 0]]
        """
        probability = self.predict_proba(X)
        if self._has_classes:
            return np.asarray(self.classes_[probability.argmax(axis=1)])
        return (probability > 0.5).astype(self._answer_type)

    def suggest(self, X: ArrayLike) -> Bools:
        """(pictures, keywords) What the window would suggest, which favours rare keywords.

        Args:
            X: (pictures, features).

        >>> FusedCRF().fit(X, Y).suggest(X[:5]).dtype
        dtype('bool')
        """
        return self._over(X, lambda model, rows: model.predict(rows).suggested)

    def site_energies(self, X: ArrayLike) -> Floats:
        """(pictures, keywords) Each keyword's energy for being on, from the picture. Low is likely.

        Args:
            X: (pictures, features).

        >>> FusedCRF().fit(X, Y).site_energies(X[:5]).shape
        (5, 3)
        """
        return -self._over(X, lambda model, rows: model.potentials(rows).site_score)

    def edge_energies(self, X: ArrayLike) -> Floats:
        """(pictures, keywords) What the other keywords, as they settle, add to `site_energies`.

        Args:
            X: (pictures, features).

        >>> FusedCRF().fit(X, Y).edge_energies(X[:5]).shape
        (5, 3)
        """
        return -self._over(X, lambda model, rows: model.infer(rows).score) - self.site_energies(X)

    def concept_graph(self) -> networkx.DiGraph:
        """The keywords' columns, with an edge from each to those whose score it bears on.

        An edge's `weight` is what the first adds to the second's score by being on and not off, as
        a mean over training pictures.

        >>> sorted(FusedCRF().fit(X, Y).concept_graph())
        [0, 1, 2]
        """
        check_is_fitted(self)
        model, lifts = self._predictor(self._sample), np.zeros((self._keywords,) * 2)
        for edges in model.potentials(model.evidence.rows).edges.values():
            np.add.at(lifts, (edges.neighbour, edges.site), (edges.on - edges.off).mean(axis=0))
        return networkx.DiGraph(lifts)

    def _answers(self, y: Any, vectors: Floats) -> Floats:
        """(pictures, keywords) Notes the form of `y`, which predictions take too."""
        if y is None:
            raise ValueError("Fitting requires y to be passed, but the target y is None.")
        y = y.toarray() if scipy.sparse.issparse(y) else y
        y = check_array(y, dtype=None, ensure_2d=False, ensure_all_finite="allow-nan")
        check_consistent_length(vectors, y)
        are_answers = y.ndim == 2 and (np.isin(y, (0, 1)) | (y != y)).all()
        self._has_classes, self._answer_type = not are_answers, y.dtype
        if are_answers:
            count = y.shape[1]
            # Scorers would take one or two columns' numbers for the classes of a binary problem.
            self.classes_ = np.arange(count) if count > 2 else np.tile([0, 1], (count, 1))
            return np.asarray(y, float)
        if y.size > len(y):
            raise ValueError("Y must hold only 1, 0 and NaN for unknown.")
        check_classification_targets(y := check_array(y.ravel(), dtype=None, ensure_2d=False))
        self.classes_, columns = np.unique(y, return_inverse=True)
        return np.eye(len(self.classes_))[columns]

    def _parameters(self) -> dict[str, float]:
        chosen = {name: value for name, value in self.get_params().items() if value is not None}
        for each in (each for each in self._FIELD.PARAMETERS if each.name in chosen):
            if not each.low <= chosen[each.name] <= each.high:
                raise ValueError(f"{each.name} must be from {each.low} to {each.high}.")
        return chosen

    def _space(self, vectors: Floats) -> FeatureSpace:
        """Centred and scaled as a whole, which only spares single precision."""
        centred = ((vectors - self.mean_) / self.scale_).astype(np.float32)
        return FeatureSpace(centred, [Block("features", vectors.shape[1], "squared")])

    def _predictor(self, vectors: Floats) -> Predictor:
        unknown = Labels.untagged(range(self._keywords), len(vectors))
        return Predictor(self.field_, Evidence.from_space(self._space(vectors), unknown), Rules())

    def _over(self, X: ArrayLike, compute: Callable[[Predictor, Ints], np.ndarray]) -> np.ndarray:
        check_is_fitted(self)
        vectors = validate_data(self, X, dtype=np.float64, reset=False)
        model = self._predictor(np.pad(vectors, ((0, -len(vectors) % _BLOCK), (0, 0)), "edge"))
        found = in_parallel(lambda rows: compute(model, rows), blocks(model.evidence.rows, _BLOCK))
        return np.vstack(found)[: len(vectors)]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = tags.target_tags.multi_output = True
        return tags


class FusedCRF(_FieldClassifier):
    """Tagfield's default model: both papers' potentials in one field, with learned weights.

    Args:
        cost: Of a training error, the SVMs' C.
        edge_penalty: How much harder edges are regularised than sites, lambda.
        neighbour_share: The least share of a keyword's pictures that another needs for an edge.
        width: The sharpness of the kernel, g.

    A parameter that is None has the value that the window uses.

    >>> FusedCRF(width=1.0).fit(X[:60], Y[:60]).score(X[60:], Y[60:]) > 0.9
    True
    """

    _FIELD = Fused

    def __init__(
        self,
        *,
        cost: float | None = None,
        edge_penalty: float | None = None,
        neighbour_share: float | None = None,
        width: float | None = None,
    ) -> None:
        self.cost, self.edge_penalty = cost, edge_penalty
        self.neighbour_share, self.width = neighbour_share, width


class MMCRF(_FieldClassifier):
    """The max-margin CRF of Xiang et al. 2010: SVM sites with a contextual kernel.

    Args:
        cost, edge_penalty, neighbour_share, width: As for `FusedCRF`.
        negatives: How many each keyword is trained on. None tunes it, as it does `edge_penalty`.

    >>> MMCRF(cost=10).fit(X[:60], Y[:60]).score(X[60:], Y[60:]) > 0.9
    True
    """

    _FIELD = Mmcrf

    def __init__(
        self,
        *,
        cost: float | None = None,
        edge_penalty: float | None = None,
        neighbour_share: float | None = None,
        width: float | None = None,
        negatives: int | None = None,
    ) -> None:
        self.cost, self.edge_penalty, self.negatives = cost, edge_penalty, negatives
        self.neighbour_share, self.width = neighbour_share, width


class PLSACRF(_FieldClassifier):
    """Tian 2017: PLSA proposes candidates, and a CRF with NGD edges ranks them.

    Args:
        topics: The most that it may have, K. None is the window's value.
        folding_steps: The steps of EM that fold a new picture in.

    >>> PLSACRF(topics=20).fit(X, Y).predict_proba(X[:5]).shape
    (5, 3)
    """

    _FIELD = PlsaCrf

    def __init__(self, *, topics: int | None = None, folding_steps: int | None = None) -> None:
        self.topics, self.folding_steps = topics, folding_steps

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # Of only a few keywords, two may share a topic.
        return tags
