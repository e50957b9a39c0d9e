"""The weights that join the signals.

A signal's coefficient is the exponential of a weighted sum of the keyword's traits, so evidence for
never counts against, and one table serves a keyword with two examples and one with two thousand.
"""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np

from tagfield.arrays import Floats, Ints
from tagfield.models.fused.constants import UNFITTED_WEIGHT
from tagfield.models.fused.signals import OFFSET, Signals, part_of

DEFAULTS = Path(__file__).with_name("default_weights.json")
"""Written by `benchmarks.prior`, and by nothing else."""


@dataclass(frozen=True)
class SignalWeights:
    table: dict[str, dict[str, float]]
    """By signal and trait. The offset is their plain sum."""
    typical: dict[str, float]
    """Each signal's mean on a picture that has the keyword."""
    gains: dict[int, dict[str, float]] = field(default_factory=dict)
    """By keyword, a factor on each part, and a shift of the offset."""

    def row(self, signal: str) -> dict[str, float]:
        return self.table.get(signal, {} if signal == OFFSET else {"always": UNFITTED_WEIGHT})

    def coefficients(
        self, signals: Collection[str], traits: Mapping[str, Floats], keywords: Ints
    ) -> dict[str, Floats]:
        """What each signal, and the offset, is multiplied by: (keywords,)."""
        own = [self.gains.get(keyword, {}) for keyword in keywords.tolist()]
        shown = {part_of(signal) for signal in signals}
        gains = {part: np.array([each.get(part, 1.0) for each in own]) for part in shown}

        def total(signal: str) -> Floats:
            row = self.row(signal)
            return sum((row[t] * traits[t] for t in row if t in traits), np.zeros(len(own)))

        coefficients = {name: np.exp(total(name)) * gains[part_of(name)] for name in signals}
        coefficients[OFFSET] = total(OFFSET) + [each.get(OFFSET, 0) for each in own]
        return {name: values.astype(np.float32) for name, values in coefficients.items()}

    def explained(
        self, signals: Signals, coefficients: Mapping[str, Floats], commonness: Floats
    ) -> dict[str, Floats]:
        """The site's parts (pictures, keywords), of which "prior" is the keyword's `commonness`.

        A picture in which a part finds nothing is less likely than usual to have the keyword. So
        the rest of the offset goes to the parts, by how much each says on a picture that has it.
        """
        strength: dict[str, Floats] = {}
        for name, source in signals.sources.items():
            presence = signals.presence.get(part_of(name), signals.presence[source])
            says = presence * coefficients[name] * max(self.typical.get(name, 1), 0)
            strength[part_of(name)] = strength.get(part_of(name), 0) + says
        total = sum(strength.values(), np.zeros_like(commonness))
        rest = np.where(total > 0, coefficients[OFFSET] - commonness, 0)
        each = rest / np.where(total > 0, total, 1)
        parts = signals.site_parts(coefficients)
        parts = {name: values + each * strength[name] for name, values in parts.items()}
        return parts | {"prior": np.zeros_like(parts["svm"]) + coefficients[OFFSET] - rest}


@cache
def default_weights() -> SignalWeights:
    return SignalWeights(**json.loads(DEFAULTS.read_text(encoding="utf-8")))
