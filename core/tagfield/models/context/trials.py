"""The cases that a keyword's reach is fitted on: its pictures, each as if it were undecided.

A left-out picture still has its decided burst beside it, while tomorrow's import has none. So each
is tried three times: as it lies, as the first of a new day, and as the first of a new trip.
"""

from dataclasses import dataclass

import numpy as np
import scipy

from tagfield.arrays import Bools, Floats, Ints
from tagfield.models.context.channels import CHANNELS, MENTION, of_kind
from tagfield.models.context.links import Links, find_links, log_ratios, tally
from tagfield.models.context.sampling import Sample
from tagfield.models.field import Evidence
from tagfield.models.labels import Labels
from tagfield.models.surroundings import FOLDER, SEQUENCE, TIME, Surroundings
from tagfield.stamps import scramble
from tagfield.times import DAY, HOUR

_SITUATIONS = ((0.0, 0.57), (8 * HOUR, 0.29), (20 * DAY, 0.14))
"""How far around a picture the decisions are hidden, and how much that trial counts."""
_BURST_STEPS = 10
"""What stands for a day in a sequence without dates. A folder stands for a trip."""
_OCCASION_WORTH = 8
"""As a new day, an occasion counts for at most this many pictures, however many were tagged."""
_UNSEEN_PICTURES = 10


@dataclass(frozen=True)
class Trials:
    """Arrays are (trials,)."""

    rows: Ints
    signals: Floats
    """(trials, channels)"""
    alone: Floats
    """The log-odds from the picture alone."""
    looks: Floats
    """Those, less the log-odds of the keyword's share."""
    answers: Bools
    weights: Floats
    as_it_lies: Bools
    vouched: Bools
    """Whether the picture is done for the keyword. Others are no random sample."""
    untouched: Bools

    @property
    def compared(self) -> float:
        """The share of the pictures without the keyword that a person has looked at."""
        no = self.weights * ~self.answers
        return float(no @ ~self.untouched / max(no.sum(), 1e-9))


def keyword_share(labels: Labels, keyword: int) -> float:
    """Of the labelled pictures, with a few more imagined so that a first decision is not all."""
    return (len(labels.positives(keyword)) + 0.5) / (labels.labelled_count + _UNSEEN_PICTURES)


def keyword_trials(
    evidence: Evidence, keyword: int, sample: Sample, alone: Floats, usual: float
) -> Trials:
    """`alone` is the log-odds of the sample's pictures, each by itself and unseen."""
    labels, surroundings = evidence.labels, evidence.voters.surroundings
    keywords, share = np.array([keyword]), keyword_share(labels, keyword)
    rows, answers, weights, untouched = sample
    # A confirmed picture must not find itself in the share.
    shares = (share - answers / (labels.labelled_count + _UNSEEN_PICTURES)).astype(np.float32)
    signals = np.zeros((len(_SITUATIONS), len(CHANNELS), len(rows)), np.float32)
    for kind in surroundings.lines:
        links: list[Links] = []
        for at, (hidden, _) in enumerate(_SITUATIONS):
            if kind == TIME or not hidden:
                links = find_links(evidence, kind, rows, keywords, usual, hidden)
            else:
                links = [e.where(_apart(surroundings, rows[e.row], e.picture, at)) for e in links]
            totals = tally(kind, links, len(rows), 1)[..., 0]
            signals[at, of_kind(kind)] = log_ratios(totals, shares).sum(axis=0)
    if surroundings.mentions:
        signals[:, of_kind(MENTION)] = surroundings.mentions.on(rows, keywords)[..., 0]
    counts = weights * _worth(surroundings, rows, answers, weights)
    vouched = evidence.voters.covers(keywords)[labels.scope[rows], 0]
    situation, row = np.nonzero(counts)
    return Trials(
        rows[row],
        signals[situation, :, row],
        alone[row],
        alone[row] - scipy.special.logit(share),
        answers[row],
        counts[situation, row],
        situation == 0,
        vouched[row],
        untouched[row],
    )


def _worth(surroundings: Surroundings, rows: Ints, answers: Bools, weights: Floats) -> Floats:
    """(situations, rows) How much each trial counts.

    One that hides every confirmation does not: the keyword would not exist yet. So a keyword that
    was only ever seen on one occasion learns to keep to it.
    """
    _, occasion = np.unique(_occasions(surroundings, rows), return_inverse=True)
    as_one = np.minimum(_OCCASION_WORTH / np.bincount(occasion, weights)[occasion], 1)
    worth = np.empty((len(_SITUATIONS), len(rows)))
    for at, (hidden, weight) in enumerate(_SITUATIONS):
        exists = _apart(surroundings, rows[:, None], rows[answers], at).any(axis=1)
        worth[at] = weight * exists * (as_one if hidden else 1)
    return worth


def _apart(surroundings: Surroundings, first: Ints, second: Ints, situation: int) -> Bools:
    """Whether two pictures are far enough from each other to be seen in a situation."""
    lines, apart = surroundings.lines, first != second
    if situation == 0:
        return apart
    if situation == 2:
        apart &= FOLDER in lines and lines[FOLDER].group[first] != lines[FOLDER].group[second]
    elif line := lines.get(SEQUENCE):
        near = abs(line.points[first, 0] - line.points[second, 0]) < _BURST_STEPS
        apart &= ~(near & (line.group[first] == line.group[second]))
    if line := lines.get(TIME):
        gap = abs(line.points[first, 0] - line.points[second, 0])
        apart = np.where(np.isnan(gap), apart, gap >= _SITUATIONS[situation][0])
    return apart


def _occasions(surroundings: Surroundings, rows: Ints) -> Ints:
    """(rows,) A code for the day; failing that for the burst, or the picture."""
    codes = scramble(rows)
    for kind, span in ((SEQUENCE, 2 * _BURST_STEPS), (TIME, DAY)):
        if line := surroundings.lines.get(kind):
            on = line.rank[rows] >= 0
            spans = (line.points[rows[on], 0] // span).astype(np.int64)
            codes[on] = scramble(line.group[rows[on]]) + spans.view(np.uint64)
    return codes
