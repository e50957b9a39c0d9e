"""The pictures on which a correction is likeliest to show, in a collection too large to wait for.

It only sets an order: the others follow once the more urgent work is done.
"""

import numpy as np

from tagfield.arrays import Ints
from tagfield.memory.sheet import UNSETTLED, Sheet
from tagfield.models.field import Evidence
from tagfield.models.predictor import Predictor
from tagfield.runtime.parallel import blocks, in_parallel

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


def shortlist(sheet: Sheet, evidence: Evidence, keywords: Ints, decided: Ints) -> Ints:
    """Ascending rows: where `keywords` are most probable, and those near the `decided` pictures."""
    rows = evidence.rows
    probable = np.max([sheet.of(k, len(evidence.contents)) for k in keywords], axis=0)[rows]
    found = [_least(rows, -probable.astype(np.int32))]
    if len(decided):
        found += [_lookalikes(evidence, decided), *_beside(evidence, decided)]
    return np.intersect1d(np.concatenate(found), rows)


def _lookalikes(evidence: Evidence, decided: Ints) -> Ints:
    def nearest(block: Ints) -> np.ndarray:
        return np.asarray(evidence.space.distances(block, decided).sum(axis=0).min(axis=1))

    distances = np.concatenate(in_parallel(nearest, blocks(evidence.rows, _BLOCK)))
    return _least(evidence.rows, distances)


def _beside(evidence: Evidence, decided: Ints) -> list[Ints]:
    lines, found = evidence.voters.surroundings.lines.values(), []
    for line in lines:
        ranks, steps = line.rank[decided], EACH // (2 * len(decided) * len(lines))
        around = ranks[ranks >= 0, None] + np.arange(-steps, steps + 1)
        found.append(line.order[around.clip(0, len(line.order) - 1).ravel()])
    return found


def _least(rows: Ints, values: np.ndarray) -> Ints:
    return rows[np.argpartition(values, min(EACH, len(rows) - 1))[:EACH]]
