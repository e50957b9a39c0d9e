"""Each keyword's SVM with the contextual kernel (Xiang 2010), on examples among the landmarks.

It gives the edges that depend on the picture. It also weighs each unknown picture for its own
keyword, and so carries a keyword that has confirmations alone.
"""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from tagfield.arrays import Floats, Ints
from tagfield.models.columns import in_columns
from tagfield.models.examples import Examples
from tagfield.models.field import Edges
from tagfield.models.fused.constants import EXAMPLES, LOOKALIKE_COST
from tagfield.models.fused.part import Batch, Training, located, unrelated_level
from tagfield.models.fused.site_terms import site_terms
from tagfield.models.graph import cooccurrence, neighbourhoods
from tagfield.models.kernels import Kernels, gaussian
from tagfield.models.site import Site, SiteProblem
from tagfield.row_sets import is_among
from tagfield.runtime.parallel import in_parallel

_NONE: Ints = np.empty(0, np.int64)


@dataclass(frozen=True)
class Margin:
    site: Site
    """Its support is positions among the landmarks."""
    examples: Ints
    """Their contents, ascending."""
    unseen: Floats
    """(examples, 1 + neighbours) Their terms from the fold that left them out."""
    floor: float = 0.0
    """Its score on a picture that has nothing to do with it."""


@dataclass(frozen=True)
class Margins:
    graph: dict[int, Ints]
    """Each keyword's neighbours."""
    rivals: dict[int, Ints]
    """The positions of the landmarks that look most like each keyword's pictures, and lack it."""
    trained: dict[int, Margin] = field(default_factory=dict)

    @classmethod
    def fit(cls, training: Training) -> Self:
        labels = training.evidence.labels
        graph = neighbourhoods(cooccurrence(labels), training.parameters["neighbour_share"])
        return cls(graph, _rivals(training))

    def inputs(self, training: Training, keyword: int) -> int:
        return self._examples(training, keyword)[1].stamp

    def retrained(self, training: Training, keywords: Sequence[int]) -> Self:
        def train(keyword: int) -> Margin | None:
            at, examples = self._examples(training, keyword)
            return _margin(training, keyword, at, examples) if len(at) else None

        fresh = in_parallel(train, keywords, training.progress, "Training keywords")
        kept = training.evidence.labels.decided.keys() - set(keywords)
        trained = {k: margin for k, margin in self.trained.items() if k in kept}
        return replace(self, trained=trained | {m.site.keyword: m for m in fresh if m})

    def presence(self, keywords: Ints) -> Floats:
        margins = map(self.trained.get, keywords.tolist())
        return np.array([bool(each and each.site.positives) for each in margins], np.float32)

    def signals(self, batch: Batch, keywords: Ints) -> dict[str, Floats]:
        return self.evaluate(batch, keywords)[0]

    def evaluate(self, batch: Batch, keywords: Ints) -> tuple[dict[str, Floats], Edges]:
        """The signals and the edges, which come of one product."""
        columns = [at for at, keyword in enumerate(keywords.tolist()) if keyword in self.trained]
        margins = [self.trained[keyword] for keyword in keywords[columns].tolist()]
        own, on = _terms(margins, batch.kernel, batch.contents if batch.unseen else None)
        own -= np.array([margin.floor for margin in margins], np.float32)
        neighbours = [margin.site.neighbours for margin in margins]
        sites = keywords[columns].repeat(list(map(len, neighbours)))
        edges = Edges(sites, np.concatenate([_NONE, *neighbours]), on, -on)
        return {"svm margin": in_columns(own, columns, len(keywords))}, edges

    def influences(self, batch: Batch, keyword: int) -> tuple[Ints, Floats]:
        """The rows of the examples behind the first picture's score, and how hard each pushes."""
        if (margin := self.trained.get(keyword)) is None or len(margin.site.support) == 0:
            return _NONE, np.empty(0, np.float32)
        likeness = batch.kernel[margin.site.support, 0]
        # The weights sum to zero, so a likeness that all examples share pushes neither way.
        pushes = margin.site.weights[:, 0] * (likeness - np.median(likeness)).clip(min=0)
        rows = batch.landmarks.pictures.rows_in(batch.evidence)[margin.site.support]
        return rows[rows >= 0], pushes[rows >= 0]

    def _examples(self, training: Training, keyword: int) -> tuple[Ints, Examples]:
        """Positives and rejections, the latest first; rivals; and negatives or their stand-ins."""
        labels, rows, taught = training.evidence.labels, training.rows, training.taught(keyword)
        decided, fixed = labels.decided[keyword], training.landmarks.fixed
        chosen: list[Ints] = [np.flatnonzero(taught > 0)[-EXAMPLES:]]
        if len(decided.rejected):
            chosen.append(np.flatnonzero(is_among(rows, decided.rejected))[-EXAMPLES:])
        if len(chosen[0]):
            is_free = (rows >= 0) & ~is_among(rows, decided.accepted)
            rivals = self.rivals.get(keyword, _NONE)
            negatives = np.flatnonzero(taught[:fixed] < 0)
            unknown = np.flatnonzero((is_free & (taught == 0))[:fixed])[::-1]
            chosen += [rivals[taught[rivals] < 0], np.append(negatives, unknown)[:EXAMPLES]]
        at = np.unique(np.concatenate(chosen))
        related = labels.relatives.get(keyword, frozenset())
        fitted = self.graph.get(keyword, _NONE).tolist()
        neighbours = np.array([k for k in fitted if k in labels.decided and k not in related], int)
        context = labels.taught(rows[at], neighbours)
        parts = (training.evidence.contents[rows[at]], taught[at], neighbours, context)
        stamp = 1 + zlib.crc32(b"".join(part.tobytes() for part in parts)) if len(at) else 0
        return at, Examples(rows[at], taught[at], neighbours, context, stamp, LOOKALIKE_COST)


