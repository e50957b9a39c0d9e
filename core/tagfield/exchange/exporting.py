"""Taking keywords out: to one file, or to files beside or inside the pictures."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from tagfield.arrays import Ints
from tagfield.errors import TagfieldError, cannot_write
from tagfield.exchange import gathering
from tagfield.exchange.changes_since_import import changes_since_import
from tagfield.exchange.class_folders import write_class_folders
from tagfield.exchange.destinations import destination, make_folder, mirror
from tagfield.exchange.disclosure import Disclosure
from tagfield.exchange.export_formats import CLASS_FOLDERS, FORMATS
from tagfield.exchange.keyword_sync import Embedding, KeywordSync
from tagfield.exchange.own_exports import remember_export
from tagfield.features.kinds import OWN
from tagfield.folders import Folders
from tagfield.formats.changes import write_changes
from tagfield.formats.records import Entry, KeywordFile
from tagfield.formats.source import Format
from tagfield.formats.text import NOT_IN_XML
from tagfield.progress import Progress, silent
from tagfield.project import Project
from tagfield.row_sets import distinct
from tagfield.store.columns import Chosen
from tagfield.store.exported import open_ledger
from tagfield.store.records import Status
from tagfield.wording import counted


@dataclass(frozen=True)
class ExportReport:
    pictures: int
    notes: Sequence[str] = ()
    failures: int = 0
    """How many files could not be written. Their notes come last."""
    refused: Sequence[int] = ()
    """The pictures that could not take keywords without harm, but could have a sidecar."""
    keywords: int | None = None
    """Of a vocabulary."""

    def summary(self) -> str:
        if self.keywords is not None:
            return f"Exported {counted(self.keywords, 'keyword')}."
        failed = f"; {self.failures:,} could not be written" if self.failures else ""
        return f"Exported {counted(self.pictures, 'picture')}{failed}."


def export(
    project: Project,
    format: str,
    path: Path | None = None,
    *,
    pictures: Sequence[int] | None = None,
    bulk: bool = True,
    suggestions: bool = False,
    since: str | None = None,
    update_date: bool = False,
    or_sidecar: bool = False,
    aliases: bool = False,
    group: str | None = None,
    progress: Progress = silent,
) -> ExportReport:
    """Write the confirmed keywords of `pictures`, or of every picture, in one of `FORMATS`.

    Sidecars go beside the pictures, or under the folder `path`. `bulk` takes along what was
    accepted in bulk. `since` names the imported file that a list of changes starts from.
    Embedding keeps each file's date unless `update_date`; with `or_sidecar`, a picture that it
    would harm gets a sidecar. `aliases` follow their keywords into sidecars and pictures.
    `group` is the "one of" keyword whose children are the class folders.
    """
    if format not in FORMATS:
        raise TagfieldError(f"There is no format “{format}”. Choose from {', '.join(FORMATS)}.")
    kind, chosen = FORMATS[format], _chosen(project, pictures)
    if aliases and kind.suffix and not (kind.is_vocabulary or format == "tagfield"):
        raise TagfieldError(
            "Aliases go into sidecars, pictures and vocabularies, but no other file."
        )
    try:
        if format == CLASS_FOLDERS:
            entries = list(gathering.confirmed_keywords(project, chosen, bulk, False, progress))
            return ExportReport(*write_class_folders(project, path, entries, group, progress))
        if not kind.suffix:
            root = _sidecar_root(project, kind, path)
            disclosure = Disclosure(project.catalog, aliases)
            found = gathering.confirmed_keywords(
                project, chosen, bulk, suggestions, progress, disclosure.withheld
            )
            options = Embedding(update_date, or_sidecar)
            return _export_beside(project, kind, root, chosen, found, options, disclosure, progress)
        path = destination(project, path, [Path(since)] if since else [])
        if kind.is_vocabulary and kind.write:
            kind.write(path, gathering.vocabulary_alone(project))
            return ExportReport(0, keywords=len(project.vocabulary))
        if format == "changes":
            return _export_changes(project, path, chosen, since and Path(since).name, bulk)
        if format == "tagfield":
            whole = replace(gathering.everything(project, chosen, bulk), notes=_not_held(project))
            report = _export_file(project, kind, path, whole)
            remember_export(project, path)
            return report
        found = gathering.confirmed_keywords(project, chosen, bulk, suggestions, progress)
        if format == "matrix":
            found = gathering.with_rejections(project, chosen, found)
        entries, notes = (list(found), []) if pictures is not None else _worth_listing(kind, found)
        if kind.needs_sizes:
            entries = gathering.with_sizes(project, entries, progress)
            unsized = [entry.name for entry in entries if not entry.size[0]]
            notes += [f"{name} was left out: its size cannot be read." for name in unsized]
            entries = [entry for entry in entries if entry.size[0]]
        listing = KeywordFile(
            entries, gathering.terms(project), notes=notes, places=project.folders
        )
        return _export_file(project, kind, path, listing)
    except OSError as error:
        raise cannot_write(path or project.folder, error) from error


def _chosen(project: Project, pictures: Sequence[int] | None) -> Chosen:
    project.sync()
    columns = project.pictures.columns
    ids: Ints
    if pictures is None:
        ids = np.flatnonzero(columns.listed & ~columns.having(Status.STACKED))
    else:
        ids = distinct(np.fromiter(pictures, np.int64))
    return Chosen(columns, columns.by_path(ids))


def _not_held(project: Project) -> list[str]:
    """Notes on what is no decision, and so in no export, but cannot be computed again either."""
    in_use = {
        "models": bool(project.catalog.inherited()),
        "features": project.settings.features.startswith(OWN),
    }
    return [
        f"The export does not hold the {name} in {project.directory / name}. Keep a copy of those."
        for name, is_used in in_use.items()
        if is_used
    ]


def _worth_listing(kind: Format, entries: Iterable[Entry]) -> tuple[list[Entry], list[str]]:
    """An empty row says "no keywords", so pictures that nobody has looked at get none unasked."""
    if kind.name == "label-studio":
        return list(entries), []
    kept, lost = [], 0
    for entry in entries:
        if entry.labelled or entry.suggestions or (entry.split and kind.holds_unknown):
            kept.append(entry)
        else:
            lost += bool(entry.split)
    note = (
        f"Left out {counted(lost, 'unlabelled picture')} of the splits. JSON Lines can list them."
    )
    return kept, [note] * bool(lost)


def _sidecar_root(project: Project, kind: Format, path: Path | None) -> Folders:
    if path and path.resolve() != project.folder:
        if kind.name == "embedded":
            raise TagfieldError("Embedded keywords go into the pictures themselves. Leave out -o.")
        return mirror(project, path)
    if not project.folders.further:  # Of several, those that are offline are left out.
        make_folder(project, project.folder)
    return project.folders


def _export_file(project: Project, kind: Format, path: Path, listing: KeywordFile) -> ExportReport:
    assert kind.write
    notes = list(listing.notes)
    if kind.cannot_hold:
        entries, lost = _holdable(kind, listing.entries)
        notes += lost
        terms = [term for term in listing.terms if not kind.cannot_hold.search(term.keyword)]
        listing = replace(listing, entries=entries, terms=terms)
    if kind.name in ("xlsx", "cvat"):
        unnamed = [entry.name for entry in listing.entries if NOT_IN_XML.search(entry.name)]
        notes += [f"{name!r} was left out: its name has a control character." for name in unnamed]
        listing = replace(listing, entries=[e for e in listing.entries if e.name not in unnamed])
    notes += kind.write(path, listing) or ()
    if path.stem == "metadata" and any(project.folders.split(e.name)[0] for e in listing.entries):
        notes.append(
            "Hugging Face opens no picture of a further folder. Export a search for `folder:.` "
            "instead, or the format class-folders, which copies them all."
        )
    listed = filter(None, (project.pictures.at(entry.name) for entry in listing.entries))
    if missing := sum(picture.status == Status.MISSING for picture in listed):
        notes.append(f"The export lists {counted(missing, 'picture')} missing from the folder.")
    return ExportReport(len(listing.entries), notes)


def _export_beside(
    project: Project,
    kind: Format,
    root: Folders,
    chosen: Chosen,
    found: Iterable[Entry],
    options: Embedding,
    disclosure: Disclosure,
    progress: Progress,
) -> ExportReport:
    aliased = [e._replace(keywords=tuple(disclosure.with_aliases(e.keywords))) for e in found]
    entries, notes = _holdable(kind, aliased)
    notes += disclosure.notes(chosen.ids.data)
    keywords = {
        picture: (*entry.keywords, *(each.keyword for each in entry.suggestions))
        for picture, entry in zip(chosen.ids.data, entries, strict=True)
    }
    keyworded = Chosen(chosen.columns, np.fromiter(filter(keywords.get, keywords), np.int64))
    if missing := sum(picture.status == Status.MISSING for picture in keyworded):
        notes.append(f"Left out {counted(missing, 'picture')} missing from the folder.")
    offline = project.offline()
    if away := sum(picture.root in offline for picture in keyworded):
        notes.append(f"Left out {counted(away, 'picture')} offline. Export again later.")
    with open_ledger(project.directory, project.database, project.pictures) as ledger:
        sync = KeywordSync(project, ledger, root, keywords, options, disclosure)
        outcome = sync.run(kind.name, progress)
    notes += [*outcome.notes, *outcome.failures]
    return ExportReport(len(outcome.pictures), notes, len(outcome.failures), outcome.refused)


def _export_changes(
    project: Project, path: Path, chosen: Chosen, since: str | None, bulk: bool
) -> ExportReport:
    names = {picture.id: picture.path for picture in chosen}
    changes = changes_since_import(project, since, bulk)
    rows = [(names[picture], *rest) for picture, *rest in changes if picture in names]
    write_changes(path, rows)
    return ExportReport(len({row[0] for row in rows}))


def _holdable(kind: Format, entries: Sequence[Entry]) -> tuple[list[Entry], list[str]]:
    """The entries without the keywords that the format cannot hold, and a note for each."""
    used = {k for entry in entries for k in (*entry.keywords, *dict(entry.suggestions))}
    lost = {keyword for keyword in used if kind.cannot_hold and kind.cannot_hold.search(keyword)}
    kept = [
        entry._replace(
            keywords=tuple(keyword for keyword in entry.keywords if keyword not in lost),
            suggestions=tuple(each for each in entry.suggestions if each.keyword not in lost),
        )
        for entry in entries
    ]
    cause = "a comma or a line break" if kind.name == "txt" else "a control character"
    return kept, [f"“{k}” was left out: this format cannot hold {cause}." for k in sorted(lost)]
