"""How well a picture matches a keyword's text, and how far that match is to be believed."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
import scipy

from tagfield.arrays import Floats, Ints
from tagfield.models.field import Evidence
from tagfield.models.fused import constants
from tagfield.models.fused.constants import EXAMPLES, TEXT_MEAN, TEXT_SPREAD
from tagfield.models.fused.memo import PictureMemo
from tagfield.models.fused.part import Batch, Training


@dataclass(frozen=True)
class Spread:
    """How the collection's vectors vary, by which any text's match can be standardised."""

    mean: Floats
    covariance: Floats
    pictures: int

    @classmethod
    def of(cls, vectors: Floats) -> Self:
        count = max(len(vectors), 1)
        centred = vectors - (mean := vectors.sum(axis=0) / count)
        return cls(mean, centred.T @ centred / count, len(vectors))

    def levels(self, texts: Floats) -> Floats:
        """(2, texts) The middle and the spread of each one's match over the collection.

        Both are held down, or a keyword that is on a third of the pictures would stand out on none.
        """
        kept, keys = self._kept, [text[:8].tobytes() for text in texts]
        if new := [at for at, key in enumerate(keys) if key not in kept]:
            own = self.pictures / (self.pictures + constants.FEW_PICTURES)
            variance = (texts[new] @ self.covariance * texts[new]).sum(axis=1).clip(min=0)
            middle = own * texts[new] @ self.mean + (1 - own) * TEXT_MEAN
            spread = np.sqrt(own * variance + (1 - own) * TEXT_SPREAD**2)
            levels = np.minimum(np.stack([middle, spread], axis=1), constants.HIGHEST_TEXT_LEVEL)
            kept.update(zip((keys[at] for at in new), levels, strict=True))
        return np.array([kept[key] for key in keys], np.float32).reshape(-1, 2).T

    def nearby(self, batch: Batch, own: Floats) -> Floats:
        """(rows, size) The mean of each picture's nearest landmarks, other than itself."""
        pictures, count = batch.landmarks.pictures, constants.TEXT_NEIGHBOURS
        if self.pictures <= count:
            return own

        def nearest(new: Ints) -> Ints:
            is_itself = batch.contents[new, None] == pictures.contents[: self.pictures]
            remoteness = np.where(is_itself, 0, batch.remoteness[new])
            return np.argpartition(remoteness, count, axis=1)[:, :count].copy()

        mean: Floats = pictures.batches[0][self._memo.rows(batch.contents, nearest)].mean(axis=1)
        return mean

    @cached_property
    def _memo(self) -> PictureMemo:
        return PictureMemo()

    @cached_property
    def _kept(self) -> dict[bytes, Floats]:
        return {}


@dataclass(frozen=True)
class TextMatch:
    spread: Spread
    trust: dict[int, float] = field(default_factory=dict)
    """For each keyword with a decision, the chance that its text means what the person means."""

    @classmethod
    def fit(cls, training: Training) -> Self | None:
        if training.evidence.texts is None:
            return None
        return cls(Spread.of(training.landmarks.pictures.vectors))

    def inputs(self, training: Training, keyword: int) -> int:
        decided = any(map(len, training.evidence.labels.examples(keyword)))
        return training.evidence.text_stamp(keyword) if decided else 0

    def retrained(self, training: Training, keywords: Sequence[int]) -> Self:
        evidence = training.evidence
        kept = evidence.labels.decided.keys() - set(keywords)
        trust = {k: chance for k, chance in self.trust.items() if k in kept}
        judged = [k for k in keywords if self.inputs(training, k)]
        return replace(self, trust=trust | {k: self._trust(training, k) for k in judged})

    def presence(self, keywords: Ints) -> Floats:
        trust = [self.trust.get(keyword, constants.KNOWN_WORDS) for keyword in keywords.tolist()]
        return np.array(trust, np.float32)

    def signals(self, batch: Batch, keywords: Ints) -> dict[str, Floats]:
        """Standardising finds a keyword's best pictures; the raw cosine tells if there are any.

        The match of the nearest pictures, labelled or not, evens out the luck of one.
        """
        if batch.evidence.texts is None:
            return {}
        texts = np.array([batch.evidence.texts[k] for k in keywords.tolist()], np.float32)
        own = _vectors(batch.evidence, batch.rows)
        middle, spread = self.spread.levels(texts)
        cosines = own @ texts.T
        return {
            "text match": (cosines - middle) / spread,
            "text raw": (cosines - TEXT_MEAN) / TEXT_SPREAD,
            "text nearby": (self.spread.nearby(batch, own) @ texts.T - middle) / spread,
        }

    def _trust(self, training: Training, keyword: int) -> float:
        """A private word's pictures match it no better than any others."""
        evidence = training.evidence
        assert evidence.texts is not None
        text = evidence.texts[keyword]
        middle, spread = self.spread.levels(text[None])
        right, wrong = (
            (_vectors(evidence, rows[:EXAMPLES]) @ text - middle) / spread
            for rows in evidence.labels.examples(keyword)
        )
        # The log of the ratio of two normal densities: a known word's, and the standard one.
        if_known = (right - constants.KNOWN_MEAN) / constants.KNOWN_SPREAD
        support = (right**2 - if_known**2) / 2 - np.log(constants.KNOWN_SPREAD)
        support = support.clip(-constants.MOST_SUPPORT, constants.MOST_SUPPORT).sum()
        doubt = np.log(constants.REJECTED_IF_KNOWN) * (wrong > constants.KNOWN_MEAN).sum()
        before = scipy.special.logit(constants.KNOWN_WORDS)
        return float(scipy.special.expit(before + support + doubt))


def _vectors(evidence: Evidence, rows: Ints) -> Floats:
    return evidence.space.block(evidence.space.names[0], rows)
