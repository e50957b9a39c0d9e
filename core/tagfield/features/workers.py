"""Keeping workers busy with files, in this process, in a second one or on a cluster."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Protocol

from threadpoolctl import threadpool_limits

from tagfield.features.extraction import Extracted, ExtractionPlan, extract
from tagfield.features.kind import Describer
from tagfield.progress import Progress
from tagfield.runtime.child import Child
from tagfield.runtime.foreground import is_in_use
from tagfield.runtime.parallel import core_count, cores_beside_window, one_blas_thread

_HEARTBEAT_SECONDS = 0.2


class Extractors(Protocol):
    @property
    def device(self) -> str:
        """Where the work is done, in plain words."""

    def capacity(self) -> int:
        """How many files to have under way at once."""

    def submit(self, file: Path) -> Future[Extracted]: ...

    def outcome(self, finished: Future[Extracted]) -> Extracted: ...


def extract_all(
    workers: Extractors,
    file_of: Callable[[str], Path],
    names: Iterator[str],
    note: Callable[[list[str]], None],
) -> Iterator[dict[str, Extracted]]:
    """Yields the files that have finished, by name, several times a second even if there are none.

    Names are drawn only as workers fall free, so their order may change while this runs.
    `note` is told all the names under way before another is begun.
    """
    running: dict[Future[Extracted], str] = {}
    while True:
        for name in islice(names, max(0, workers.capacity() - len(running))):
            note([*running.values(), name])
            running[workers.submit(file_of(name))] = name
        if not running:
            return
        finished, _ = wait(running, _HEARTBEAT_SECONDS, FIRST_COMPLETED)
        yield {running.pop(future): workers.outcome(future) for future in finished}


class _Threads:
    """A thread for each core takes a file from start to end; all its heavy steps free the GIL."""

    def __init__(self, describer: Describer) -> None:
        self.device = describer.device
        self._describer = describer
        self._pool = ThreadPoolExecutor(core_count(), "extraction")
        self._closing = threading.Event()

    def capacity(self) -> int:
        return 4 * core_count()

    def submit(self, file: Path) -> Future[Extracted]:
        return self._pool.submit(extract, file, self._describer, self._closing.is_set)

    def outcome(self, finished: Future[Extracted]) -> Extracted:
        return finished.result()

    def close(self) -> None:
        self._closing.set()
        self._pool.shutdown(cancel_futures=True)


@contextmanager
def local_workers(describer: Describer) -> Iterator[Extractors]:
    threads = _Threads(describer)
    with one_blas_thread():
        try:
            yield threads
        finally:
            threads.close()


class ChildExtractors:
    """The same threads in a second process."""

    def __init__(self, child: Child, plan: ExtractionPlan, progress: Progress) -> None:
        self.device = child.run(_load_in_child, plan, progress=progress)
        self._child = child

    def capacity(self) -> int:
        return cores_beside_window() if is_in_use() else 4 * core_count()

    def submit(self, file: Path) -> Future[Extracted]:
        return self._child.submit(_extract_in_child, file)

    def outcome(self, finished: Future[Extracted]) -> Extracted:
        return finished.result()


_loaded_in_child: list[Describer] = []


def _load_in_child(plan: ExtractionPlan, progress: Progress) -> str:
    _loaded_in_child[:] = [plan.load(progress)]
    threadpool_limits(1, "blas")
    return _loaded_in_child[0].device


def _extract_in_child(file: Path) -> Extracted:
    return extract(file, _loaded_in_child[0])
