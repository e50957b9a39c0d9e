"""Pairs of a picture and a keyword with known answers, as inference meets them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from tagfield.arrays import Bools, Floats, Ints
from tagfield.models.calibration import sample_pairs
from tagfield.models.fused.constants import DECIDED_SHARE
from tagfield.models.fused.signals import Signals, part_of
from tagfield.models.icm import icm
from tagfield.models.labels import Labels


@dataclass(frozen=True)
class UnseenPairs:
    """Each array is (pairs,)."""

    signals: dict[str, Floats]
    columns: Ints
    """Of their keywords."""
    answers: Bools
    counts: Floats
    """How many pairs each stands for."""

    @classmethod
    def joined(cls, many: Sequence[Self]) -> Self:
        names = dict.fromkeys(name for each in many for name in each.signals)
        nothing = [np.zeros(len(each.answers), np.float32) for each in many]
        signals = {
            name: np.concatenate(
                [each.signals.get(name, none) for each, none in zip(many, nothing, strict=True)]
            )
            for name in names
        }
        rest = zip(*((each.columns, each.answers, each.counts) for each in many), strict=True)
        return cls(signals, *map(np.concatenate, rest))

    def at(self, chosen: Bools | Ints) -> Self:
        signals = {name: values[chosen] for name, values in self.signals.items()}
        return type(self)(signals, self.columns[chosen], self.answers[chosen], self.counts[chosen])

    def typical(self) -> dict[str, float]:
        """Each site signal's mean on the true pairs of which it says anything."""
        sites = (name for name in sorted(self.signals) if part_of(name) != "edge")
        said = {name: self.signals[name][self.answers] for name in sites}
        return {name: float(each[each != 0].mean()) for name, each in said.items() if each.any()}


def pairs_on(
    signals: Signals, coefficients: Mapping[str, Floats], answers: Labels, rows: Ints
) -> UnseenPairs:
    """A sample of a block's pairs, once with nothing decided on a picture and once with some.

    The neighbours that are not decided are guessed, as they will be (Tian 2017, eq. 12).
    """

    def settled(known: Ints) -> tuple[Bools, Floats]:
        return icm(signals.potentials(coefficients, known != 0), known)

    def recorded(known: Ints, on: Bools, share: float) -> UnseenPairs:
        values = {**signals.sites, **signals.edge_sums(on, known != 0)}
        sampled = {name: signal[cells] for name, signal in values.items()}
        return UnseenPairs(sampled, cells[1], truth, share * counts)

    taught, seed = answers.taught(rows), int(rows[0])
    nothing = np.zeros_like(taught)
    on, score = settled(nothing)
    cells, truth, counts = sample_pairs(answers, rows, score, seed)
    # Half the pictures get a first correction; on the others, all else is known, as for a suspect.
    finished = np.arange(len(rows))[:, None] % 2 == 1
    some = np.where(finished, taught, _first_corrections(taught, score, seed))
    later = recorded(some, settled(some)[0], DECIDED_SHARE).at((finished | (some == 0))[cells])
    return UnseenPairs.joined([recorded(nothing, on, 1), later])


def _first_corrections(taught: Ints, score: Floats, seed: int) -> Ints:
    """One true keyword confirmed, and the likeliest keyword rejected if it is wrong."""
    known, pictures = np.zeros_like(taught), np.arange(len(taught))
    chosen = (np.random.default_rng(seed).random(taught.shape) * (taught > 0)).argmax(axis=1)
    known[pictures, chosen] = taught[pictures, chosen].clip(min=0)
    best = score.argmax(axis=1)
    known[pictures, best] += taught[pictures, best].clip(max=0)
    return known
