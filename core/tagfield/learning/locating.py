"""Where in a picture a keyword is: the regions' own scores, laid out over the picture."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from tagfield.arrays import Floats
from tagfield.errors import TagfieldError
from tagfield.learning.evidence import gather_evidence
from tagfield.learning.inference import predictor
from tagfield.models.fused.places import GoesBy as GoesBy
from tagfield.models.fused.places import find_places
from tagfield.project import Project
from tagfield.regions import Spot, has_regions, layout_of
from tagfield.row_sets import without

FINE = 4
"""A map's cells along each side of a patch."""
BLUR = 0.7
"""In patches."""
FALL = 1.8
"""A region that scores this many spreads below the best is e times as dim."""
CENTRED = 0.25
"""Between places that score alike, the more central wins: an edge is dimmer by about this share."""
FAINT, CLEAR = 1.5, 4.0
"""The rise, in spreads, at which a picture begins to light up, and at which it is fully lit."""
MOST_LIT = 0.6
"""Of the picture. Any more is the whole picture."""
_LEAST_FRAME = 0.3
_BLANK = (14 * FINE, 14 * FINE)


_CAPTIONS = {
    GoesBy.WHOLE: "goes by the whole picture, so nothing is lit.",
    GoesBy.CONTEXT: "goes by the pictures around this one, so nothing is lit.",
    GoesBy.NOTHING: "has no example yet, so nothing is lit.",
}


@dataclass(frozen=True, eq=False)
class Location:
    picture: int
    keyword: int
    map: Floats
    """(rows, columns) Over the upright picture, with 1 at the peak. Level without regions."""
    basis: GoesBy
    strength: float
    """From 0, where no place speaks for the keyword, to 1."""

    @property
    def is_lit(self) -> bool:
        return self.basis is GoesBy.REGIONS and self.strength > 0

    def caption(self, name: str) -> str:
        if self.is_lit:
            return f"The light is on what speaks for “{name}”."
        if self.basis is GoesBy.REGIONS:
            return f"No part of this picture speaks for “{name}”."
        return f"“{name}” {_CAPTIONS[self.basis]}"

    @property
    def peak(self) -> tuple[float, float]:
        """The middle of the highest cell, as fractions of the width and the height."""
        if self.map.min() == self.map.max():
            return 0.5, 0.5
        y, x = (
            np.array(np.unravel_index(self.map.argmax(), self.map.shape)) + 0.5
        ) / self.map.shape
        return float(x), float(y)

    @property
    def frame(self) -> Spot:
        """The bright patch around the peak with some margin, in the picture's proportions."""
        patches, _ = scipy.ndimage.label(self.map >= 0.5)
        cells = np.argwhere(patches == patches.flat[self.map.argmax()])
        first, last = cells.min(axis=0) / self.map.shape, (cells.max(axis=0) + 1) / self.map.shape
        half = np.clip(0.65 * (last - first).max(), _LEAST_FRAME / 2, 0.5)
        y, x = ((first + last) / 2).clip(half, 1 - half).tolist()
        return Spot(x - half, y - half, x + half, y + half)


def locate(project: Project, pictures: Sequence[int], keyword: int) -> list[Location]:
    """By the model as last trained. There is a map for each picture, even where none is lit."""
    model, rows = predictor(project), np.array(pictures, np.int64)
    if keyword not in model.evidence.labels.decided:
        raise TagfieldError("That keyword has been removed.")
    for unread in without(rows, model.evidence.rows).tolist():
        record = project.pictures[unread]
        raise TagfieldError(f"{record.path} has no features: {record.problem or 'not read yet'}.")
    evidence = model.evidence
    if evidence.regions is None:  # The papers' models do not ask for them.
        evidence = gather_evidence(project, model="fused")
    places = find_places(model.field, evidence, rows, keyword)
    if places.scores is None or evidence.regions is None:
        return [
            Location(picture, keyword, np.ones(_BLANK, np.float32), places.basis, 0)
            for picture in pictures
        ]
    found = zip(pictures, evidence.regions.read(rows), places.scores, places.rises, strict=True)
    return [_location(keyword, places.basis, *each) for each in found]


def _location(
    keyword: int, basis: GoesBy, picture: int, record: np.ndarray, scores: Floats, rise: float
) -> Location:
    if not has_regions(record):
        return Location(picture, keyword, np.ones(_BLANK, np.float32), GoesBy.WHOLE, 0)
    cells = np.exp((scores - scores.max()) / FALL)[layout_of(record)]
    fine = cells.repeat(FINE, axis=0).repeat(FINE, axis=1)
    # Nothing shines in from beyond the edges, so a wide region peaks in its middle.
    smooth = scipy.ndimage.gaussian_filter(fine, BLUR * FINE, mode="constant")
    smooth *= np.outer(*(np.exp(-CENTRED * np.linspace(-1, 1, n) ** 2) for n in fine.shape))
    strength = float(np.clip((rise - FAINT) / (CLEAR - FAINT), 0, 1))
    if basis is GoesBy.REGIONS and strength and (cells >= 0.5).mean() > MOST_LIT:
        basis = GoesBy.WHOLE
    return Location(picture, keyword, (smooth / smooth.max()).astype(np.float32), basis, strength)
