"""Choosing the number of negatives and lambda by cross-validation (Xiang 2010, section 6.4.2).

This runs whenever a field is fitted, so it is frugal: a sample of the keywords stands for all,
they share one metric, and each setting climbs a short ladder until F1 stops rising.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np

from tagfield.arrays import Ints
from tagfield.models.calibration import calibration_rows
from tagfield.models.examples import Sampling
from tagfield.models.field import Evidence, Potentials
from tagfield.models.icm import icm
from tagfield.models.labels import Labels
from tagfield.models.sites import Sites
from tagfield.progress import Progress
from tagfield.runtime.parallel import blocks, in_parallel

EDGE_PENALTIES = (20.0, 80.0, 320.0, 1280.0)
NEGATIVES = (125, 250, 500, 750, 1000, 1500, 2000)

LEAST_PICTURES = 100
"""With fewer done pictures, the defaults are a better guess than any measurement."""
_LEAST_POSITIVES = 10
_LEAST_SHARE = 0.01
_HUBS = 8
"""The most frequent keywords are always in the sample, because most edges lead to them."""
_OTHERS = 24
_USUAL_POSITIVES = 125
"""A keyword with more positives than this gets more negatives in proportion."""
_MAX_PER_CLASS = 1500
_MAX_STAND_INS = 300
"""The ladder is measured on real negatives. As many unknown pictures would bury a new keyword."""


def sampling_with(negatives: int) -> Sampling:
    """Random negatives up to the cap on a class, and the hardest ones for the remainder."""
    return Sampling(
        negatives=negatives,
        negatives_per_positive=negatives / _USUAL_POSITIVES,
        nearest=max(negatives - _MAX_PER_CLASS, 0),
        max_per_class=_MAX_PER_CLASS,
        max_stand_ins=_MAX_STAND_INS,
    )


def tuned(
    sites: Sites, evidence: Evidence, progress: Progress, *, negatives: bool, edge_penalty: bool
) -> Sites:
    """Untrained `sites` with the best value of each setting that is marked true."""
    rows = calibration_rows(evidence.labels)
    keywords = _sample_keywords(evidence.labels, rows)
    if len(rows) < LEAST_PICTURES or len(keywords) == 0:
        return sites

    def report(stage: str, done: int, total: int) -> None:
        progress("Trying settings", done, total)

    @cache
    def f1(sampling: Sampling, penalty: float) -> float:
        candidate = replace(sites, sampling=sampling, edge_penalty=penalty)
        return out_of_fold_f1(candidate, evidence, rows, keywords, report)

    sampling, penalty = sites.sampling, sites.edge_penalty
    if negatives:
        start = len(evidence.labels.labelled) / 4
        # Searching for hard negatives is slow, and pays only where the cap holds the rest down.
        ladder = NEGATIVES if start > _MAX_PER_CLASS else NEGATIVES[:-1]
        best = climb(ladder, start, lambda count: f1(sampling_with(int(count)), penalty))
        sampling = sampling_with(int(best))
    if edge_penalty and any(len(sites.graph[keyword]) for keyword in keywords):
        penalty = climb(EDGE_PENALTIES, penalty, lambda value: f1(sampling, value))
    return replace(sites, sampling=sampling, edge_penalty=penalty)


def climb(ladder: tuple[float, ...], start: float, quality: Callable[[float], float]) -> float:
    """From the rung nearest to `start`, go up while `quality` rises, or else down while it does."""
    first = rung = int(np.abs(np.log(np.divide(ladder, start))).argmin())
    for step in (1, -1):
        while 0 <= rung + step < len(ladder):
            if quality(ladder[rung + step]) <= quality(ladder[rung]):
                break
            rung += step
        if rung != first:
            break
    return ladder[rung]


def out_of_fold_f1(
    sites: Sites, evidence: Evidence, rows: Ints, keywords: Ints, progress: Progress
) -> float:
    """The F1 of ICM's states on `rows`, in a field of `keywords` alone.

    No picture is scored by a site that was trained on it.
    """
    graph = {k: np.intersect1d(sites.graph[k], keywords) for k in keywords.tolist()}
    sites = replace(sites, graph=graph, kernels=replace(sites.kernels, own={}))
    sites = sites.retrained(evidence, keywords.tolist(), progress, folds=True)

    def annotate(some: Ints) -> np.ndarray:
        scores, edges = sites.evaluate(evidence, some, keywords)
        potentials = Potentials(keywords, {"svm": scores}, {"svm": edges})
        return icm(potentials, np.zeros(scores.shape, np.int8))[0]

    annotated = np.concatenate(in_parallel(annotate, blocks(rows)))
    taught = evidence.labels.taught(rows, keywords)
    annotated &= taught != 0
    correct = (annotated & (taught > 0)).sum(axis=0)
    precision = np.mean(correct / annotated.sum(axis=0).clip(min=1))
    recall = np.mean(correct / (taught > 0).sum(axis=0).clip(min=1))
    return float(2 * precision * recall / (precision + recall)) if correct.any() else 0.0


def _sample_keywords(labels: Labels, rows: Ints) -> Ints:
    """Ascending ids, spread evenly over the keywords with enough positives on `rows` to measure."""
    counts = labels.present[rows].sum(axis=0)
    ranked = np.argsort(-counts, kind="stable")
    ranked = ranked[counts[ranked] >= max(_LEAST_POSITIVES, _LEAST_SHARE * len(rows))]
    hubs, rest = ranked[:_HUBS], ranked[_HUBS:]
    others = rest[np.linspace(0, len(rest) - 1, min(_OTHERS, len(rest))).astype(int)]
    return labels.keywords[np.union1d(hubs, others)]
