"""What an import would do, worked out without changing anything."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tagfield.errors import TagfieldError
from tagfield.exchange.reconciling import Conflict, Reconciler
from tagfield.exchange.targets import Target
from tagfield.exchange.terms import Unknown, left_as_they_are, places, unknown_terms
from tagfield.formats import lossless, skos, thesaurus_table
from tagfield.formats.matching import Match
from tagfield.formats.records import Entry, KeywordFile
from tagfield.names import LEVEL_SEPARATOR, fold, split_levels
from tagfield.store.catalog import Catalog
from tagfield.store.records import Signature, State
from tagfield.store.vocabulary import Vocabulary
from tagfield.wording import counted


class Addition(NamedTuple):
    picture: int
    keyword: str
    state: State
    """Unknown for a colleague's removal."""


class Unmatched(NamedTuple):
    name: str
    reason: str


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
    splits: Mapping[int, str]
    """Those that are new here, by picture."""

    @property
    def is_astray(self) -> bool:
        """Whether none of the names in a plain file matches a picture."""
        is_lossless = any(entry.details for entry in self.listing.entries)
        return 0 < len(self.unmatched) == len(self.matches) and not is_lossless

    @property
    def pictures(self) -> int:
        return len(self.entries)

    def summary(self) -> str:
        new = counted(len(self.new_keywords), "new keyword")
        unknown = counted(len(self.unknown), "unknown term") if self.unknown else ""
        if not self.listing.entries and self.listing.terms:
            return f"{(unknown or new).capitalize()}, of {len(self.listing.terms):,} listed."
        removals = sum(each.state == State.UNKNOWN for each in self.additions)
        pictures = counted(self.pictures, "picture")
        parts = [
            f"{counted(len(self.additions) - removals, 'decision')} on {pictures}",
            counted(removals, "removal") if removals else "",
            f"a split for {counted(len(self.splits), 'picture')}" if self.splits else "",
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
    author: str = "",
) -> ImportPlan:
    """`mapping` gives the keyword that stands for a term, by its folded text. `author` imports."""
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

    additions, conflicts, unchanged, outdated = [], [], 0, 0
    left_open = set()
    reconciler = Reconciler(catalog, targets, Signature(author), listing.is_hand_over)
    for picture, said in entries.items():
        result = reconciler.reconcile(picture, said)
        additions += [Addition(picture, path, d.state) for path, d in result.accepted.items()]
        gone = (path for path in result.removed.values() if path not in result.accepted)
        additions += [Addition(picture, path, State.UNKNOWN) for path in gone]
        conflicts += result.conflicts
        unchanged, outdated = unchanged + result.unchanged, outdated + result.outdated
        if result.has_rivals or (unknown and not paths.keys() >= set(_keywords_in(said))):
            left_open.add(picture)
    unsure = (matches[entry.name].picture for entry in listing.entries if entry.is_open)
    left_open.update(entries.keys() & unsure)
    splits, on_splits = _splits(catalog, listing, matches)
    if outdated:
        problems.append(f"Left out {counted(outdated, 'answer')} withdrawn or turned down here.")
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
        notes=[*listing.notes, *problems, *kept, *on_splits],
        listing=listing,
        entries=dict(entries),
        paths=paths,
        matches=matches,
        unknown=unknown,
        left_open=left_open,
        splits=splits,
    )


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
    return (k for entry in entries for k in (*entry.keywords, *entry.rejected, *entry.accepted))


def _splits(
    catalog: Catalog, listing: KeywordFile, matches: Mapping[str, Match]
) -> tuple[dict[int, str], list[str]]:
    """A picture keeps the split that it has here, and gets none if the file gives it two."""
    said: defaultdict[int, set[str]] = defaultdict(set)
    for entry in listing.entries:
        if entry.split and (picture := matches[entry.name].picture) is not None:
            said[picture].add(entry.split)
    clear = {picture: min(splits) for picture, splits in said.items() if len(splits) == 1}
    new = {picture: split for picture, split in clear.items() if picture not in catalog.splits}
    counts = {
        "Pictures that keep the other split they have here": sum(
            catalog.splits.get(picture, split) != split for picture, split in clear.items()
        ),
        "Pictures that it puts in two splits, and so in neither": len(said) - len(clear),
    }
    return new, [f"{what}: {count:,}." for what, count in counts.items() if count]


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
