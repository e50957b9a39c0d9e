"""The directed concept graph (Xiang 2010, section 3.3)."""

from dataclasses import dataclass

import numpy as np
import scipy

from tagfield.arrays import Ints, Sparse
from tagfield.models.labels import Labels

MAX_NEIGHBOURS = 24


@dataclass(frozen=True)
class Cooccurrence:
    """Counts over the trainable pictures that have a confirmed keyword."""

    keywords: Ints
    counts: Ints
    """(keywords,)"""
    pairs: Sparse
    """(keywords, keywords) Without the diagonal, and without ancestor and descendant."""
    pictures: int


def cooccurrence(labels: Labels) -> Cooccurrence:
    present = labels.present
    pairs = (present.T @ present).tocoo()
    first, second = labels.keywords[pairs.row], labels.keywords[pairs.col]
    span = int(labels.keywords.max(initial=0)) + 1
    related = [k * span + other for k, others in labels.relatives.items() for other in others]
    keep = (first != second) & ~np.isin(first * span + second, related)
    kept = (pairs.data[keep].astype(np.int64), (pairs.row[keep], pairs.col[keep]))
    return Cooccurrence(
        labels.keywords,
        present.sum(axis=0).astype(np.int64),
        scipy.sparse.csr_array(kept, shape=pairs.shape),
        int(np.count_nonzero(np.diff(present.indptr))),
    )


def neighbourhoods(together: Cooccurrence, threshold: float) -> dict[int, Ints]:
    """Eq. 8: each keyword i's neighbours, the j with P(j | i) at least `threshold`, by id."""
    pairs, found = together.pairs, {}
    for column, keyword in enumerate(together.keywords.tolist()):
        span = slice(pairs.indptr[column], pairs.indptr[column + 1])
        shares = pairs.data[span] / max(together.counts[column], 1)
        strongest = np.argsort(-shares, kind="stable")[:MAX_NEIGHBOURS]
        columns = pairs.indices[span][strongest[shares[strongest] >= threshold]]
        found[keyword] = np.sort(together.keywords[columns])
    return found
