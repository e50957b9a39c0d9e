"""Workers on a Dask cluster. Each needs Tagfield, and the pictures at the same path."""

import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tagfield.errors import TagfieldError
from tagfield.features.extraction import Extracted, ExtractionPlan, extract
from tagfield.features.kind import Describer
from tagfield.features.workers import Extractors
from tagfield.progress import Progress, silent

CONNECT_SECONDS = 10

_loading = threading.Lock()
_backbones: dict[tuple[str, Path | None], Describer] = {}
"""On a worker: loaded once, and shared by its threads."""


@contextmanager
def cluster_workers(
    address: str, plan: ExtractionPlan, folders: list[Path], progress: Progress
) -> Iterator[Extractors]:
    try:
        import distributed
    except ImportError:
        raise TagfieldError("A cluster needs the optional Dask: pip install distributed") from None
    progress("Connecting to the cluster", 0, 0)
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise TagfieldError(f"Cannot reach a Dask scheduler at {address}: {error}") from error
    with client:
        while not client.nthreads():
            progress("Waiting for a worker to join the cluster", 0, 0)
            threading.Event().wait(0.2)
        yield _Cluster(client, plan, folders)


class _Cluster:
    def __init__(self, client: Any, plan: ExtractionPlan, folders: list[Path]) -> None:
        self.device = f"Dask cluster at {client.scheduler.address}"
        self._client = client
        self._folders = folders
        self._executor = client.get_executor(pure=False)
        # As a task's result the plan travels once, and is made again if its holder dies.
        self._plan = client.submit(
            ExtractionPlan, plan.kind, plan.codebook, plan.weights, pure=False
        )

    def capacity(self) -> int:
        """Follows the cluster as it grows and shrinks."""
        workers = self._client.scheduler_info(n_workers=-1).get("workers", {}).values()
        return 4 * max(1, sum(worker["nthreads"] for worker in workers))

    def submit(self, file: Path) -> Future[Extracted]:
        folder = next(filter(file.is_relative_to, self._folders), file.parent)
        with self._explained():
            future: Future[Extracted] = self._executor.submit(
                _extract_on_worker, file, self._plan, folder
            )
        return future

    def outcome(self, finished: Future[Extracted]) -> Extracted:
        from distributed import KilledWorker

        with self._explained():
            try:
                return finished.result()
            except KilledWorker:
                return Extracted(problem="each worker that tried to read it crashed")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except TagfieldError:
            raise
        except Exception as error:
            raise TagfieldError(
                f"The {self.device} failed ({error!r}). What was finished is kept."
            ) from error


def _extract_on_worker(file: Path, plan: ExtractionPlan, folder: Path) -> Extracted:
    if not folder.is_dir():
        raise TagfieldError(f"A worker cannot see {folder}. Mount it at that path on every worker.")
    if plan.codebook is not None:
        return extract(file, plan.load(silent))
    key = plan.kind.name, plan.weights
    with _loading:
        if key not in _backbones:
            _backbones[key] = plan.load(silent)
    return extract(file, _backbones[key])
