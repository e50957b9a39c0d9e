"""Pictures with known keywords and a fixed split, for benchmarks."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from tagfield.arrays import Bools, Ints


@dataclass(frozen=True, eq=False)
class LabelledCollection:
    """A folder of pictures and the keywords that people gave them."""

    root: Path
    pictures: tuple[str, ...]
    """Paths relative to `root`, with `/`."""
    keywords: tuple[str, ...]
    labels: Bools
    """Shape (pictures, keywords)."""
    is_test: Bools
    """Shape (pictures,)."""

    @classmethod
    def from_keywords(
        cls,
        root: Path,
        keywords_by_picture: Mapping[str, Collection[str]],
        keywords: Sequence[str],
        is_test: Bools,
    ) -> Self:
        """The collection in which each picture has those of `keywords` that are listed for it."""
        labels = np.array(
            [[keyword in own for keyword in keywords] for own in keywords_by_picture.values()]
        )
        return cls(root, tuple(keywords_by_picture), tuple(keywords), labels, is_test)

    def in_both_splits(self) -> Ints:
        """The columns of the keywords that occur on both training and test pictures."""
        in_training = self.labels[~self.is_test].any(axis=0)
        in_test = self.labels[self.is_test].any(axis=0)
        return np.flatnonzero(in_training & in_test)

    def most_frequent(self, count: int) -> Ints:
        """The columns, in rising order, of the `count` keywords on the most pictures in all."""
        by_frequency = np.argsort(-self.labels.sum(axis=0), kind="stable")
        return np.sort(by_frequency[:count])
