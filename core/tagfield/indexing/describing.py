"""Computing the features and thumbnails that are lacking, and storing them as they come."""

import logging
import time
from collections import Counter, defaultdict, deque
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
from tagfield.imaging.files import split_name
from tagfield.indexing.codebooks import current_codebook
from tagfield.indexing.crashes import CRASHED, Note, guarded, set_culprits_aside
from tagfield.indexing.locking import turn
from tagfield.indexing.noting import note_facts
from tagfield.indexing.scanning import require_folder
from tagfield.indexing.sources import wanted_source
from tagfield.indexing.storing import Pending, store_batch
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
        pending, with_vectors = _pending(project, kind, source)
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
            names = _in_order(project, pending, first)
            results = extract_all(workers, project.file, names, note)
            stage = f"Reading pictures on the {workers.device}"
            counts = _collect(project, kind, pending, results, stage, progress)
        regions_added = sum(counts[name] for name in with_vectors)
        return Work(counts.total() - regions_added, regions_added, workers.device)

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


def _pending(project: Project, kind: str, source: str) -> tuple[Pending, set[str]]:
    """The files to read, and those of them that lack only their regions.

    Unreadable files are tried again: a permission or a newer decoder may have come.
    """
    stored = project.cache.stored_as(kind, source)
    described = with_vectors = project.cache.described(stored)
    if isinstance(KINDS[kind], FindsRegions):
        described = with_vectors & project.cache.regions.described(stored)
    pending: Pending = defaultdict(list)
    offline = project.offline()
    for picture in (each for each in project.pictures if each.root not in offline):
        is_lacking = picture.status == Status.PRESENT and picture.content not in described
        if is_lacking or (picture.status == Status.UNREADABLE and picture.problem != CRASHED):
            pending[split_name(picture.path)[0]].append(picture)
    return dict(pending), {name for name in pending if pending[name][0].content in with_vectors}


def _lack_only_regions(project: Project, kind: str) -> bool:
    """A project from before regions works without them, so it must not need the network."""
    present = {p.content for p in project.pictures if p.status == Status.PRESENT}
    return bool(present) and present <= project.cache.described(kind)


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


def _in_order(
    project: Project, pending: Pending, first: Callable[[], Iterable[int]]
) -> Iterator[str]:
    """What `first` names at that moment; then files with decisions, which training waits for."""

    def is_undecided(name: str) -> bool:
        return not any(project.catalog.decisions_on(picture.id) for picture in pending[name])

    queue, waiting = deque(sorted(pending, key=is_undecided)), set(pending)
    while waiting:
        urgent = (split_name(project.pictures[picture].path)[0] for picture in first())
        name = next((name for name in urgent if name in waiting), None) or queue.popleft()
        if name in waiting:
            waiting.remove(name)
            yield name


def _collect(
    project: Project,
    kind: str,
    pending: Pending,
    results: Iterator[dict[str, Extracted]],
    stage: str,
    progress: Progress,
) -> Counter[str]:
    """Each file's number of pictures. Commits in batches, and what is in hand when stopped."""
    batch: dict[str, Extracted] = {}
    pictures: Counter[str] = Counter()
    committed = time.monotonic()
    try:
        progress(stage, 0, len(pending))
        for finished in results:
            batch |= finished
            pictures.update({name: len(extracted.frames) for name, extracted in finished.items()})
            files = len(pictures)
            if time.monotonic() - committed > COMMIT_SECONDS or files == len(pending):
                full, batch = batch, {}
                store_batch(project, kind, pending, full)
                require_folder(project)
                committed = time.monotonic()
            progress(stage, files, len(pending))
    finally:
        store_batch(project, kind, pending, batch)
    return pictures
