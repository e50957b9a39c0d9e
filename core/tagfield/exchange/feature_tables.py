"""Taking a table of embeddings as a project's features, and writing a project's own."""

import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tagfield.arrays import Floats
from tagfield.errors import TagfieldError
from tagfield.exchange.destinations import destination
from tagfield.features.kinds import KINDS, OWN, Own
from tagfield.folders import Folders
from tagfield.formats.embeddings import Embeddings, read_embeddings, write_embeddings
from tagfield.formats.folder_matching import FolderMatcher
from tagfield.indexing import describe_pictures, scan
from tagfield.indexing.locking import turn
from tagfield.indexing.own_features import OwnVectors, own_path, supply
from tagfield.learning.evidence import project_vectors
from tagfield.progress import Progress, silent
from tagfield.project import Project
from tagfield.store.failures import writing
from tagfield.store.snapshots import save_snapshot
from tagfield.wording import counted


class CouldGoOn(TagfieldError):
    """A refusal that an option of `import_features` lifts."""

    def __init__(self, reason: str, offer: str, option: str) -> None:
        super().__init__(f"{reason} {offer} with the option `{option}`.")
        self.reason, self.offer, self.option = reason, offer, option


@dataclass(frozen=True)
class FeaturesReport:
    features: str
    imported: int
    without_features: int
    """The pictures that still have no vector, and so get no suggestions."""
    unmatched: list[str]
    unused_columns: list[str]

    def summary(self) -> str:
        parts = [f"{counted(self.imported, 'picture')} got {self.features} features."]
        if self.without_features:
            parts.append(f"Still without any: {counted(self.without_features, 'picture')}.")
        if self.unmatched:
            parts.append(f"Matching no picture: {_some(self.unmatched)}.")
        if self.unused_columns:
            parts.append(f"Not used: {_some(self.unused_columns)}.")
        return " ".join(parts)


def import_features(
    project: Project,
    path: Path,
    progress: Progress = silent,
    *,
    replace: bool = False,
    partial: bool = False,
    apart: bool = False,
) -> FeaturesReport:
    """Adds the table's rows to those that are there, or with `replace` starts anew.

    A name that matches no picture is an error, unless the table may be taken in part.
    """
    table, current = read_embeddings(path), KINDS[project.settings.features or "classic"]
    kind = Own(table.vectors.shape[1])
    kind.comparable(table.vectors, table.names)
    if isinstance(current, Own) and current.size != kind.size and not replace:
        raise CouldGoOn(
            f"{path.name} has vectors of {kind.size} values, and this project's have "
            f"{current.size}.",
            "Start anew with these",
            "replace",
        )
    scan(project, progress, apart)
    describe_pictures(project, OWN, progress, apart=apart)
    contents = {picture.path: picture.content for picture in project.pictures if picture.content}
    rows, unmatched = matched_rows(table, contents, project.folders)
    if unmatched and not (partial and rows):
        message = (
            f"Nothing was imported. No single picture matches {len(unmatched):,} of the "
            f"{counted(len(table.names), 'name')} in {path.name}: {_some(unmatched)}."
        )
        raise CouldGoOn(message, "Take the others", "partial") if rows else TagfieldError(message)
    with turn(project, kind.name, progress):
        _store(project, kind, {contents[name]: row for name, row in rows.items()}, replace)
        lacking = supply(project, kind)
    project.configure(features=kind.name)
    return FeaturesReport(kind.name, len(rows), lacking, unmatched, list(table.unused))


def export_features(project: Project, path: Path | None) -> int:
    """Each present picture's vector. Returns how many there were."""
    vectors, path = project_vectors(project), destination(project, path)
    pictures = sorted(
        (project.pictures[p] for p in np.flatnonzero(vectors.ready).tolist()), key=lambda p: p.path
    )
    if isinstance(kind := KINDS[vectors.kind], Own):
        found = OwnVectors.read(project, kind).by_content()
    else:
        pages = project.cache.vectors_after(kind.name, 0)
        found = {
            c: row for _, contents, rows in pages for c, row in zip(contents, rows, strict=True)
        }
    if not (pictures := [picture for picture in pictures if picture.content in found]):
        raise TagfieldError("No picture has features yet. Index the project first.")
    rows = np.array([found[picture.content] for picture in pictures], np.float32)
    with writing(path):
        write_embeddings(path, Embeddings([picture.path for picture in pictures], rows))
    return len(pictures)


def matched_rows(
    table: Embeddings, pictures: Iterable[str], folders: Folders
) -> tuple[dict[str, Floats], list[str]]:
    """Each picture's row, and the table's names that match none. They match as a keyword file's."""
    paths, rows, unmatched = list(pictures), dict[str, Floats](), []
    matches = FolderMatcher({path: at for at, path in enumerate(paths)}, folders).match(table.names)
    for name, row in zip(table.names, table.vectors, strict=True):
        if (at := matches[name].picture) is None:
            unmatched.append(name)
        elif not np.array_equal(rows.setdefault(paths[at], row), row):
            raise TagfieldError(f"The table has two different vectors for {paths[at]}.")
    return rows, unmatched


def _store(project: Project, kind: Own, rows: Mapping[str, Floats], replace: bool) -> None:
    path, after = own_path(project, kind), {c: row.astype(np.float32) for c, row in rows.items()}
    edition = time.time_ns()  # Not counted from 0: the cache may have those of a file that is lost.
    if path.exists() and not replace:
        kept = OwnVectors.read(project, kind)
        before = kept.by_content()
        if all(np.array_equal(before.get(c, row), row) for c, row in after.items()):
            edition = kept.edition
        after = before | after
    save_snapshot(path, OwnVectors(tuple(after), np.array(list(after.values())), edition))


def _some(names: list[str]) -> str:
    return ", ".join(names[:5]) + (f" and {len(names) - 5:,} more" if len(names) > 5 else "")
