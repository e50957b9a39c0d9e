"""Finding a publisher's files: in a folder that the person names, or else on the hub."""

import hashlib
import os
import threading
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tagfield.errors import Cancelled, TagfieldError
from tagfield.progress import Progress
from tagfield.runtime.directories import cache_directory

TENSORS = "model.safetensors"


class DownloadFailed(TagfieldError):
    """The hub could not be reached, or the transfer broke off."""


@dataclass(frozen=True)
class Publication:
    """A model on the Hugging Face hub, at one revision."""

    title: str
    repository: str
    revision: str
    checksum: str
    """The SHA-256 of its tensors' file."""


DINOV2 = Publication(
    "DINOv2",
    "facebook/dinov2-small",
    "ed25f3a31f01632728cabb09d1542f84ab7b0056",
    "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
)
SIGLIP2 = Publication(
    "SigLIP 2",
    "google/siglip2-base-patch16-224",
    "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",
    "612923381c76ec5a9bed335d1c48827e3f2e506ac31b044b63b2031fadee6a0b",
)


@dataclass(frozen=True)
class Weights:
    """Where a publication's files come from: `folder`, or the hub if that is None."""

    publication: Publication
    folder: Path | None

    @classmethod
    def locate(cls, publication: Publication, folder: Path | None) -> "Weights":
        """`folder` defaults to TAGFIELD_WEIGHTS. It may hold one subfolder for each model."""
        named = folder or os.environ.get("TAGFIELD_WEIGHTS")
        if not named:
            return cls(publication, None)
        root = Path(named).expanduser().resolve()
        inner = root / publication.repository.partition("/")[2]
        return cls(publication, inner if inner.is_dir() else root)

    def stamp(self) -> str:
        """Tells apart what is built from different weights, without fetching them."""
        if self.folder is None:
            return self.publication.revision[:12]
        status = self._in_folder(self.folder, TENSORS).stat()
        identity = repr((self.folder, status.st_size, status.st_mtime_ns))
        return hashlib.sha256(identity.encode()).hexdigest()[:12]

    def checksum(self) -> str:
        """The same for every copy of one checkpoint. It takes seconds, and so is remembered."""
        if self.folder is None:
            return self.publication.checksum
        note = cache_directory() / "backbones" / f"{self.stamp()}.sha256"
        with suppress(OSError, ValueError):
            if len(remembered := note.read_text("ascii")) == len(self.publication.checksum):
                return remembered
        with (self.folder / TENSORS).open("rb") as file:
            checksum = hashlib.file_digest(file, "sha256").hexdigest()
        with suppress(OSError):
            note.parent.mkdir(parents=True, exist_ok=True)
            note.write_text(checksum, "ascii")
        return checksum

    def fetch(self, name: str, progress: Progress) -> Path:
        if self.folder is None:
            return _download(self.publication, name, progress)
        return self._in_folder(self.folder, name)

    def _in_folder(self, folder: Path, name: str) -> Path:
        if not (folder / name).is_file():
            raise TagfieldError(
                f"The weights folder {folder} has no {name} from {self.publication.repository}."
            )
        return folder / name


def _download(publication: Publication, name: str, progress: Progress) -> Path:
    """Transfers on a thread of its own, so that a stalled connection cannot hold up Cancel."""
    transfer = _Transfer()
    threading.Thread(target=transfer.run, args=(publication, name), daemon=True).start()
    try:
        while not wait([transfer.path], timeout=0.2).done:
            if transfer.started:
                stage = f"Downloading {publication.title} (MB)"
                progress(stage, transfer.done // 10**6, transfer.total // 10**6)
    finally:
        transfer.abandoned = True
    if error := transfer.path.exception():
        raise DownloadFailed(
            f"Could not download {publication.title} ({_cause(error)}). Try again, name a folder "
            "that holds its weights, or choose the classic features, which need no download."
        ) from error
    return transfer.path.result()


def _cause(error: BaseException) -> str:
    """In a few words, where the hub's client writes paragraphs."""
    if (response := getattr(error, "response", None)) is not None:
        return f"the hub answered with status {response.status_code}"
    if error.__cause__:
        return _cause(error.__cause__)
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    return "the hub cannot be reached, or the transfer broke off"


class _Transfer:
    def __init__(self) -> None:
        self.path: Future[Path] = Future()
        self.done = self.total = 0
        self.started = self.abandoned = False

    def run(self, publication: Publication, name: str) -> None:
        try:
            from huggingface_hub import hf_hub_download, try_to_load_from_cache

            file = publication.repository, name
            found = try_to_load_from_cache(*file, revision=publication.revision)
            if not isinstance(found, str):
                self.started = True
                found = hf_hub_download(
                    *file, revision=publication.revision, tqdm_class=self._bar()
                )
            self.path.set_result(Path(found))
        except Exception as error:
            self.path.set_exception(error)

    def _bar(self) -> type:
        """The hub's client reports progress only to a class like tqdm's."""
        from tqdm import tqdm

        transfer = self

        class Bar(tqdm):
            def __init__(self, **options: Any) -> None:
                super().__init__(**options | {"disable": True})

            def update(self, n: float | None = 1) -> None:
                if transfer.abandoned:
                    raise Cancelled
                self.n += n or 0
                transfer.done = max(transfer.done, int(self.n))
                transfer.total = max(transfer.total, int(self.total or 0))

        return Bar
