"""What an import would do, worked out without changing anything."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tagfield.errors import TagfieldError
from tagfield.exchange.terms import Unknown, left_as_they_are, places, unknown_terms
from tagfield.formats import lossless, skos, thesaurus_table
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
    matches: Mapping[str, Match]
    unknown: Sequence[Unknown]
    """The terms that a locked vocabulary lacks. They are left out, unless they are mapped."""
    left_open: Collection[int]
    """The pictures that lose some of what the file says, and so are not marked done."""

    @property
    def pictures(self) -> int:
        return len(self.entries)

    def summary(self) -> str:
        new = counted(len(self.new_keywords), "new keyword")
        unknown = counted(len(self.unknown), "unknown term") if self.unknown else ""
        if not self.listing.entries and self.listing.terms:
            return f"{(unknown or new).capitalize()}, of {len(self.listing.terms):,} listed."
        parts = [
            f"{counted(len(self.additions), 'decision')} on {counted(self.pictures, 'picture')}",
            new if self.new_keywords else "",
            unknown,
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
    mapping: Mapping[str, int] | None = None,
) -> ImportPlan:
    """`mapping` gives the keyword that stands for a term, by its folded text."""
    vocabulary, mapping = catalog.vocabulary, mapping or {}
    entries: defaultdict[int, list[Entry]] = defaultdict(list)
    for entry in listing.entries:
        if entry.labelled and (picture := matches[entry.name].picture) is not None:
            entries[picture].append(entry)
    matched = [entry for each in entries.values() for entry in each]
    wanted = [*(term.keyword for term in listing.terms), *_keywords_in(matched)]
    is_lossless = format == lossless.TITLE
    # A thesaurus's top term is no bare name, which would find a keyword at any level.
    is_tree = is_lossless or format in (skos.TITLE, thesaurus_table.TITLE)
    placed = places(vocabulary, listing.terms) if is_tree else {}
    placed |= {
        text: vocabulary.path(mapping[fold(text)]) for text in set(wanted) if fold(text) in mapping
    }
    targets, problems = _targets(vocabulary, wanted, placed)
    unknown = []
    if catalog.is_locked:
        targets = {text: t for text, t in targets.items() if t.keyword is not None}
        uses = Counter(text for said in entries.values() for text in set(_keywords_in(said)))
        unknown = unknown_terms(vocabulary, {t: uses[t] for t in wanted if t not in targets})
    # A keyword that only unmatched rows have is not made, but the file does speak of it.
    others, _ = _targets(vocabulary, _keywords_in(listing.entries), placed)
    targets = {text: t for text, t in others.items() if t.keyword is not None} | targets
    paths = {text: target.path for text, target in targets.items()}
    by_path = {target.path: target for target in targets.values()}

    additions, conflicts, unchanged = [], [], 0
    left_open = set()
    for picture, said in entries.items():
        if rivals := _rivals_among(
            vocabulary, (targets[k] for k in _keywords_in(said) if k in targets)
        ):
            conflicts += [Conflict(picture, path, reason) for path, reason in rivals.items()]
            said[:] = [
                e._replace(keywords=tuple(k for k in e.keywords if paths.get(k) not in rivals))
                for e in said
            ]
        if rivals or (unknown and not paths.keys() >= set(_keywords_in(said))):
            left_open.add(picture)
        for path, decision in decisions_in(said, paths).items():
            if reason := conflict(catalog, picture, by_path[path], decision):
                conflicts.append(Conflict(picture, path, reason))
            elif is_news(catalog, picture, by_path[path], decision):
                additions.append(Addition(picture, path, decision.state))
            else:
                unchanged += 1
    unmatched = [Unmatched(n, _why(n, m)) for n, m in matches.items() if m.picture is None]
    known = {text: target.keyword for text, target in targets.items()}
    kept = [] if is_lossless else left_as_they_are(vocabulary, listing.terms, known)
    if listing.locked and not catalog.is_locked:
        kept.append("The file's vocabulary is locked, so this one will be too.")
    return ImportPlan(
        source=source,
        format=format,
        complete=complete,
        additions=additions,
        unchanged=unchanged,
        new_keywords=[path for path, target in by_path.items() if target.keyword is None],
        conflicts=conflicts,
        unmatched=unmatched,
        notes=[*listing.notes, *problems, *kept],
        listing=listing,
        entries=dict(entries),
        paths=paths,
        matches=matches,
        unknown=unknown,
        left_open=left_open,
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
    if decision.state == State.CONFIRMED:
        for rival in catalog.rivals_on(picture, target.keyword, target.above):
            source = catalog.decisions_on(picture)[rival].source
            if source == Source.HAND or _AUTHORITY[source] > _AUTHORITY[decision.source]:
                return f"“{catalog.vocabulary.path(rival)}” is confirmed, and only one can hold"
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


def _rivals_among(vocabulary: Vocabulary, targets: Iterable[Target]) -> dict[str, str]:
    """The paths that a file gives one picture though a group allows one, each with the reason."""
    choices: defaultdict[int, dict[str, str]] = defaultdict(dict)
    for target in targets:
        for group in (each for each in target.above if vocabulary[each].one_of):
            choices[group][target.path] = fold(
                split_levels(target.path)[len(vocabulary.line(group))]
            )
    return {
        path: f"the file gives it more than one “{vocabulary.path(group)}”"
        for group, children in choices.items()
        if len(set(children.values())) > 1
        for path in children
    }


def _targets(
    vocabulary: Vocabulary, texts: Iterable[str], placed: Mapping[str, str]
) -> tuple[dict[str, Target], list[str]]:
    """Where each keyword lies, and why some cannot be used. A new one keeps its first spelling."""
    targets, problems = {}, []
    first: dict[int | str, Target] = {}
    for text in dict.fromkeys(texts):
        try:
            target = locate(vocabulary, placed.get(text, text), exact=text in placed)
        except TagfieldError as error:
            problems.append(f"A keyword was left out. {error}")
        else:
            targets[text] = first.setdefault(target.keyword or fold(target.path), target)
    return targets, problems


def _why(name: str, match: Match) -> str:
    if match.candidates:
        return f"it is ambiguous, and could be {' or '.join(match.candidates)}"
    return "no picture has this name" if name else "the row names no picture"
