"""What a keyword file holds, whatever its format. A keyword is a path written with `|`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tagfield.folders import Folders
from tagfield.formats.triples import Statements
from tagfield.regions import Spot


class Prediction(NamedTuple):
    keyword: str
    probability: float
    """NaN for a guess that came without a score."""


class Verdict(NamedTuple):
    keyword: str
    confirmed: bool
    source: str
    author: str = ""
    time: int = 0
    """In seconds since 1970; 0 if it is not known."""


class Withdrawal(NamedTuple):
    """An answer that was taken back or turned down. Without a keyword it is a done mark."""

    keyword: str
    state: int
    """1 for confirmed, -1 for rejected, and 0 for removed or left out."""
    author: str
    time: int


class Waiting(NamedTuple):
    """A disagreement that has not been settled, with the other side's answer."""

    keyword: str
    kind: str
    origin: str
    against: str
    state: int
    source: str
    author: str
    time: int


class Annotation(NamedTuple):
    """One person's keywords for a picture that several may have been given."""

    author: str
    time: int
    keywords: tuple[str, ...]


class Details(NamedTuple):
    """What only the lossless format holds about a picture."""

    content: str
    verdicts: tuple[Verdict, ...]
    done_for: frozenset[str] | None
    held_out: bool
    checked: tuple[str, ...]
    date: str = ""
    """The time of capture that a person has set, in ISO 8601."""
    done_by: tuple[str, int] = ("", 0)
    withdrawn: tuple[Withdrawal, ...] = ()
    waiting: tuple[Waiting, ...] = ()


class Box(NamedTuple):
    """As the file has it. It is checked only if it is asked for, so a bad one stops no import."""

    keyword: str
    numbers: Any
    """Left and top; then right and bottom or, if `is_sized`, width and height."""
    canvas: tuple[Any, Any] | None = None
    """The picture's width and height in the same units; None for its own pixels."""
    is_sized: bool = False


class Entry(NamedTuple):
    """A picture, as the file names it, with its confirmed keywords."""

    name: str
    keywords: tuple[str, ...] = ()
    suggestions: tuple[Prediction, ...] = ()
    labelled: bool = True
    """False where nobody has looked yet, so that having no keywords says nothing."""
    size: tuple[int, int] = (0, 0)
    details: Details | None = None
    spots: tuple[tuple[str, Spot], ...] = ()
    """Where some of the keywords are."""
    boxes: tuple[Box, ...] = ()
    annotations: tuple[Annotation, ...] = ()
    """Who gave which of `keywords`."""
    rejected: tuple[str, ...] = ()
    accepted: tuple[str, ...] = ()
    """Those of the `suggestions` that an import takes in bulk."""
    is_open: bool = False
    """It leaves some of the file's keywords unknown, so that its picture is not done."""
    split: str = ""


class Term(NamedTuple):
    """A keyword that a file declares, whether or not a picture has it."""

    keyword: str
    description: str = ""
    aliases: tuple[str, ...] = ()
    hotkey: str = ""
    suggestible: bool = True
    uri: str = ""
    category: bool = False
    private: bool = False
    one_of: bool = False
    suggestible_below: bool = True


@dataclass(frozen=True)
class KeywordFile:
    entries: Sequence[Entry] = ()
    terms: Sequence[Term] = ()
    rules: Sequence[tuple[str, str, str]] = ()
    """Each is (keyword, kind, other keyword)."""
    searches: Mapping[str, str] = field(default_factory=dict)
    notes: Sequence[str] = ()
    """What the reader left out or had to assume, in words for the person."""
    distinct: Sequence[tuple[str, str]] = ()
    """Keywords that a person has said are no synonyms."""
    is_hand_over: bool = False
    """It comes from a copy of the work, and says what was withdrawn there."""
    locked: bool = False
    statements: Statements = field(default_factory=dict)
    """All that SKOS files have said, of which `terms` hold a part."""
    languages: Sequence[str] = ()
    """Those in which the file names its terms, the commonest first."""
    folders: Mapping[str, str] = field(default_factory=dict)
    """Where each further folder was, by its name."""
    places: Folders | None = None
    """Where the pictures of an export are."""
    is_partial: bool = False
    """That it does not name a keyword says nothing."""


def joined(listings: Sequence[KeywordFile], notes: Sequence[str]) -> KeywordFile:
    """The pictures and keywords of several sheets or files."""
    return KeywordFile(
        [entry for listing in listings for entry in listing.entries],
        list(dict.fromkeys(term for listing in listings for term in listing.terms)),
        notes=[*notes, *dict.fromkeys(note for listing in listings for note in listing.notes)],
        is_partial=any(listing.is_partial for listing in listings),
    )
