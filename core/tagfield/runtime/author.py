"""The name under which a person decides. It is theirs, so a copy of a project does not carry it."""

import getpass
import os
from contextlib import suppress

from tagfield.errors import TagfieldError, cannot_write
from tagfield.runtime.directories import data_directory

MAX_LENGTH = 200
_FILE = "author.txt"


def current_author() -> str:
    """`TAGFIELD_AUTHOR`, or else the name that was set, or else the login name."""
    if name := os.environ.get("TAGFIELD_AUTHOR", "").strip():
        return checked_name(name)
    with suppress(OSError):
        if name := (data_directory() / _FILE).read_text("utf-8", errors="replace").strip():
            return name
    with suppress(OSError, KeyError, ImportError):  # A container's or a service's user has none.
        return getpass.getuser()
    return ""


def set_author(name: str) -> None:
    """For every project on this computer. An empty name goes back to the login name."""
    path = data_directory() / _FILE
    try:
        path.write_text(checked_name(name), "utf-8")
    except OSError as error:
        raise cannot_write(path, error) from error


def checked_name(name: str) -> str:
    name = " ".join(name.split())
    if len(name) > MAX_LENGTH or name.encode(errors="replace").decode() != name:
        raise TagfieldError(f"An author's name is text of at most {MAX_LENGTH} characters.")
    return name
