"""The site by least squares, in which every labelled picture counts for every keyword.

A margin rests on a few pictures and ignores the rest. Squared error learns from them all what
varies without the keyword, which is worth most where a keyword has few examples.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Self

import numpy as np

from tagfield.arrays import Floats, Ints
from tagfield.models.columns import in_columns
from tagfield.models.fused.bending import bent
from tagfield.models.fused.part import Batch, Training, located, unrelated_level
from tagfield.models.fused.posterior import Covariance, solve
from tagfield.models.fused.ridge_examples import AT_ONCE, Seen, choose_pictures, first_duplicates
from tagfield.models.kernels import gaussian
from tagfield.runtime.parallel import blocks, in_parallel


@dataclass(frozen=True)
class Update:
    """What a keyword's decisions since the fit add."""

    weights: Floats
    """(landmarks,)"""
    contents: Ints
    """Of the pictures that they are on."""


@dataclass(frozen=True)
class Ridge:
    keywords: Ints
    weights: Floats
    """(keywords, basis) On the first landmarks."""
    means: Floats
    """(keywords,)"""
    covariance: Covariance
    seen: Seen
    noise: float
    """For a picture that is decided after the fit."""
    updates: dict[int, Update] = field(default_factory=dict)
    levels: dict[int, tuple[float, ...]] = field(default_factory=dict)
    """For each keyword with an example, the middle and the spread of unrelated pictures."""

    @classmethod
    def fit(cls, training: Training) -> Self | None:
        evidence, landmarks = training.evidence, training.landmarks
        chosen = choose_pictures(training)
        if landmarks.labelled == 0 or len(chosen.keywords) == 0:
            return None
        basis, leaders = np.arange(chosen.basis), np.empty(len(chosen.rows), np.int64)
        compared = 0

        def kernel(at: Ints) -> Floats:
            """Each picture is asked for twice: to solve, and then to be left out."""
            nonlocal compared
            training.progress("Comparing pictures", compared, 2 * len(chosen.rows))
            compare = partial(landmarks.kernel, evidence, at=basis)
            values = np.hstack(in_parallel(compare, blocks(chosen.rows[at])))
            leaders[at], compared = first_duplicates(values, landmarks.width), compared + len(at)
            return values

        among = gaussian(evidence.space.distances_among(training.rows[basis]), landmarks.metric)
        targets = chosen.targets.toarray()
        means = np.average(targets, axis=0, weights=1 / chosen.noise).astype(np.float32)
        targets -= means
        kernels = map(kernel, blocks(np.arange(len(chosen.rows)), AT_ONCE))
        solved = solve(among, kernels, chosen.noise, targets)
        contents = evidence.contents[chosen.rows]
        seen = Seen.of(contents, chosen.targets, means, solved, leaders, kernel)
        covariance = Covariance(solved.known)
        return cls(chosen.keywords, solved.weights, means, covariance, seen, chosen.later_noise)

    def inputs(self, training: Training, keyword: int) -> int:
        return 0

    def retrained(self, training: Training, keywords: Sequence[int]) -> Self:
        kept = training.evidence.labels.decided.keys() - set(keywords)
        own = np.intersect1d(keywords, self.keywords).astype(np.int64)
        updates = {k: update for k, update in self.updates.items() if k in kept}
        updates |= {k: update for k in own.tolist() if (update := self._update(training, k))}
        ridge, landmarks = replace(self, updates=updates), training.landmarks
        contents = landmarks.pictures.contents[landmarks.sample]
        scores = ridge._scores(landmarks.reference, contents, own, unseen=False)
        levels = {k: level for k, level in self.levels.items() if k in kept}
        for keyword, column in zip(own.tolist(), scores.T, strict=True):
            if len(training.evidence.labels.positives(keyword)):
                unrelated = training.taught(keyword)[landmarks.sample] <= 0
                levels[keyword] = unrelated_level(column[unrelated])
        return replace(ridge, levels=levels)

    def presence(self, keywords: Ints) -> Floats:
        return np.array([keyword in self.levels for keyword in keywords.tolist()], np.float32)

    def signals(self, batch: Batch, keywords: Ints) -> dict[str, Floats]:
        columns = np.flatnonzero(self.presence(keywords))
        plain = faint = np.zeros((len(batch.rows), 0), np.float32)
        if len(own := keywords[columns]):
            middle, spread = np.array([self.levels[k] for k in own.tolist()], np.float32).T
            plain = self._scores(batch.kernel, batch.contents, own, batch.unseen) - middle
            faint = bent(plain / spread)
        signals = {"svm ridge": plain, "svm ridge faint": faint}
        return {name: in_columns(each, columns, len(keywords)) for name, each in signals.items()}

    def _scores(self, kernel: Floats, contents: Ints, keywords: Ints, unseen: bool) -> Floats:
        """(pictures, keywords) A picture's own keywords never count towards its scores."""
        columns = self.keywords.searchsorted(keywords)
        everyone = len(columns) == len(self.keywords)
        weights = self.weights if everyone else self.weights[columns]
        scores: Floats = kernel[: weights.shape[1]].T @ weights.T + self.means[columns]
        for column, keyword in enumerate(keywords.tolist()):
            if update := self.updates.get(keyword):
                added = update.weights @ kernel[: len(update.weights)]
                scores[:, column] += added * ~located(update.contents, contents)[1]
        return self.seen.left_out(scores, contents, columns, unseen)

    def _update(self, training: Training, keyword: int) -> Update | None:
        """What a refit would add for this keyword's changes, by the Woodbury identity."""
        evidence, landmarks = training.evidence, training.landmarks
        rows = landmarks.changes(evidence, keyword)
        at = landmarks.pictures.positions(evidence, rows)
        if not (at >= 0).any():
            return None
        rows, at = rows[at >= 0], at[at >= 0]
        contents, column = evidence.contents[rows], int(self.keywords.searchsorted(keyword))
        kernel, basis = landmarks.kernel(evidence, rows), self.weights.shape[1]
        explained = self.covariance.explained(kernel[:basis], contents)
        covariance = kernel[at] - kernel[:basis].T @ explained
        # A picture that was fitted on changes its target; a new one brings its precision too.
        before = self.weights[column] @ kernel[:basis] + self.means[column]
        precision, added = np.full((2, len(rows)), 1 / self.noise)
        known, is_seen = located(self.seen.contents, contents)
        before[is_seen] = self.seen.targets[known][:, [column]].toarray()[:, 0]
        precision[is_seen], added[is_seen] = self.seen.precision[known], 0
        pulls = precision * ((training.taught(keyword)[at] > 0) - before)
        own = np.linalg.solve(np.eye(len(rows)) + added[:, None] * covariance, pulls)
        weights = np.zeros(len(kernel), np.float32)
        weights[:basis] = -explained @ own
        weights[at] += own
        return Update(weights, np.sort(contents))
