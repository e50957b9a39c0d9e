"""Choosing the pictures that a keyword's reach is fitted on, and scoring them alone."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from tagfield.arrays import Bools, Floats, Ints
from tagfield.models.field import Evidence
from tagfield.progress import Progress
from tagfield.runtime.parallel import blocks, in_parallel

Unseen = Callable[[Evidence, Ints, Ints], Floats]
"""(rows, keywords) Log-odds from the picture alone, had its own labels not been trained on."""

_MOST = 100
"""Of the confirmed pictures, of the others beside them, and of the rest."""
_BESIDE = np.arange(-20, 21)
_PASSED_OVER = 0.8
"""What a picture that was given other keywords counts, as a stand-in for one without this."""
_LEAST_OTHERS = 20
"""Untouched pictures stand in until the pictures without the keyword count this much."""


class Sample(NamedTuple):
    """Each (pictures,)."""

    rows: Ints
    answers: Bools
    weights: Floats
    """How many pictures each stands for."""
    untouched: Bools
    """Whether it only stands in for a "no", and nobody has looked at it."""


def keyword_sample(evidence: Evidence, keyword: int) -> Sample:
    labels, surroundings = evidence.labels, evidence.voters.surroundings
    pool, said = labels.pool, labels.pool_labels(keyword)
    unknown = said == 0
    unknown[labels.in_pool(labels.decided[keyword].accepted)] = False
    # A picture that was done before the keyword existed was not passed over for it.
    touched = (labels.has_label & ~labels.is_done)[pool]
    worth = np.where(unknown, _PASSED_OVER * touched, said != 0)
    others = worth[said <= 0].sum() - len(labels.in_pool(labels.decided[keyword].rejected))
    if (untouched := unknown & ~touched).any():
        worth[untouched] = max(_LEAST_OTHERS - max(others, 0), 0) / untouched.sum()
    # Most of what there is to learn lies beside the confirmed pictures, and few pictures do.
    confirmed, beside = pool[said > 0][:_MOST], np.zeros(len(pool), bool)
    for line in surroundings.lines.values():
        ranks = line.rank[confirmed]
        around = (ranks[ranks >= 0, None] + _BESIDE).clip(0, len(line.order) - 1)
        beside[labels.in_pool(line.order[around.ravel()])] = True
    if surroundings.mentions:
        beside[labels.in_pool(surroundings.mentions.of(keyword))] = True
    strata = said > 0, (said <= 0) & beside, (said <= 0) & ~beside
    members = [np.flatnonzero(stratum & (worth > 0)) for stratum in strata]
    at = np.concatenate([each[:_MOST] for each in members])
    weights = np.concatenate([worth[each[:_MOST]] * max(len(each) / _MOST, 1) for each in members])
    return Sample(pool[at], said[at] > 0, weights, untouched[at])


def scored_together(
    evidence: Evidence, samples: Mapping[int, Sample], unseen: Unseen, progress: Progress
) -> dict[int, Floats]:
    """By keyword, `unseen` on its sample. Samples overlap, and each picture is scored once."""
    keywords = np.array(sorted(samples), np.int64)
    rows = np.unique(np.concatenate([sample.rows for sample in samples.values()]))
    scores = {
        keyword: np.empty(len(sample.rows), np.float32) for keyword, sample in samples.items()
    }

    def score(block: Ints) -> None:
        for keyword, column in zip(
            keywords.tolist(), unseen(evidence, block, keywords).T, strict=True
        ):
            own = samples[keyword].rows
            inside = (own >= block[0]) & (own <= block[-1])
            scores[keyword][inside] = column[block.searchsorted(own[inside])]

    in_parallel(score, blocks(rows), progress, "Comparing pictures with their neighbours")
    return scores
