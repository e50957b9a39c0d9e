"""How often the most probable child of a "one of" keyword is the right one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tagfield.arrays import Ints
from tagfield.learning.out_of_fold import OutOfFoldScores
from tagfield.names import natural
from tagfield.store.vocabulary import Vocabulary


@dataclass(frozen=True, eq=False)
class Confusion:
    """Over the pictures on which exactly one child is confirmed."""

    names: Sequence[str]
    """Of the children that are confirmed or guessed on any."""
    pictures: Ints
    truth: Ints
    guess: Ints
    """Both are (pictures,) positions in `names`."""

    @property
    def right(self) -> int:
        return int((self.truth == self.guess).sum())

    @property
    def accuracy(self) -> float:
        return self.right / len(self.pictures)

    @cached_property
    def cells(self) -> Counter[tuple[int, int]]:
        """The number of pictures by truth and guess."""
        return Counter(zip(self.truth.tolist(), self.guess.tolist(), strict=True))

    def matrix(self) -> list[list[int]]:
        """A row for each truth, and a column for each guess."""
        places = range(len(self.names))
        return [[self.cells[truth, guess] for guess in places] for truth in places]

    def behind(self, truth: int, guess: int) -> list[int]:
        pictures: list[int] = self.pictures[(self.truth == truth) & (self.guess == guess)].tolist()
        return pictures

    def in_words(self) -> str:
        text = (
            f"The most probable one is right on {self.right:,} of {len(self.pictures):,} pictures."
        )
        for (truth, guess), count in self.cells.most_common():
            if truth != guess:
                mistake = f"“{self.names[truth]}” is taken for “{self.names[guess]}”"
                return f"{text} Most often, {mistake} ({count:,})."
        return text


def confusions(vocabulary: Vocabulary, scores: OutOfFoldScores) -> dict[int, Confusion]:
    """By the keyword of each group that has a picture to judge."""
    columns = {k: at for at, k in enumerate(scores.keywords.tolist()) if k in vocabulary}
    found = {}
    for group in (keyword for keyword in columns if vocabulary[keyword].one_of):
        children = [child for child in vocabulary.children(group) if child in columns]
        children.sort(key=lambda child: natural(vocabulary[child].name))
        at = np.array([columns[child] for child in children])
        confirmed = scores.labels[:, at] > 0
        if len(rows := np.flatnonzero(confirmed.sum(axis=1) == 1)):
            both = (
                confirmed[rows].argmax(axis=1),
                scores.probability[np.ix_(rows, at)].argmax(axis=1),
            )
            seen = np.union1d(*both)
            names = [vocabulary[children[each]].name for each in seen]
            found[group] = Confusion(names, scores.pictures[rows], *seen.searchsorted(both))
    return found
