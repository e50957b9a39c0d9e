"""What is derived from the labels, carried from one correction to the next.

Arrays are never written to once they are in the evidence, and a correction replaces only those that
it changes. So a result still holds for as long as its inputs are the very same objects.
"""

import operator
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np

from tagfield.arrays import Bools, Ints

T = TypeVar("T")

Groups = Mapping[int, Sequence[Ints]]
"""By keyword, some sets of rows."""


class Carried:
    def __init__(self) -> None:
        self._results: dict[Hashable, tuple[tuple[object, ...], Any]] = {}

    def take_over(self, earlier: "Carried") -> None:
        """From here on the two go their own ways, so that a refit and a correction can run."""
        self._results = earlier._results | self._results

    def get(self, name: Hashable, inputs: tuple[object, ...], make: Callable[[], T]) -> T:
        last = self._results.get(name)
        if (
            last is None
            or len(last[0]) != len(inputs)
            or any(map(operator.is_not, last[0], inputs))
        ):
            last = self._results[name] = inputs, make()
        result: T = last[1]
        return result

    def revised(self, name: Hashable, revise: Callable[[T | None], T]) -> T:
        """For a result that is quicker to mend than to make. `revise` gets the last, if any."""
        result = revise(self._results[name][1] if name in self._results else None)
        self._results[name] = (), result
        return result

    def same(self, name: Hashable, value: T, equal: Callable[[T, T], bool] = operator.eq) -> T:
        """The last object of this name if it equals `value`, so that it can serve as an input."""

        def keep(last: T | None) -> T:
            return last if last is not None and equal(last, value) else value

        return self.revised(name, keep)

    def ranks(self, name: Hashable, flags: Bools, order: Ints, rank: Ints) -> Ints:
        """`flatnonzero(flags[order])`, where `rank` is each row's place in `order`, or -1."""

        def revise(last: tuple[Ints, Bools, Ints] | None) -> tuple[Ints, Bools, Ints]:
            if last is None or last[0] is not order or len(last[1]) != len(flags):
                return order, flags, np.flatnonzero(flags[order])
            if last[1] is flags or not len(moved := rank[last[1] != flags]):
                return last
            return order, flags, np.setxor1d(last[2], moved[moved >= 0], assume_unique=True)

        return self.revised(name, revise)[2]

    def sums(
        self, name: Hashable, groups: Groups, zeros: Ints, weights: Callable[[int], Ints]
    ) -> Ints:
        """(rows,) Over the sets that each row is in, where `weights` gives those of a keyword's."""

        def revise(last: tuple[Groups, Ints] | None) -> tuple[Groups, Ints]:
            before, sums = last if last and len(last[1]) == len(zeros) else ({}, zeros)
            sums = sums.copy()
            for keyword in changed_keywords(before, groups):
                for change, sets in ((np.subtract, before), (np.add, groups)):
                    if any(map(len, sets.get(keyword, ()))):
                        for rows, weight in zip(sets[keyword], weights(keyword), strict=True):
                            change.at(sums, rows, weight)
            return groups, sums

        return self.revised(name, revise)[1]


def changed_keywords(before: Groups, now: Groups) -> list[int]:
    return [k for k in before.keys() | now.keys() if before.get(k) is not now.get(k)]
