"""How well a picture matches a keyword's text, and how far that match is to be believed."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import scipy

from tagfield.arrays import Floats, Ints
from tagfield.models.field import Evidence
from tagfield.models.labels import scramble

_SAMPLE = 2000
_LEAST_PICTURES = 8
"""A collection as small as this leans half on the usual mean."""
_USUAL_MEAN, _USUAL_SPREAD = 0.005, 0.015
"""Of SigLIP 2's cosine between a text and unrelated pictures."""
_HIGHEST_MEAN, _WIDEST_SPREAD = 0.022, 0.02
_MATCH = 0.04
"""The cosine at which a match begins."""

KNOWN_WORDS = 0.9
"""The chance, before any example, that the text tower knows what a person means by a word."""
_KNOWN_MEAN, _KNOWN_SPREAD = 2.5, 1.6
"""Of the standardised match on a known word's own pictures."""
_REJECTED_IF_KNOWN = 0.8
"""How much less likely it is that a strong match gets rejected, if the word is known."""
_JUDGED = 40


@dataclass(frozen=True)
class TextMatch:
    sample: Floats
    """(pictures, size) Some of the collection, against which any keyword can be standardised."""

    @classmethod
    def fit(cls, evidence: Evidence) -> Self:
        rows = evidence.rows[np.argsort(scramble(evidence.rows))[:_SAMPLE]]
        return cls(_embeddings(evidence, rows))

    def signals(self, evidence: Evidence, rows: Ints, keywords: Ints) -> dict[str, Floats]:
        """Each (rows, keywords).

        Standardising finds a keyword's best pictures; the raw cosine tells whether there are any.
        """
        assert evidence.texts is not None
        texts = np.array([evidence.texts[k] for k in keywords.tolist()], np.float32)
        cosines = _embeddings(evidence, rows) @ texts.T
        mean, spread = np.array([self._moments(text) for text in texts], np.float32).T
        return {
            "text standardised": (cosines - mean) / spread,
            "text raw": (cosines - _MATCH) / _USUAL_SPREAD,
        }

    def trust(self, evidence: Evidence, keyword: int) -> float:
        """The chance that the text means what the person means, given their decisions.

        A private word's pictures match it no better than any others.
        """
        labels, site = evidence.labels, np.array([keyword])
        confirmed = labels.pool[labels.pool_labels(keyword) > 0][:_JUDGED]
        rejected = labels.pool[np.sort(labels.in_pool(labels.decided[keyword].rejected))][:_JUDGED]
        right = self.signals(evidence, confirmed, site)["text standardised"]
        wrong = self.signals(evidence, rejected, site)["text standardised"]
        # The log of the ratio of two normal densities: a known word's, and the standard one.
        if_known = (right - _KNOWN_MEAN) / _KNOWN_SPREAD
        support = (right**2 - if_known**2) / 2 - np.log(_KNOWN_SPREAD)
        doubt = np.log(_REJECTED_IF_KNOWN) * (wrong > _KNOWN_MEAN).sum()
        return float(
            scipy.special.expit(
                scipy.special.logit(KNOWN_WORDS) + support.clip(-2, 2).sum() + doubt
            )
        )

    def _moments(self, text: Floats) -> tuple[float, float]:
        """The middle and the spread of a text's match over the collection.

        Both are held down, or a keyword that is on a third of the pictures would stand out on none.
        """
        if (key := text[:8].tobytes()) not in self._known:
            cosines = np.append(self.sample @ text, _USUAL_MEAN)
            share = len(self.sample) / (len(self.sample) + _LEAST_PICTURES)
            mean = min(share * np.median(cosines) + (1 - share) * _USUAL_MEAN, _HIGHEST_MEAN)
            spread = min(share * cosines.std() + (1 - share) * _USUAL_SPREAD, _WIDEST_SPREAD)
            self._known[key] = mean, spread
        return self._known[key]

    @cached_property
    def _known(self) -> dict[bytes, tuple[float, float]]:
        return {}


def _embeddings(evidence: Evidence, rows: Ints) -> Floats:
    return evidence.space.block(evidence.space.names[0], rows)
