"""A model together with the decisions and rules that it runs under."""

import zlib
from dataclasses import dataclass, replace

import numpy as np

from tagfield.arrays import Floats, Ints
from tagfield.memory.stored import Stored
from tagfield.models.field import Evidence, Field, Inference, Potentials
from tagfield.models.labels import Labels
from tagfield.models.rules import Rules, apply_rules


@dataclass(frozen=True)
class Predictor:
    """A model, and the project as it stood at one moment."""

    field: Field
    evidence: Evidence
    rules: Rules
    fitting: int

    @property
    def keywords(self) -> Ints:
        return self.evidence.labels.keywords

    def potentials(self, rows: Ints, keywords: Ints | None = None) -> Potentials:
        sites = self.keywords if keywords is None else keywords
        learned = self.field.potentials(self.evidence, rows, sites)
        return apply_rules(learned, self.rules, self.evidence.labels, rows)

    def infer(self, rows: Ints) -> Inference:
        return self.field.infer(self.potentials(rows), self.evidence.labels.known(rows))

    def under(self, labels: Labels) -> "Predictor":
        """The same model, holding other decisions fixed."""
        return replace(self, evidence=replace(self.evidence, labels=labels))

    def keyword_stamps(self) -> Ints:
        """(keywords,) Changes with a keyword's potentials."""
        stamps = [self.field.stamp(k) ^ self.evidence.text_stamp(k) for k in self.keywords.tolist()]
        return np.array(stamps, np.int64)

    def picture_stamps(self) -> Ints:
        """(picture ids,) Changes with a picture's pixels or decisions, the rules, or a refit."""
        shared = np.uint64(self.fitting ^ zlib.crc32(repr(self.rules).encode()))
        return self.evidence.labels.picture_stamps ^ self.evidence.contents ^ shared

    def cutoffs(self, project: Stored) -> Floats | None:
        return self.field.cutoffs(self.keywords, project.settings.eagerness)
