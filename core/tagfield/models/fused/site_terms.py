"""The terms of many SVM sites at once. As separate products, they spend their time on copies."""

from collections.abc import Sequence

import numpy as np

from tagfield.arrays import Floats, Ints
from tagfield.models.site import Site
from tagfield.runtime.compiled import compiled


def site_terms(sites: Sequence[Site], kernel: Floats) -> tuple[Floats, Floats]:
    """The sites' terms (pictures, sites) and the edges' (pictures, edges): Xiang 2010, eq. 26.

    `kernel` is (landmarks, pictures), and a site's support is positions among the landmarks.
    """
    shapes = np.array([site.weights.shape for site in sites], np.int64).reshape(-1, 2)
    support = np.concatenate([np.empty(0, np.int64), *(site.support for site in sites)])
    weights = np.concatenate([[], *(site.weights.ravel() for site in sites)], dtype=np.float32)
    own, edges = _products(np.ascontiguousarray(kernel, np.float32), shapes, support, weights)
    return own + np.array([site.bias for site in sites], np.float32), edges


@compiled(fastmath=True)
def _products(
    kernel: Floats, shapes: Ints, support: Ints, weights: Floats
) -> tuple[Floats, Floats]:
    pictures, edge_count, widest = kernel.shape[1], 0, 0
    for _, width in shapes:
        edge_count, widest = edge_count + width - 1, max(widest, width)
    own = np.empty((pictures, len(shapes)), np.float32)
    edges = np.empty((pictures, edge_count), np.float32)
    terms, first_edge = np.empty((widest, pictures), np.float32), 0
    for site, (size, width) in enumerate(shapes):
        terms[:width].fill(0)
        _add_terms(
            terms[:width], kernel, support[:size], weights[: size * width].reshape(size, width)
        )
        for picture in range(pictures):
            own[picture, site], theirs = terms[0, picture], edges[picture, first_edge:]
            for edge in range(width - 1):
                theirs[edge] = terms[1 + edge, picture]
        support, weights, first_edge = (
            support[size:],
            weights[size * width :],
            first_edge + width - 1,
        )
    return own, edges


@compiled(fastmath=True)
def _add_terms(terms: Floats, kernel: Floats, support: Ints, weights: Floats) -> None:
    """Six examples at a time share each load and store of a term."""
    whole = len(support) // 6 * 6
    for at in range(0, whole, 6):
        a, b, c = kernel[support[at]], kernel[support[at + 1]], kernel[support[at + 2]]
        d, e, f = kernel[support[at + 3]], kernel[support[at + 4]], kernel[support[at + 5]]
        for column in range(len(terms)):
            term = terms[column]
            u, v, w = weights[at, column], weights[at + 1, column], weights[at + 2, column]
            x, y, z = weights[at + 3, column], weights[at + 4, column], weights[at + 5, column]
            for p in range(len(term)):
                term[p] += u * a[p] + v * b[p] + w * c[p] + x * d[p] + y * e[p] + z * f[p]
    for at in range(whole, len(support)):
        for column in range(len(terms)):
            term, a, u = terms[column], kernel[support[at]], weights[at, column]
            for p in range(len(term)):
                term[p] += u * a[p]
