"""The errors that a person is meant to read."""

from os import PathLike


class TagfieldError(Exception):
    """A failure whose message names the cause in one line."""


class DiskFull(TagfieldError):
    def __init__(self, path: PathLike[str] | str) -> None:
        super().__init__(
            f"The disk is full, so {path} could not be written. Free some space and try again; "
            "all that was saved before is safe."
        )


class Cancelled(Exception):
    """Raised by a progress callback to stop the work that called it."""
