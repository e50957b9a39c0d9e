"""How annotations and rankings are scored (Xiang 2010, section 6.3; Tian 2017).

Every array of labels or scores is (pictures, keywords). Where `known` is given, only the cells
that it marks are scored, since an unknown keyword is neither right nor wrong.
"""

from dataclasses import dataclass

import numpy as np

from tagfield.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class AnnotationQuality:
    """Precision and recall of each keyword (keywords,), and the papers' summaries of them."""

    precisions: Floats
    recalls: Floats
    length: float
    """The mean number of keywords given to a picture."""

    @property
    def f1s(self) -> Floats:
        return _ratio(2 * self.precisions * self.recalls, self.precisions + self.recalls)

    @property
    def precision(self) -> float:
        return _mean(self.precisions)

    @property
    def recall(self) -> float:
        return _mean(self.recalls)

    @property
    def f1(self) -> float:
        """The harmonic mean of mean precision and mean recall, which is not the mean of `f1s`."""
        total = self.precision + self.recall
        return 2 * self.precision * self.recall / total if total else 0.0

    @property
    def recalled(self) -> int:
        """N+: the number of keywords with a recall above zero."""
        return int(np.count_nonzero(self.recalls))


def annotation_quality(
    truth: Bools, annotated: Bools, known: Bools | None = None
) -> AnnotationQuality:
    """Score annotations. A keyword that is never given has a precision of zero."""
    if known is not None:
        truth, annotated = truth & known, annotated & known
    correct = (truth & annotated).sum(axis=0)
    return AnnotationQuality(
        precisions=_ratio(correct, annotated.sum(axis=0)),
        recalls=_ratio(correct, truth.sum(axis=0)),
        length=_mean(annotated.sum(axis=1)),
    )


def top_k(scores: Floats, k: int) -> Bools:
    """Annotate each picture with its `k` best keywords; of equal scores, the earlier wins."""
    annotated = np.zeros(scores.shape, bool)
    np.put_along_axis(annotated, np.argsort(-scores, axis=1, kind="stable")[:, :k], True, axis=1)
    return annotated


def average_precisions(truth: Bools, scores: Floats, known: Bools | None = None) -> Floats:
    """The average precision of each keyword's ranking (keywords,); NaN where it has no positive."""
    if known is None:
        known = np.ones(truth.shape, bool)
    columns = zip(truth.T, scores.T, known.T, strict=True)
    return np.array([_average_precision(true[seen], score[seen]) for true, score, seen in columns])


def mean_average_precision(truth: Bools, scores: Floats) -> float:
    """mAP over the keywords that have a positive."""
    precisions = average_precisions(truth, scores)
    return _mean(precisions[~np.isnan(precisions)])


def retrieved(scores: Floats, thresholds: Floats) -> Ints:
    """(thresholds,) How many of `scores` reach each."""
    return len(scores) - np.sort(scores).searchsorted(thresholds)


def _average_precision(truth: Bools, scores: Floats) -> float:
    """scikit-learn's is much slower, and refuses a certainty's infinite score."""
    if not truth.any():
        return np.nan
    positives = scores[truth]
    return float(np.mean(retrieved(positives, positives) / retrieved(scores, positives)))


def _ratio(above: Floats | Ints, below: Floats | Ints) -> Floats:
    return np.divide(above, below, out=np.zeros(above.shape), where=below > 0)


def _mean(values: Floats | Ints) -> float:
    return float(values.mean()) if values.size else 0.0
