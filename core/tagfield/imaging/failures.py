"""Saying in a few words why a file gives no picture."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import UnidentifiedImageError

from tagfield.imaging import files
from tagfield.imaging.files import Unreadable

MAX_BYTES = 4 * 2**30
MAX_PIXELS = 400_000_000
MAX_JPEG_PIXELS = 1_000_000_000
"""Higher, because a JPEG is reduced while it is decoded."""

TRUNCATED = "truncated: the file ends before the picture does"


class TooLarge(Unreadable):
    """A picture past a limit, which no other decoder should try."""


def check_size(width: int, height: int, limit: int) -> None:
    if width * height > limit:
        raise TooLarge(
            f"{width:,} x {height:,} pixels is past the limit of {limit // 10**6:,} megapixels"
        )


@contextmanager
def reading(file: Path) -> Iterator[None]:
    """Checks a file's size, and turns whatever the block raises into `Unreadable`."""
    try:
        size = file.stat().st_size
        if size == 0:
            raise Unreadable("empty file")
        if size > MAX_BYTES and files.suffix(file) not in files.VIDEOS:
            raise Unreadable(f"the file is larger than the limit of {MAX_BYTES // 2**30} GB")
        yield
    except Exception as error:  # Damaged files make decoders raise errors of every kind.
        raise Unreadable(_cause(error), file) from error


def _cause(error: Exception) -> str:
    if isinstance(error, Unreadable):
        return error.cause
    if isinstance(error, UnidentifiedImageError):
        return "not an image in a supported format"
    if isinstance(error, MemoryError):
        return "there is not enough memory to decode it"
    if isinstance(error, OSError) and error.strerror:
        return f"the file cannot be opened ({error.strerror})"
    detail = " ".join(str(error).split())
    if "truncated" in detail.lower() or isinstance(error, EOFError):
        return TRUNCATED
    return f"truncated or damaged ({detail or type(error).__name__})"
