"""Open Clip Art 0.18: public-domain drawings with their artists' own keywords.

The layout is that of Debian's `openclipart-png` and `openclipart-svg`, which install `png` and
`svg` in /usr/share/openclipart. The keywords are in each SVG's `dc:subject`.
"""

import hashlib
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from xml.etree.ElementTree import ParseError

import numpy as np
from defusedxml.ElementTree import iterparse
from PIL.PngImagePlugin import PngImageFile

from tagfield.errors import TagfieldError
from tagfield.names import fold
from tagfield_datasets.collection import LabelledCollection

MIN_PICTURES_PER_KEYWORD = 10
TEST_SHARE = 0.25
MAX_PIXELS = 25_000_000
"""A few drawings were rendered by mistake at up to 600 megapixels."""

_SUBJECT = "{http://purl.org/dc/elements/1.1/}subject"
_ITEM = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}li"

# Left by the upload script, or naming an artist, a program or a batch and not the picture.
_JUNK = {
    "",
    "11",
    "architetto francesco rollandin",
    "hash",
    "lemon_theme_icon",
    "magick",
    "miscellany",
    "openclipart",
    "stock",
    "theme",
    "unsorted",
}

_SPELLINGS = {
    "animals": "animal",
    "automobile": "car",
    "balloons": "balloon",
    "books": "book",
    "buttons": "button",
    "desserts": "dessert",
    "felini": "feline",
    "flags": "flag",
    "icecream": "ice cream",
    "icons": "icon",
    "mapsym": "map symbol",
    "mime-types": "mimetypes",
    "musicstuff": "music",
    "northamerica": "north america",
    "roadsign": "road sign",
    "shapes": "shape",
    "stars": "star",
    "symbols": "symbol",
    "tools": "tool",
    "transportation": "transport",
    "unitedstates": "united states",
    "valentines": "valentine",
    "vegitable": "vegetable",
    "vehicles": "vehicle",
    "weapons": "weapon",
    "xmas": "christmas",
}


def load_openclipart(directory: Path, seed: int = 0) -> LabelledCollection:
    """The drawings that have one of the frequent keywords, split at random."""
    drawings = read_drawings(directory)
    keywords = frequent_keywords(drawings.values(), MIN_PICTURES_PER_KEYWORD)
    labelled = {name: own for name, own in drawings.items() if own.intersection(keywords)}
    is_test = np.random.default_rng(seed).permutation(len(labelled)) < TEST_SHARE * len(labelled)
    return LabelledCollection.from_keywords(directory / "png", labelled, keywords, is_test)


def read_drawings(directory: Path) -> dict[str, set[str]]:
    """The keywords of each distinct drawing, by its path under `png`."""
    for part in ("png", "svg"):
        if not (directory / part).is_dir():
            raise TagfieldError(f"{directory} is not a copy of Open Clip Art: it has no {part}.")
    first_names: dict[bytes, str] = {}
    drawings: dict[str, set[str]] = {}
    for path in sorted((directory / "png").rglob("*.png")):
        if path.is_symlink() or _pixel_count(path) > MAX_PIXELS:
            continue
        name = path.relative_to(directory / "png")
        first = first_names.setdefault(hashlib.sha256(path.read_bytes()).digest(), name.as_posix())
        keywords = _read_keywords(directory / "svg" / name.with_suffix(".svg"))
        drawings.setdefault(first, set()).update(keywords)
    return drawings


def frequent_keywords(keyword_sets: Iterable[set[str]], at_least: int) -> list[str]:
    """In alphabetical order, the keywords that are in `at_least` of the sets."""
    counts = Counter(keyword for keywords in keyword_sets for keyword in keywords)
    return sorted(keyword for keyword, count in counts.items() if count >= at_least)


def _pixel_count(path: Path) -> int:
    # Image.open would refuse the very files that this is here to find.
    with PngImageFile(path) as picture:
        return picture.width * picture.height


def _read_keywords(svg: Path) -> set[str]:
    """An SVG that is not well-formed has no keywords."""
    try:
        with svg.open("rb") as stream:
            # Illustrator declares its namespaces as entities.
            elements = (element for _, element in iterparse(stream, forbid_entities=False))
            subject = next((element for element in elements if element.tag == _SUBJECT), None)
    except ParseError:
        return set()
    if subject is None:
        return set()
    written = {fold(item.text or "") for item in subject.iter(_ITEM)} - _JUNK
    return {_SPELLINGS.get(keyword, keyword).replace("_", " ") for keyword in written}
