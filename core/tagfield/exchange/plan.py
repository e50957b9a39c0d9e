"""What an import would do, worked out without changing anything."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tagfield.errors import TagfieldError
from tagfield.formats import lossless
from tagfield.formats.matching import Match
from tagfield.formats.records import Entry, KeywordFile
from tagfield.names import LEVEL_SEPARATOR, fold, split_levels
from tagfield.store.catalog import Catalog
from tagfield.store.records import Decision, Source, State
from tagfield.store.vocabulary import Vocabulary
from tagfield.wording import counted

_IMPORTED = Decision(State.CONFIRMED, Source.IMPORTED)
_AUTHORITY = {Source.BULK: 0, Source.IMPORTED: 1, Source.HAND: 2}


class Addition(NamedTuple):
    picture: int
    keyword: str
    state: State


class Conflict(NamedTuple):
    picture: int
    keyword: str
    reason: str


class Unmatched(NamedTuple):
    name: str
    reason: str


class Target(NamedTuple):
    """Where a keyword that a file names lies in the vocabulary."""

    path: str
    keyword: int | None
    """None if it is new."""
    above: tuple[int, ...]
    """Its ancestors that exist."""


@dataclass(frozen=True)
class ImportPlan:
    source: str
    format: str
    complete: bool
    """Whether to mark the pictures done for the file's vocabulary."""
    additions: Sequence[Addition]
    unchanged: int
    new_keywords: Sequence[str]
    conflicts: Sequence[Conflict]
    unmatched: Sequence[Unmatched]
    notes: Sequence[str]
    listing: KeywordFile
    entries: Mapping[int, Sequence[Entry]]
    """What the file says about each picture that it matched."""
    paths: Mapping[str, str]
    """The full path of each keyword, by the way that the file writes it."""

    @property
    def pictures(self) -> int:
        return len(self.entries)

    def summary(self) -> str:
        new = counted(len(self.new_keywords), "new keyword")
        if not self.listing.entries and self.listing.terms:
            return f"{new.capitalize()}, of {len(self.listing.terms):,} listed."
        parts = [
            f"{counted(len(self.additions), 'decision')} on {counted(self.pictures, 'picture')}",
            new if self.new_keywords else "",
            f"{self.unchanged:,} already here" if self.unchanged else "",
            counted(len(self.conflicts), "conflict") if self.conflicts else "",
            f"{counted(len(self.unmatched), 'name')} unmatched" if self.unmatched else "",
        ]
        return ", ".join(filter(None, parts)) + "."


def make_plan(
    catalog: Catalog,
    listing: KeywordFile,
    matches: Mapping[str, Match],
    *,
    source: str,
    format: str,
    complete: bool,
) -> ImportPlan:
    entries: defaultdict[int, list[Entry]] = defaultdict(list)
    for entry in listing.entries:
        if entry.labelled and (picture := matches[entry.name].picture) is not None:
            entries[picture].append(entry)
    matched = [entry for each in entries.values() for entry in each]
    wanted = [*(term.keyword for term in listing.terms), *_keywords_in(matched)]
    targets, problems = _targets(catalog.vocabulary, wanted, exact=format == lossless.TITLE)
    # A keyword that only unmatched rows have is not made, but the file does speak of it.
    others, _ = _targets(catalog.vocabulary, _keywords_in(listing.entries), exact=False)
    targets = {text: t for text, t in others.items() if t.keyword is not None} | targets
    paths = {text: target.path for text, target in targets.items()}
    by_path = {target.path: target for target in targets.values()}

    additions, conflicts, unchanged = [], [], 0
    for picture, said in entries.items():
        for path, decision in decisions_in(said, paths).items():
            if reason := conflict(catalog, picture, by_path[path], decision):
                conflicts.append(Conflict(picture, path, reason))
            elif is_news(catalog, picture, by_path[path], decision):
                additions.append(Addition(picture, path, decision.state))
            else:
                unchanged += 1
    unmatched = [Unmatched(n, _why(n, m)) for n, m in matches.items() if m.picture is None]
    return ImportPlan(
        source=source,
        format=format,
        complete=complete,
        additions=additions,
        unchanged=unchanged,
        new_keywords=[path for path, target in by_path.items() if target.keyword is None],
        conflicts=conflicts,
        unmatched=unmatched,
        notes=[*listing.notes, *problems],
        listing=listing,
        entries=dict(entries),
        paths=paths,
    )


def decisions_in(entries: Sequence[Entry], paths: Mapping[str, str]) -> dict[str, Decision]:
    """What the entries of one picture decide, by full path."""
    decisions = {paths[k]: _IMPORTED for entry in entries for k in entry.keywords if k in paths}
    for details in (entry.details for entry in entries if entry.details):
        for keyword, confirmed, source in details.verdicts:
            if keyword in paths:
                state = State.CONFIRMED if confirmed else State.REJECTED
                decisions[paths[keyword]] = Decision(state, Source(source))
    return decisions


def conflict(catalog: Catalog, picture: int, target: Target, decision: Decision) -> str:
    """Why a decision made by hand forbids this one, or nothing."""
    itself = () if target.keyword is None else (target.keyword,)
    if decision.state == State.CONFIRMED:
        relatives = (*itself, *target.above)
    else:
        relatives = (*itself, *(d for k in itself for d in catalog.vocabulary.descendants(k)))
    for keyword in relatives:
        old = catalog.decision(picture, keyword)
        if old and old.source == Source.HAND and old.state != decision.state:
            return f"“{catalog.vocabulary.path(keyword)}” was {old.state.name.lower()} by hand"
    return ""


def is_news(catalog: Catalog, picture: int, target: Target, decision: Decision) -> bool:
    old = None if target.keyword is None else catalog.decision(picture, target.keyword)
    if old is None:
        return True
    gain = _AUTHORITY[decision.source] - _AUTHORITY[old.source]
    return gain > 0 or (gain == 0 and old.state != decision.state)


def locate(vocabulary: Vocabulary, text: str, *, exact: bool) -> Target:
    """Unless `exact`, a bare name or an alias also finds a keyword at any level."""
    levels = split_levels(text)
    if not exact and (found := vocabulary.find(text)) is not None:
        return Target(vocabulary.path(found), found, tuple(vocabulary.ancestors(found)))
    chain: list[int] = []
    for name in levels:
        if (child := vocabulary.child(chain[-1] if chain else None, name)) is None:
            break
        chain.append(child)
    path = LEVEL_SEPARATOR.join([*(vocabulary[k].name for k in chain), *levels[len(chain) :]])
    keyword = chain.pop() if len(chain) == len(levels) else None
    return Target(path, keyword, tuple(chain))


def _keywords_in(entries: Iterable[Entry]) -> Iterator[str]:
    return (keyword for entry in entries for keyword in entry.keywords)


def _targets(
    vocabulary: Vocabulary, texts: Iterable[str], *, exact: bool
) -> tuple[dict[str, Target], list[str]]:
    """Where each keyword lies, and why some cannot be used. A new one keeps its first spelling."""
    targets, problems = {}, []
    first: dict[int | str, Target] = {}
    for text in dict.fromkeys(texts):
        try:
            target = locate(vocabulary, text, exact=exact)
        except TagfieldError as error:
            problems.append(f"A keyword was left out. {error}")
        else:
            targets[text] = first.setdefault(target.keyword or fold(target.path), target)
    return targets, problems


def _why(name: str, match: Match) -> str:
    if match.candidates:
        return f"it is ambiguous, and could be {' or '.join(match.candidates)}"
    return "no picture has this name" if name else "the row names no picture"
