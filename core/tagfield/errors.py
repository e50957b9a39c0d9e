"""The errors that a person is meant to read."""

import errno
import os


class TagfieldError(Exception):
    """A failure whose message names the cause in one line.

    >>> pictures.keywords("lost.png")
    Traceback (most recent call last):
    tagfield.errors.TagfieldError: There is no picture “lost.png” ...
    """


class DiskFull(TagfieldError):
    def __init__(self, path: os.PathLike[str] | str) -> None:
        super().__init__(
            f"The disk is full, so {path} could not be written. Free some space and try again; "
            "all that was saved before is safe."
        )


def cannot_write(path: os.PathLike[str] | str, error: Exception, advice: str = "") -> TagfieldError:
    """`advice` is for any cause but a full disk. A compiled library gives that only in words."""
    if any(os.strerror(code) in str(error) for code in (errno.ENOSPC, errno.EDQUOT)):
        return DiskFull(path)
    cause = getattr(error, "strerror", None) or error
    return TagfieldError(f"Cannot write {path}: {cause}. {advice}".rstrip())


class Cancelled(Exception):
    """Raised by a progress callback to stop the work that called it."""
