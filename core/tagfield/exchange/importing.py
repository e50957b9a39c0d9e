"""Bringing keywords in: first a plan that can be previewed, then one step to undo."""

import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from tagfield.errors import TagfieldError
from tagfield.exchange.applying import carry_out
from tagfield.exchange.former_keywords import Past
from tagfield.exchange.guesses import check_min_score, sort_out_guesses
from tagfield.exchange.lacking_folders import false_namesakes, with_lacking_folders
from tagfield.exchange.own_exports import is_own_export
from tagfield.exchange.plan import ImportPlan, locate, make_plan
from tagfield.formats.folder_matching import FolderMatcher
from tagfield.formats.matching import Match
from tagfield.formats.recognition import read_keyword_file
from tagfield.formats.records import Entry, KeywordFile
from tagfield.formats.registry import IMPORT_FORMATS, SUFFIXES
from tagfield.formats.revision import worth_keeping
from tagfield.formats.sidecars import Sidecars
from tagfield.formats.table_layout import Hints
from tagfield.imaging.files import walk
from tagfield.indexing.outside_edits import notice_outside_edits
from tagfield.indexing.scanning import scan
from tagfield.indexing.stacking import pictures_by_path
from tagfield.names import LEVEL_SEPARATOR, fold
from tagfield.progress import Progress, silent
from tagfield.project import Project
from tagfield.splits import split_named
from tagfield.store.records import Status, StepKind

FILE_PATTERNS = tuple(f"*{suffix}" for suffix in SUFFIXES)
IMPORTS = {name: each.title for name, each in IMPORT_FORMATS.items()}
"""The title of each format that can be named."""
_SIDECARS = "sidecars"
PROBE_SECONDS = 1.0
_PROBE_BATCH = 200


def plan_file(
    project: Project,
    path: Path,
    *,
    column: str | None = None,
    separator: str | None = None,
    language: str | None = None,
    format: str | None = None,
    min_score: float | None = None,
    progress: Progress = silent,
) -> ImportPlan:
    """`column` heads a table's keywords and `separator` parts those in a cell, where in doubt.

    `language` chooses among a thesaurus's names. `path` may be a folder of annotation files, and
    `format` settles what it is. Guesses are left out, but for those of at least `min_score`.
    """
    check_min_score(min_score)
    matcher = FolderMatcher(_pictures(project, progress), project.folders)
    progress(f"Reading {path.name}", 0, 0)
    hints = Hints(
        matcher.knows,
        column,
        separator,
        language,
        min_score,
        finds=lambda names: len({m.picture for m in matcher.match(names).values()} - {None}),
        name_of=lambda file: project.folders.name_of(file.parent.resolve() / file.name),
        places=[folder for _, folder in project.folders],
        keywords=list(project.vocabulary.paths().values()),
    )
    title, listing = read_keyword_file(path, hints, format)
    listing = sort_out_guesses(listing, min_score)
    matches = matcher.match(entry.name for entry in listing.entries)
    lossless = [entry for entry in listing.entries if entry.details]
    if lossless:
        matches |= false_namesakes(project, listing, matches)
        matches |= _match_contents(project, lossless, matches)
    listing, matches = with_lacking_folders(project, listing, matches)
    complete = bool(listing.entries) and not lossless and not listing.is_partial
    if listing.is_hand_over and is_own_export(project, path):
        listing = replace(listing, is_hand_over=False)
    return make_plan(
        project.catalog,
        listing,
        matches,
        source=path.name or path.resolve().name,
        format=title,
        complete=complete,
        mapping=_renamed(project, listing),
        author=project.journal.signer(),
    )


def plan_sidecars(project: Project, progress: Progress = silent) -> ImportPlan:
    """XMP sidecars, or else the XMP and IPTC inside the pictures, and `.txt` captions."""
    pictures = _pictures(project, progress, missing=False)
    sidecars = Sidecars(project.folders, pictures)
    entries, offline = [], sorted(project.offline())
    notes = [f"Left out {project.folders[root]}, which is offline." for root in offline]
    for number, name in enumerate(pictures):
        progress("Reading sidecars", number, len(pictures))
        for read in (sidecars.metadata_keywords, sidecars.caption_keywords):
            try:
                keywords = read(name)
            except TagfieldError as error:
                notes.append(f"Left out {error}")
                continue
            if keywords is not None:
                entries.append(Entry(name, worth_keeping(keywords)))
        notes += [
            f"{name} would share {sidecar} with {' and '.join(rivals)}, so it was not read for it."
            for sidecar, rivals in sidecars.shared(name)
        ]
    return _plan_of_own(
        project, KeywordFile(entries, notes=list(dict.fromkeys(notes))), pictures, _SIDECARS
    )


