"""The ways in which a keyword can carry from one picture to another, and their constants.

All were chosen on the earlier half of the photo archive, Corel5k's training pictures and made-up
collections. The weights and beliefs are only where a project starts from.
"""

from typing import NamedTuple

import numpy as np

from tagfield.models.surroundings import FOLDER, LINES, PLACE, SEQUENCE, TIME
from tagfield.times import DAY, HOUR

MENTION = "mention"
KINDS = (*LINES, MENTION)


class Channel(NamedTuple):
    kind: str
    reach: float
    """The gap at which an edge has half its strength: seconds, kilometres or steps in a name."""
    weight: float
    alike: bool = False
    """Whether the edge is stronger between pictures that look alike."""


CHANNELS: tuple[Channel, ...] = (
    Channel(TIME, HOUR / 2, 0.15),
    Channel(TIME, 12 * HOUR, 0.35),
    Channel(TIME, 4 * DAY, 0.45),
    Channel(TIME, 60 * DAY, 0.05),
    Channel(PLACE, 0.1, 0.3),
    Channel(PLACE, 3, 0.4),
    Channel(PLACE, 100, 0.1),
    Channel(FOLDER, np.inf, 0.4),
    Channel(SEQUENCE, 3, 0.2),
    Channel(SEQUENCE, 20, 0.1),
    Channel(SEQUENCE, 6, 0.05, alike=True),
    Channel(SEQUENCE, 60, 0.1, alike=True),
    Channel(MENTION, 0, 5),  # In the title or the caption.
    Channel(MENTION, 0, 5),  # In the name of the file or of a folder above it.
)
KIND_OF = np.array([KINDS.index(channel.kind) for channel in CHANNELS])
"""(channels,) Index into `KINDS`."""
IS_MENTION = KINDS.index(MENTION) == KIND_OF

BELIEFS = {TIME: 0.85, PLACE: 0.85, FOLDER: 0.6, SEQUENCE: 0.5, MENTION: 0.95}
"""The chance that a kind says anything about keywords, before any decision."""
MOST_WEIGHT = 1.4
"""Of all edge channels together, before any decision: the kinds mostly say the same."""

NEIGHBOURS = {TIME: 6, PLACE: 6, FOLDER: 12, SEQUENCE: 20}
"""On each side. It bounds the cost of a picture, and what 200 pictures tagged at once can say."""
SCREENING = {TIME: 0.7, PLACE: 1.0, FOLDER: 1.0, SEQUENCE: 1.0}
"""What is left of an edge for each decided picture that lies between its ends."""
FARTHEST = 5
"""Times a kind's longest reach, beyond which there is no edge."""
LIKENESS, ALIKE = 7.0, 0.7
"""How steeply an edge between lookalikes falls with their distance, and where it is as strong as
a plain one. Both are in units of the usual distance between two pictures."""


def of_kind(kind: str) -> slice:
    """Where a kind's channels stand in `CHANNELS`."""
    at = np.flatnonzero(KINDS.index(kind) == KIND_OF)
    return slice(int(at[0]), int(at[-1]) + 1)
