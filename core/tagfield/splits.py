"""The three parts of a data set, and the ways in which they are spelt."""

import re
from enum import StrEnum

from tagfield.errors import TagfieldError
from tagfield.names import fold


class Split(StrEnum):
    TRAIN = "train"
    VALIDATION = "validation"
    TEST = "test"


_SPELLINGS = {
    **dict.fromkeys(("train", "training", "trainval"), Split.TRAIN),
    **dict.fromkeys(("validation", "validate", "valid", "val", "dev"), Split.VALIDATION),
    **dict.fromkeys(("test", "testing", "eval", "evaluation"), Split.TEST),
}


def split_named(text: str) -> Split | None:
    """`Val`, `valid` and `val2017` are all the validation split."""
    return _SPELLINGS.get(re.sub(r"[-_ ]?(set|\d+)$", "", fold(text).strip()))


def required_split(text: str) -> Split:
    if split := split_named(text):
        return split
    raise TagfieldError(f"There is no split “{text}”. Choose from {', '.join(Split)}.")


def split_of_folder(path: str) -> Split | None:
    """That of the outermost folder which is named for one: `test/train/1.jpg` shows a train."""
    return next(filter(None, map(split_named, path.split("/")[:-1])), None)


def split_of_annotations(path: str) -> Split | None:
    """By its folder, or by a word of its name, as in `instances_val2017.json`."""
    words = re.split(r"[-_. ]", path.rpartition("/")[2])
    return split_of_folder(path) or next(filter(None, map(split_named, words)), None)
