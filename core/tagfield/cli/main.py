"""The program, and the one place where an error becomes a line and an exit status."""

import atexit
import errno
import gc
import io
import sys
from typing import Annotated

import typer

import tagfield
from tagfield.cli.commands import LateCommands
from tagfield.cli.console import warn
from tagfield.errors import DiskFull, TagfieldError

app = typer.Typer(
    cls=LateCommands,
    help="Keyword a picture collection in your own vocabulary.",
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        print(f"tagfield {tagfield.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version and exit.")
    ] = False,
) -> None:
    """The options that come before a command."""


def main() -> None:
    atexit.register(gc.freeze)  # Collecting garbage on the way out is a tenth of a quick command.
    gc.set_threshold(100_000)  # A large vocabulary would be examined again and again as it loads.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        # On Windows, a query such as `bird*` would become the names of files in the directory.
        sys.exit(app(standalone_mode=False, windows_expand_args=False))
    except typer.Abort:
        sys.exit(130)
    except typer.TyperException as error:
        warn(error.format_message())
        sys.exit(2)
    except (TagfieldError, OSError) as error:
        if isinstance(error, OSError) and error.errno == errno.ENOSPC:
            error = DiskFull(error.filename or "the output")
        warn(f"Error: {error}")
        sys.exit(1)
