"""The program, and the one place where an error becomes a line and an exit status."""

import atexit
import errno
import gc
import io
import sys

import click

from tagfield.cli.commands import LateCommands
from tagfield.cli.console import warn
from tagfield.errors import DiskFull, TagfieldError


@click.group(cls=LateCommands)
@click.version_option(package_name="tagfield", message="tagfield %(version)s")
def app() -> None:
    """Keyword a picture collection in your own vocabulary."""


def main() -> None:
    atexit.register(gc.freeze)  # Collecting garbage on the way out is a tenth of a quick command.
    gc.set_threshold(300_000)  # A large vocabulary would be examined again and again as it loads.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        # On Windows, a query such as `bird*` would become the names of files in the directory.
        sys.exit(app(standalone_mode=False, windows_expand_args=False))
    except click.Abort:
        sys.exit(130)
    except click.ClickException as error:
        warn(error.format_message())
        sys.exit(2)
    except (TagfieldError, OSError) as error:
        if isinstance(error, OSError) and error.errno == errno.ENOSPC:
            error = DiskFull(error.filename or "the output")
        warn(f"Error: {error}")
        sys.exit(1)