def _terms(margins: list[Margin], kernel: Floats, unseen: Ints | None) -> tuple[Floats, Floats]:
    """`site_terms`. With the pictures' contents as `unseen`, an example's are from its fold."""
    (own, edges), start = site_terms([margin.site for margin in margins], kernel), 0
    if unseen is not None:
        for column, margin in enumerate(margins):
            at, is_example = located(margin.examples, unseen)
            span = slice(start, start := start + len(margin.site.neighbours))
            own[is_example, column] = margin.unseen[at, 0]
            edges[is_example, span] = margin.unseen[at, 1:]
    return own, edges


def _margin(training: Training, keyword: int, at: Ints, examples: Examples) -> Margin:
    evidence, landmarks, chosen = training.evidence, training.landmarks, training.parameters
    settings = Kernels(landmarks.metric), chosen["cost"], chosen["edge_penalty"]
    problem = SiteProblem(evidence.space, keyword, examples, *settings)
    site, folds = problem.site(), problem.out_of_fold()
    by_row = at[np.argsort(examples.rows)]
    site = site.renumbered(by_row[folds.rows.searchsorted(site.support)])
    order = np.argsort(contents := evidence.contents[folds.rows])
    margin = Margin(site, contents[order], folds.terms.T[order])
    sample = landmarks.sample
    scores = _terms([margin], landmarks.reference, landmarks.pictures.contents[sample])[0]
    others = scores[training.taught(keyword)[sample] <= 0, 0]
    return replace(margin, floor=unrelated_level(others)[0] if len(others) > 2 else -1.0)


def _rivals(training: Training) -> dict[int, Ints]:
    """With these, a margin is nearly what it would be with every negative."""
    keywords, landmarks = training.evidence.labels.keywords, training.landmarks
    taught, rows = training.taught(keywords)[: landmarks.labelled], training.rows
    contested = np.flatnonzero((taught > 0).any(axis=0) & ((taught < 0).sum(axis=0) > EXAMPLES))
    if len(contested) == 0:
        return {}
    taught, rows = taught[:, contested], rows[: landmarks.labelled]
    kernel = gaussian(training.evidence.space.distances_among(rows), landmarks.metric)
    shares = (taught > 0) / (taught > 0).sum(axis=0, dtype=np.float32)
    likeness = kernel @ (shares - np.float32(1 / len(rows)))
    nearest = np.argsort(np.where(taught < 0, -likeness, np.inf), axis=0)[: EXAMPLES // 2]
    return dict(zip(keywords[contested].tolist(), np.ascontiguousarray(nearest.T), strict=True))