def plan_folder_names(project: Project, progress: Progress = silent) -> ImportPlan:
    """`Animals/Birds/01.jpg` gets the keyword `Animals|Birds`.

    If the top folders are `train`, `test` and the like, they are splits and no keywords.
    """
    pictures = _pictures(project, progress)
    there = (each for each in project.pictures if each.status != Status.MISSING)
    levels = {
        each.path: each.inner_path.split("/")[:-1] for each in there if "/" in each.inner_path
    }
    tops = {split_named(folders[0]) for folders in levels.values()}
    is_split = len(tops) > 1 and None not in tops
    entries = []
    for name, folders in levels.items():
        split = split_named(folders.pop(0)) if is_split else None
        keywords = (LEVEL_SEPARATOR.join(folders),) if folders else ()
        entries.append(Entry(name, keywords, labelled=bool(folders), split=split or ""))
    return _plan_of_own(project, KeywordFile(entries), pictures, "folder names")


def map_terms(project: Project, plan: ImportPlan, mapping: Mapping[str, str]) -> ImportPlan:
    """The plan once more, with each term of `mapping` taken for the keyword that it names."""
    written = [
        *(t.keyword for t in plan.listing.terms),
        *(k for e in plan.listing.entries for k in (*e.keywords, *e.rejected, *e.accepted)),
    ]
    if strange := mapping and {fold(term) for term in mapping}.difference(map(fold, set(written))):
        raise TagfieldError(f"{plan.source} has no term “{min(strange)}” to map.")
    return make_plan(
        project.catalog,
        plan.listing,
        plan.matches,
        source=plan.source,
        format=plan.format,
        complete=plan.complete,
        mapping=_renamed(project, plan.listing)
        | {fold(term): project.vocabulary.require(name) for term, name in mapping.items()},
        author=project.journal.signer(),
    )


def apply_import(project: Project, plan: ImportPlan, progress: Progress = silent) -> None:
    if plan.is_astray:
        name, reason = plan.unmatched[0]
        raise TagfieldError(f"Nothing in {plan.source} matches a picture. “{name}”: {reason}.")
    if plan.format == _SIDECARS.capitalize():  # Later changes count from this reading.
        notice_outside_edits(project, progress)
    if plan.listing.entries:
        step = project.edit(f"Import {plan.source}", StepKind.IMPORT, plan.source)
    else:
        step = project.edit(f"Add keywords from {plan.source}")
    with step as edit:
        lacking = {n: p for n, p in plan.listing.folders.items() if not project.folders.find(n)}
        for name, place in lacking.items():
            edit.put("folders", (name,), (place,))
        carry_out(edit, plan, progress)
    if lacking:
        scan(project, progress)


def has_own_keywords(project: Project) -> bool:
    """Whether a quick look finds keywords in or beside the pictures. It needs no index."""
    deadline = time.monotonic() + PROBE_SECONDS
    names = []
    for found in walk(project.folder, lambda name, cause: None):
        names.append(found.name)
        if time.monotonic() > deadline:
            break
    sidecars = Sidecars(project.folder, {name: number for number, name in enumerate(names)})
    # In strides, so that the pictures seen before the time is up come from all over.
    stride = len(names) // _PROBE_BATCH + 1
    for name in (name for start in range(stride) for name in names[start::stride]):
        with suppress(TagfieldError):
            keywords = sidecars.caption_keywords(name) or sidecars.metadata_keywords(name)
            if worth_keeping(keywords or ()):
                return True
        if time.monotonic() > deadline + PROBE_SECONDS:
            break
    return False


def _pictures(project: Project, progress: Progress, *, missing: bool = True) -> dict[str, int]:
    project.sync()
    unscanned = project.folders.further.keys() - project.pictures.roots() - project.offline()
    if unscanned or not len(project.pictures):
        scan(project, progress)
    return pictures_by_path(project, missing=missing)


def _plan_of_own(
    project: Project, listing: KeywordFile, pictures: dict[str, int], source: str
) -> ImportPlan:
    matches = {entry.name: Match(pictures[entry.name]) for entry in listing.entries}
    return make_plan(
        project.catalog, listing, matches, source=source, format=source.capitalize(), complete=False
    )


def _renamed(project: Project, listing: KeywordFile) -> dict[str, int]:
    """The keywords that have another path here than when a colleague's copy was made."""
    vocabulary, gone = project.vocabulary, []
    for term in listing.terms if listing.is_hand_over else ():
        with suppress(TagfieldError):
            if locate(vocabulary, term.keyword, exact=True).keyword is None:
                gone.append(term.keyword)
    past = Past(project) if gone else None
    return {fold(path): keyword for path in gone if past and (keyword := past.successor(path))}


def _match_contents(
    project: Project, entries: Sequence[Entry], matches: dict[str, Match]
) -> dict[str, Match]:
    """The pictures that have been renamed since a lossless export."""
    taken = {match.picture for match in matches.values()}
    by_content = defaultdict(list)
    for picture in project.pictures:
        if picture.content and picture.id not in taken:
            by_content[picture.content].append(picture.id)
    return {
        entry.name: Match(found[0])
        for entry in entries
        if entry.details and matches[entry.name].picture is None
        if len(found := by_content[entry.details.content]) == 1
    }
