"""The sample collection that ships with Tagfield."""

import shutil
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

from filelock import FileLock

from tagfield.exchange.importing import apply_import, plan_file
from tagfield.features.backbones.weights import DownloadFailed
from tagfield.indexing import index
from tagfield.progress import Progress
from tagfield.project import Project
from tagfield.runtime import directories

SAMPLE_DIRECTORY = Path(__file__).with_name("sample_data")
SAMPLE_PICTURES = SAMPLE_DIRECTORY / "pictures"
SAMPLE_LABELS = SAMPLE_DIRECTORY / "keywords.jsonl"
"""Rows of `{"file_name", "keywords"}` for the two thirds of the pictures that come tagged."""


def copy_sample() -> Path:
    """The person's own writable copy of the pictures, made on first use and then left alone."""
    home = directories.data_directory()
    copy = home / "Sample"
    with FileLock(home / "Sample.lock"):
        if not copy.exists():
            with tempfile.TemporaryDirectory(prefix=".Sample-", dir=home) as scratch:
                _copy_pictures(Path(scratch, copy.name)).rename(copy)
    return copy


def _copy_pictures(folder: Path) -> Path:
    """Copies content alone, because an installed package may be read-only."""
    folder.mkdir()
    for picture in SAMPLE_PICTURES.iterdir():
        shutil.copyfile(picture, folder / picture.name)
    return folder


def prepare_sample(
    project: Project,
    progress: Progress,
    features: str | None = None,
    first: Callable[[], Iterable[int]] = tuple,
    apart: bool = False,
) -> str:
    """Index the copy and, the first time, import its keywords. Returns a notice, or ""."""
    notice = ""
    if not project.journal.steps():
        apply_import(project, plan_file(project, SAMPLE_LABELS, progress=progress), progress)
    try:
        index(project, features, progress, first=first, apart=apart)
    except DownloadFailed:
        if features:
            raise
        index(project, "classic", progress, first=first, apart=apart)
        notice = (
            "The neural features could not be downloaded, so the sample uses the classic ones, "
            "which are less accurate."
        )
    return notice
