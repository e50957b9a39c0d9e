"""All the sites of a field: training them, finding the stale ones, and scoring pictures."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import pairwise
from typing import Self

import numpy as np

from tagfield.arrays import Floats, Ints
from tagfield.models.examples import Examples, Sampling, choose_examples, rivals
from tagfield.models.exemplars import Exemplars
from tagfield.models.field import Edges, Evidence
from tagfield.models.kernels import Kernels, gaussian, mean_distances
from tagfield.models.site import OutOfFold, Site, SiteProblem
from tagfield.models.terms import first_terms, site_terms
from tagfield.progress import Progress
from tagfield.runtime.parallel import in_parallel

UNTRAINED_SCORE = -1.0
_NONE = np.empty(0, np.int64)


def _size_step(positives: int) -> int:
    """Changes with each tenth of growth: one positive among many hardly moves the negatives."""
    return int(np.log1p(positives) / np.log(1.1))


@dataclass(frozen=True)
class Sites:
    kernels: Kernels
    graph: dict[int, Ints]
    """Each keyword's neighbours."""
    sampling: Sampling
    cost: float
    """The paper's C."""
    edge_penalty: float
    """The paper's lambda: how much harder edges are regularised than sites (eq. 14)."""
    trained: dict[int, Site] = field(default_factory=dict)
    """Only keywords with examples have one."""
    exemplars: Exemplars = field(default_factory=Exemplars)
    """The pictures that the sites' support is numbered by."""
    nearest: dict[int, Ints] = field(default_factory=dict)
    """The nearest negatives that each site found when it was trained."""
    out_of_fold: dict[int, OutOfFold] = field(default_factory=dict)
    """Where present, these stand in for a site's terms on its own examples."""

    def stamp(self, keyword: int) -> int:
        return self.trained[keyword].stamp if keyword in self.trained else 0

    def stale(self, evidence: Evidence, keywords: Sequence[int]) -> list[int]:
        return [k for k in keywords if self.examples(evidence, k).stamp != self.stamp(k)]

    def examples(self, evidence: Evidence, keyword: int, nearest: Ints | None = None) -> Examples:
        labels = evidence.labels
        related = labels.relatives.get(keyword, frozenset())
        fitted = self.graph.get(keyword, _NONE).tolist()
        neighbours = np.array([k for k in fitted if k in labels.decided and k not in related], int)
        nearest = self.nearest.get(keyword, _NONE) if nearest is None else nearest
        return choose_examples(evidence, keyword, neighbours, nearest, self.sampling)

    def retrained(
        self, evidence: Evidence, keywords: Sequence[int], progress: Progress, folds: bool = False
    ) -> Self:
        """With `keywords` trained afresh and, if `folds`, with their out-of-fold terms."""

        def train(keyword: int) -> tuple[Site | None, Ints, OutOfFold | None]:
            nearest = self._hardest_negatives(evidence, keyword)
            examples = self.examples(evidence, keyword, nearest)
            if len(examples.rows) == 0:
                return None, nearest, None
            problem = SiteProblem(
                evidence.space, keyword, examples, self.kernels, self.cost, self.edge_penalty
            )
            return problem.site(), nearest, problem.out_of_fold() if folds else None

        results = in_parallel(train, keywords, progress, "Training keywords")
        kept = evidence.labels.decided.keys() - set(keywords)
        trained = {k: site for k, site in self.trained.items() if k in kept}
        nearest, out_of_fold = dict(self.nearest), {}
        fresh = []
        for keyword, (site, nearest[keyword], terms) in zip(keywords, results, strict=True):
            if site:
                fresh.append(site)
            if terms:
                out_of_fold[keyword] = terms
        support = np.concatenate([_NONE, *(site.support for site in fresh)])
        exemplars, positions = self.exemplars.adding(evidence, support)
        ends = np.cumsum([len(site.support) for site in fresh], dtype=int)
        for site, own in zip(fresh, np.split(positions, ends), strict=False):
            trained[site.keyword] = site.renumbered(own)
        return replace(
            self, trained=trained, exemplars=exemplars, nearest=nearest, out_of_fold=out_of_fold
        )

    def _hardest_negatives(self, evidence: Evidence, keyword: int) -> Ints:
        """With these, a site is nearly what it would be with every negative."""
        count = self.sampling.nearest
        positives = min(len(evidence.labels.positives(keyword)), self.sampling.max_per_class)
        if count == 0 or positives == 0:
            return _NONE
        site, found = self.trained.get(keyword), self.nearest.get(keyword, _NONE)
        if site and len(found) == count and _size_step(site.positives) == _size_step(positives):
            return found
        candidates = rivals(evidence.labels, keyword, count)
        if len(candidates) <= count:
            return candidates
        examples = choose_examples(evidence, keyword, _NONE, _NONE, self.sampling)
        draft = SiteProblem(evidence.space, keyword, examples, self.kernels, self.cost, 1).site()
        distances_to = partial(evidence.space.distances, columns=candidates)
        (scores,) = site_terms([draft], self.kernels, len(candidates), distances_to)
        return candidates[np.argpartition(-scores, count)[:count]]

    def without_folds(self) -> Self:
        return replace(self, out_of_fold={})

    def positives(self, keywords: Ints) -> Ints:
        """How many each of `keywords` was trained on."""
        sites = map(self.trained.get, keywords.tolist())
        return np.array([site.positives if site else 0 for site in sites], np.int64)

    def evaluate(self, evidence: Evidence, rows: Ints, keywords: Ints) -> tuple[Floats, Edges]:
        """The site scores (rows, keywords), and the edges of those sites (eq. 26)."""
        is_trained = np.array([k in self.trained for k in keywords.tolist()], bool)
        sites = [self.trained[k] for k in keywords[is_trained].tolist()]
        distances_to = partial(self.exemplars.distances, evidence, rows)
        terms, starts = site_terms(sites, self.kernels, len(rows), distances_to), first_terms(sites)
        for site, (start, stop) in zip(sites, pairwise(starts), strict=True):
            if folds := self.out_of_fold.get(site.keyword):
                at = folds.rows.searchsorted(rows).clip(max=len(folds.rows) - 1)
                seen = folds.rows[at] == rows
                terms[start:stop, seen] = folds.terms[:, at[seen]]
        scores = np.full((len(rows), len(keywords)), UNTRAINED_SCORE, np.float32)
        scores[:, is_trained] = terms[starts[:-1]].T
        on = np.ascontiguousarray(np.delete(terms, starts[:-1], axis=0).T)
        owners = np.repeat(keywords[is_trained], np.diff(starts) - 1)
        neighbours = np.concatenate([_NONE, *(site.neighbours for site in sites)])
        return scores, Edges(owners, neighbours, on, -on)

    def influences(self, evidence: Evidence, row: int, keyword: int) -> tuple[Ints, Floats]:
        site = self.trained.get(keyword)
        if site is None or len(site.support) == 0:
            return _NONE, np.empty(0, np.float32)
        distances = self.exemplars.distances(evidence, np.array([row]), site.support)
        likeness = gaussian(distances, self.kernels.metric(keyword))[:, 0]
        # The weights sum to zero, so a likeness that all examples share pushes neither way.
        pushes = site.weights[:, 0] * (likeness - np.median(likeness)).clip(min=0)
        rows = self.exemplars.rows_in(evidence)[site.support]
        return rows[rows >= 0], pushes[rows >= 0]

    def reliance(self, evidence: Evidence, keyword: int) -> dict[str, float]:
        if len(names := evidence.space.names) < 2:
            return {}
        shares = self.kernels.metric(keyword) * mean_distances(evidence)
        return dict(zip(names, (shares / shares.sum()).tolist(), strict=True))
