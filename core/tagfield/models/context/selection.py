"""Telling a keyword that carries from one whose confirmations merely lie together.

A person works through the pictures in order, so the first six birds come from one afternoon, just
as six pictures of a trip do. What differs is the pictures that were skipped between them. If the
neighbours made the keyword certain there, the confirmed ones would look no more like it than the
skipped ones. Where they do, the edges are held back.
"""

from dataclasses import replace

import numpy as np
import scipy

from tagfield.arrays import Bools, Ints
from tagfield.models.context.channels import IS_MENTION
from tagfield.models.context.reach import Reach
from tagfield.models.context.sampling import Unseen
from tagfield.models.context.trials import Trials
from tagfield.models.field import Evidence
from tagfield.models.surroundings import FOLDER, PLACE, SEQUENCE, TIME
from tagfield.times import HOUR

_CLOSE = {TIME: 8 * HOUR, SEQUENCE: 10, FOLDER: 0, PLACE: 1}
"""The gap within which a picture counts as skipped, on the first of these lines that has any."""
_AROUND = np.array([-4, -3, -2, -1, 1, 2, 3, 4])
_MOST_CONFIRMED = 16
_KEPT = np.array([0.1, 0.3, 0.6, 1.0])
_CHANCES = np.array([0.08, 0.04, 0.08, 0.8])
"""How much of the edges may be kept, and the chance of each before looking."""


def restrained(
    reach: Reach, trials: Trials, evidence: Evidence, keyword: int, unseen: Unseen
) -> Reach:
    """By the conditional likelihood of each confirmation among the pictures skipped beside it."""
    confirmed = trials.answers & trials.as_it_lies
    at = np.flatnonzero(confirmed & ~trials.vouched)
    if not len(at):
        return reach
    unvouched, at = len(at) / confirmed.sum(), at[:_MOST_CONFIRMED]
    skipped, is_one = _skipped(evidence, keyword, trials.rows[at])
    if not is_one.any():
        return reach
    rows, places = np.unique(np.column_stack([trials.rows[at], skipped]), return_inverse=True)
    alone = unseen(evidence, rows, np.array([keyword]))[places.reshape(len(at), -1), 0]
    # The confirmation's own edges serve for all, or the skipped ones would gain from it.
    edges = trials.signals[at] @ (reach.weights * ~IS_MENTION) + reach.shift
    chances = scipy.special.expit(alone + np.multiply.outer(_KEPT, edges)[..., None]) + 1e-9
    among = chances[..., 0] + (chances[..., 1:] * is_one).sum(axis=-1)
    posterior = scipy.special.softmax(
        np.log(chances[..., 0] / among).sum(axis=1) + np.log(_CHANCES)
    )
    kept = 1 - unvouched * (1 - float(posterior @ _KEPT))
    strengths = reach.strengths * np.where(IS_MENTION, 1, kept)
    looks = 1 - kept * (1 - reach.looks)
    return replace(reach, strengths=strengths, looks=looks, shift=kept * reach.shift)


def _skipped(evidence: Evidence, keyword: int, rows: Ints) -> tuple[Ints, Bools]:
    """Each (rows, 8): the pictures around each row, and which are close by and not confirmed."""
    labels, lines = evidence.labels, evidence.voters.surroundings.lines
    around, close = rows[:, None].repeat(len(_AROUND), 1), np.zeros((len(rows), len(_AROUND)), bool)
    for line, most in ((lines[kind], most) for kind, most in _CLOSE.items() if kind in lines):
        ranks = line.rank[rows, None] + _AROUND
        others = line.order[ranks.clip(0, len(line.order) - 1)]
        gaps = np.linalg.norm(line.points[others] - line.points[rows, None], axis=-1)
        near = (line.rank[others] == ranks) & (line.group[others] == line.group[rows, None])
        near &= (gaps <= most) & labels.trainable[others]
        still = ~close.any(axis=1, keepdims=True) & near
        around, close = np.where(still, others, around), close | still
    confirmed, _, accepted = labels.decided[keyword]
    return around, close & ~np.isin(around, confirmed) & ~np.isin(around, accepted)
