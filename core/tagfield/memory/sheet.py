"""Every picture's latest probabilities, at two bytes a cell."""

from dataclasses import dataclass, replace

import numpy as np

from tagfield.arrays import Bools, Floats, Ints

SCALE = 32767
UNSETTLED = 1
"""The stamp of a picture that has scores, and needs inference again."""


def cells_of(probability: Floats, flag: Bools, is_open: Bools) -> Ints:
    """Probability times `SCALE`, and then the flag as the last bit, so that cells sort by it.

    The level is at least 1 where a keyword is undecided, and 0 elsewhere.
    """
    levels = np.where(is_open, np.rint(probability * SCALE).clip(min=1), 0).astype(np.uint16)
    return levels << 1 | flag


def probabilities(cells: Ints) -> Floats:
    return (cells >> 1) / np.float32(SCALE)


def flags(cells: Ints) -> Bools:
    return (cells & 1).astype(bool)


@dataclass(frozen=True)
class Sheet:
    keywords: Ints
    inferred: Ints
    """(keywords, picture ids) Cells of the model's own probability, flagged where it is on."""
    shown: Ints
    """The same after `decide`, flagged where suggested."""
    keyword_stamps: Ints
    picture_stamps: Ints
    """0 for a picture that was never scored."""
    policy_stamp: int = 0

    @classmethod
    def blank(cls, keywords: Ints, pictures: int) -> "Sheet":
        inferred, shown = np.zeros((2, len(keywords), pictures), np.uint16)
        stamps = np.full(len(keywords), -1, np.int64), np.zeros(pictures, np.uint64)
        return cls(keywords, inferred, shown, *stamps)

    def row(self, keyword: int) -> int | None:
        at = int(self.keywords.searchsorted(keyword))
        return at if at < len(self.keywords) and self.keywords[at] == keyword else None

    def resized(self, keywords: Ints, pictures: int) -> "Sheet":
        if pictures == len(self.picture_stamps) and np.array_equal(keywords, self.keywords):
            return self
        sheet, kept = Sheet.blank(keywords, pictures), min(pictures, len(self.picture_stamps))
        for new, keyword in enumerate(keywords.tolist()):
            if (old := self.row(keyword)) is not None:
                sheet.inferred[new, :kept] = self.inferred[old, :kept]
                sheet.shown[new, :kept] = self.shown[old, :kept]
                sheet.keyword_stamps[new] = self.keyword_stamps[old]
        sheet.picture_stamps[:kept] = self.picture_stamps[:kept]
        removed = flags(self.inferred[~np.isin(self.keywords, keywords), :kept]).any(axis=0)
        sheet.picture_stamps[:kept][removed] = UNSETTLED
        return replace(sheet, policy_stamp=self.policy_stamp)
