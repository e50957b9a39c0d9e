"""Computing the features and thumbnails that are lacking, and storing them as they come."""

import logging
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import NamedTuple

from tagfield.features.backbones.weights import DownloadFailed
from tagfield.features.cluster import cluster_workers
from tagfield.features.extraction import Extracted, ExtractionPlan
from tagfield.features.kind import FindsRegions, LearnsCodebook
from tagfield.features.kinds import KINDS
from tagfield.features.workers import ChildExtractors, Extractors, extract_all, local_workers
from tagfield.indexing.codebooks import current_codebook
from tagfield.indexing.crashes import CRASHED, Note, guarded, set_culprits_aside
from tagfield.indexing.locking import turn
from tagfield.indexing.noting import note_facts
from tagfield.indexing.pending import Pending
from tagfield.indexing.scanning import require_folder
from tagfield.indexing.sources import wanted_source
from tagfield.indexing.storing import store_batch
from tagfield.progress import Progress, silent
from tagfield.project import Project
from tagfield.runtime.child import Child, Crashed
from tagfield.store.records import Status

COMMIT_SECONDS = 1.0


class Work(NamedTuple):
    """Counted in pictures."""

    described: int = 0
    regions_added: int = 0
    """Those that had a vector, which they keep, and lacked only their regions."""
    device: str = ""


def describe_pictures(
    project: Project,
    kind: str,
    progress: Progress = silent,
    *,
    first: Callable[[], Iterable[int]] = tuple,
    weights: Path | None = None,
    scheduler: str | None = None,
    apart: bool = False,
    ready: Callable[[], None] = lambda: None,
) -> Work:
    """Gives every picture its facts and a vector.

    `ready` is called once nothing more has to be downloaded or learned.
    """

    def attempt(note: Note, child: Child | None) -> Work:
        note_facts(project, note, child, progress)
        features, codebook = KINDS[kind], None
        if isinstance(features, LearnsCodebook):
            codebook = current_codebook(project, features, note, child, progress)
        folder = weights or project.settings.weights
        plan = ExtractionPlan(features, codebook, Path(folder) if folder else None)
        source = wanted_source(project, features, plan.weights)
        pending = _pending(project, kind, source)
        if not pending:
            project.cache.use_source(kind, source)
            ready()
            return Work()
        try:
            starting = _workers(project, plan, scheduler, child, progress)
        except DownloadFailed as error:
            if not _lack_only_regions(project, kind):
                raise
            logging.getLogger(__name__).warning("The pictures have no regions yet. %s", error)
            ready()
            return Work()
        with starting as workers:
            project.cache.use_source(kind, source)
            ready()
            results = extract_all(workers, project.file, pending.names(first), note)
            stage = f"Reading pictures on the {workers.device}"
            done = _collect(project, kind, pending, results, stage, progress)
        return done._replace(device=workers.device)

    with turn(project, kind, progress):
        while True:
            try:
                with (
                    guarded(project, kind, progress) as note,
                    Child() if apart else nullcontext() as child,
                ):
                    return attempt(note, child)
            except Crashed:
                if not set_culprits_aside(project, kind, progress):
                    raise


def _pending(project: Project, kind: str, source: str) -> Pending:
    """Unreadable files are tried again: a permission or a newer decoder may have come."""
    stored = project.cache.stored_as(kind, source)
    columns = project.pictures.columns
    described = with_vectors = columns.among("content", project.cache.described(stored))
    if isinstance(KINDS[kind], FindsRegions):
        described = described & columns.among("content", project.cache.regions.described(stored))
    lacking = columns.having(Status.PRESENT) & ~described
    lacking |= columns.having(Status.UNREADABLE) & columns.mapped("problem", CRASHED.__ne__, bool)
    return Pending(project, lacking & ~columns.under(project.offline()), with_vectors)


def _lack_only_regions(project: Project, kind: str) -> bool:
    """A project from before regions works without them, so it must not need the network."""
    columns = project.pictures.columns
    present = columns.having(Status.PRESENT)
    described = columns.among("content", project.cache.described(kind))
    return bool(present.any() and described[present].all())


def _workers(
    project: Project,
    plan: ExtractionPlan,
    scheduler: str | None,
    child: Child | None,
    progress: Progress,
) -> AbstractContextManager[Extractors]:
    if scheduler:
        return cluster_workers(scheduler, plan, [place for _, place in project.folders], progress)
    if child:
        return nullcontext(ChildExtractors(child, plan, progress))
    return local_workers(plan.load(progress))


def _collect(
    project: Project,
    kind: str,
    pending: Pending,
    results: Iterator[dict[str, Extracted]],
    stage: str,
    progress: Progress,
) -> Work:
    """Commits in batches, and what is in hand when stopped."""
    batch: dict[str, Extracted] = {}
    by_having_vectors: Counter[bool] = Counter()
    files, committed = 0, time.monotonic()

    def commit() -> None:
        full = batch.copy()
        batch.clear()
        store_batch(project, kind, {name: pending.under_way.pop(name) for name in full}, full)

    try:
        progress(stage, 0, len(pending))
        for finished in results:
            batch |= finished
            files += len(finished)
            for name, extracted in finished.items():
                by_having_vectors[pending.has_vector(name)] += len(extracted.frames)
            if time.monotonic() - committed > COMMIT_SECONDS or files == len(pending):
                commit()
                require_folder(project)
                committed = time.monotonic()
            progress(stage, files, len(pending))
    finally:
        commit()
    return Work(by_having_vectors[False], by_having_vectors[True])
