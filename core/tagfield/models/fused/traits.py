"""What a keyword's decisions say about it as a whole. The weights of its signals follow from it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from tagfield.arrays import Floats
from tagfield.models.fused.constants import FEW_PICTURES, USUAL_PICTURES
from tagfield.models.labels import Labels


@dataclass(frozen=True)
class LabelCounts:
    """Of trainable pictures, as of the keyword's last training."""

    positives: int = 0
    negatives: int = 0
    done: int = 0
    done_positives: int = 0
    pictures: int = USUAL_PICTURES
    tagged: float = 0.0
    """The confirmed keywords of any kind to a picture, up to 1. A partial import has many."""

    @classmethod
    def of(cls, labels: Labels, keywords: Sequence[int]) -> dict[int, Self]:
        pictures = int(np.count_nonzero(labels.trainable))
        tagged = min(labels.confirmations / max(pictures, 1), 1)
        counts = {}
        for keyword in keywords:
            covers = labels.covers[:, labels.column(keyword)]
            confirmed, rejected = (covers[labels.scope[r]] for r in labels.examples(keyword))
            done, done_positives = labels.done_for(keyword), int(confirmed.sum())
            negatives = done - done_positives + int((~rejected).sum())
            counts[keyword] = cls(len(confirmed), negatives, done, done_positives, pictures, tagged)
        return counts


def traits(
    counts: Sequence[LabelCounts], presence: Mapping[str, Floats], less: int = 0
) -> dict[str, Floats]:
    """Each (keywords,), given each part's `presence`, and `less` positives on done pictures."""
    positives, negatives, done, done_positives, pictures, tagged = _columns(counts)
    positives, done_positives = (positives - less).clip(0), (done_positives - less).clip(0)
    # However few are done, the pictures already confirmed set a least share.
    least = (positives + 1) / (pictures + FEW_PICTURES)
    share = np.maximum((done_positives + 1) / (done + USUAL_PICTURES), least)
    scarce, untaught = 1 / np.sqrt(1 + positives), 1.0 * (positives == 0)
    unsure = np.sqrt(FEW_PICTURES / (FEW_PICTURES + negatives))
    text = presence.get("text", np.zeros(len(counts)))
    return {
        "always": np.ones(len(counts)),
        "scarce": scarce,
        "untaught": untaught,
        "unsure": unsure,
        "frequency": np.log(USUAL_PICTURES * share),
        "partial": unsure * tagged * (done == 0),
        "unsure scarce": unsure * scarce,
        "text scarce": text * scarce,
        "text untaught": text * untaught,
    } | dict(presence)


def commonness(counts: Sequence[LabelCounts]) -> Floats:
    """(keywords,) The log-odds of each one's share of the done pictures, or of all if none is."""
    positives, _, done, done_positives, pictures, _ = _columns(counts)
    guess = np.maximum((positives + 1) / (pictures + FEW_PICTURES), 1 / USUAL_PICTURES)
    share = (done_positives + guess) / (done + 1)
    return np.log(share / (1 - share)).astype(np.float32)


def _columns(counts: Sequence[LabelCounts]) -> Floats:
    return np.array([tuple(vars(each).values()) for each in counts], float).reshape(-1, 6).T
