"""The pictures on which a correction is likeliest to show, in a collection too large to wait for.

It only sets an order: the others that could change follow once the more urgent work is done.
"""

import numpy as np

from tagfield.arrays import Floats, Ints
from tagfield.memory.sheet import UNSETTLED, Sheet
from tagfield.models.field import Evidence
from tagfield.models.predictor import Predictor
from tagfield.progress import Progress
from tagfield.runtime.parallel import blocks, in_parallel
from tagfield.runtime.stopping import stop_if_asked

SHORTLIST_FROM = 8000
"""Pictures. With fewer, a keyword is updated on them all in a moment."""
EACH = 1000
"""The pictures that each reason brings: being probable, looking alike, and lying beside."""
_MOST_DECIDED = 8
_BLOCK = 8192


def newly_decided(sheet: Sheet, predictor: Predictor) -> Ints:
    """Some of the pictures whose decisions have changed since they were settled."""
    rows = predictor.evidence.rows
    rows = rows[rows < len(sheet.picture_stamps)]
    stamps = sheet.picture_stamps[rows]
    changed = rows[(stamps > UNSETTLED) & (stamps != predictor.picture_stamps(rows))]
    return changed[:: 1 + len(changed) // (_MOST_DECIDED + 1)]


def shortlist(
    sheet: Sheet, evidence: Evidence, keywords: Ints, decided: Ints, progress: Progress
) -> Ints:
    """Ascending rows: where `keywords` are most probable, and those near the `decided` pictures."""
    rows = evidence.rows
    probable = np.max([sheet.of(k, len(evidence.contents)) for k in keywords], axis=0)[rows]
    found = [_least(rows, -probable.astype(np.int32))]
    if len(decided):
        found += [_least(rows, each) for each in remoteness(evidence, decided, progress)]
    return np.unique(np.concatenate(found))


def remoteness(evidence: Evidence, decided: Ints, progress: Progress) -> tuple[Floats, Ints]:
    """Each (evidence.rows,): how far a picture is from the `decided`, in looks and in steps."""
    return _unlikeness(evidence, decided, progress), _steps_along(evidence, decided)


def _unlikeness(evidence: Evidence, decided: Ints, progress: Progress) -> Floats:
    def nearest(block: Ints) -> Floats:
        return np.asarray(evidence.space.distances(block, decided).sum(axis=0).min(axis=1))

    work = blocks(evidence.rows, _BLOCK)
    return np.concatenate(in_parallel(nearest, work, progress, "Updating suggestions"))


def _steps_along(evidence: Evidence, decided: Ints) -> Ints:
    """By time, place, folder or name."""
    far = len(evidence.contents)
    steps = np.full(far, far, np.int32)
    for line in evidence.voters.surroundings.lines.values():
        stop_if_asked()
        ranks, on_line = line.rank[decided], np.arange(len(line.order), dtype=np.int32)
        ranks = np.concatenate([[-far], np.sort(ranks[ranks >= 0]), [2 * far]])
        after = ranks.searchsorted(on_line)
        own = np.minimum(ranks[after] - on_line, on_line - ranks[after - 1])
        steps[line.order] = np.minimum(steps[line.order], own)
    return steps[evidence.rows]


def _least(rows: Ints, values: np.ndarray) -> Ints:
    return rows[np.argpartition(values, min(EACH, len(rows) - 1))[:EACH]]
