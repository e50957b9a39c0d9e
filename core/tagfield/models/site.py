"""One site with its edges: an SVM with the contextual kernel (Xiang 2010, eq. 17 to 19 and 26)."""

from dataclasses import dataclass, replace

import numpy as np

from tagfield.arrays import Bools, Floats, Ints
from tagfield.models.examples import Examples
from tagfield.models.field import Space
from tagfield.models.kernels import Kernels, context_columns, contextual_kernel, gaussian
from tagfield.models.svm import solve

FOLDS = 5
UNKNOWN_COST = 0.1
"""The least cost of an unknown picture that stands in for a negative."""
_FOLD_TOLERANCE = 0.02
_DUPLICATE = 0.85
"""Pictures with a kernel above this share a fold, or each would vouch for the other."""


@dataclass(frozen=True)
class Site:
    keyword: int
    neighbours: Ints
    support: Ints
    """The examples that matter, ascending: rows of the evidence, until `renumbered`."""
    weights: Floats
    """(support, 1 + neighbours) Of the site's own term, then of each edge when it is on."""
    bias: float
    stamp: int
    """Of the examples."""
    positives: int
    negatives: int
    """Real ones among the examples."""

    def renumbered(self, positions: Ints) -> "Site":
        """The same site, its support being at these `positions` among a model's exemplars."""
        order = np.argsort(positions)
        return replace(self, support=positions[order], weights=self.weights[order])


@dataclass(frozen=True)
class OutOfFold:
    """A site's terms on each of its examples, from the fold that left the example out."""

    rows: Ints
    """Ascending."""
    terms: Floats
    """(1 + neighbours, rows)"""


class SiteProblem:
    """A site's examples with their kernel, which the full solve and the folds share."""

    def __init__(
        self,
        space: Space,
        keyword: int,
        examples: Examples,
        kernels: Kernels,
        cost: float,
        edge_penalty: float,
    ) -> None:
        """`cost` is the paper's C and `edge_penalty` its lambda."""
        self._keyword, self._examples = keyword, examples
        distances = space.distances_among(examples.rows)
        groups = kernels.groups([keyword, *examples.neighbours.tolist()])
        self._terms = [(gaussian(distances, metric), columns) for metric, columns in groups]
        self._own = next(kernel for kernel, columns in self._terms if 0 in columns)
        context = context_columns(examples.neighbour_labels)
        shares = np.full(context.shape[1], 1 / edge_penalty, np.float32)
        shares[0] = 1
        self._shared_context = context * shares
        self.kernel = contextual_kernel(self._terms, context, shares)
        self.labels = np.where(examples.labels > 0, 1, -1)
        self.costs = self._costs(cost, np.ones(len(self.labels), bool))
        self._cost = cost

    def site(self) -> Site:
        weights, bias = self._solve(self.costs, 1e-3)
        examples, support = self._examples, np.flatnonzero(weights)
        support = support[np.argsort(examples.rows[support])]
        return Site(
            self._keyword,
            examples.neighbours,
            examples.rows[support],
            weights[support, None] * self._shared_context[support],
            bias,
            examples.stamp,
            positives=int((examples.labels > 0).sum()),
            negatives=int((examples.labels < 0).sum()),
        )

    def out_of_fold(self) -> OutOfFold:
        folds = self._folds()
        terms = np.empty(self._shared_context.shape[::-1], np.float32)
        for fold in np.unique(folds):
            left_out = np.flatnonzero(folds == fold)
            weights, bias = self._solve(self._costs(self._cost, folds != fold), _FOLD_TOLERANCE)
            weighted = weights[:, None] * self._shared_context
            for kernel, columns in self._terms:
                terms[np.c_[columns], left_out] = (kernel[left_out] @ weighted[:, columns]).T
            terms[0, left_out] += bias
        order = np.argsort(self._examples.rows)
        return OutOfFold(self._examples.rows[order], terms[:, order])

    def _solve(self, costs: Floats, tolerance: float) -> tuple[Floats, float]:
        if (self.labels > 0).any():
            solution = solve(self.kernel, self.labels, costs, tolerance)
            return solution.weights, solution.bias
        # With rejections alone there is no margin to find: what looks like them loses about 1.
        used = (costs > 0).astype(np.float32)
        return -used / np.maximum(self._own @ used, 1), -1.0

    def _costs(self, cost: float, used: Bools) -> Floats:
        labels = self._examples.labels
        positives, unknown = np.flatnonzero(used & (labels > 0)), np.flatnonzero(labels == 0)
        # Together they must weigh as much as the positives, or every picture would be called one.
        each = min(max(UNKNOWN_COST, len(positives) / max(len(unknown), 1)), cost / 3)
        costs = np.where(labels == 0, each, cost)
        if len(positives) > 1 and len(unknown):
            likeness = self._own[positives].sum(axis=0)
            typical = np.median(likeness[positives] - 1) / (len(positives) - 1)
            likeness = likeness[unknown] / len(positives)
            halfway = (typical + np.quantile(likeness, 0.25)) / 2
            # These are probably the very pictures to be found, and must not outvote the positives.
            lookalikes = unknown[likeness > halfway]
            allowed = self._examples.lookalike_cost * len(positives) / max(len(lookalikes), 1)
            costs[lookalikes] = min(allowed, each)
        return costs * used

    def _folds(self) -> Ints:
        """Stratified, so that five positives are left out one at a time."""
        folds = np.empty(len(self.labels), np.int64)
        for label in (1, -1):
            members = self.labels == label
            folds[members] = np.arange(members.sum()) % FOLDS
        return folds[(self._own > _DUPLICATE).argmax(axis=1)]
