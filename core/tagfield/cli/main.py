"""The commands, and the one place where an error becomes a line and an exit status."""

import io
import sys

import typer

from tagfield.cli import (
    annotate,
    backups,
    benchmark,
    evaluate,
    graph,
    index,
    keywords,
    review,
    search,
    status,
    suggest,
    tag,
    train,
    transfer,
)
from tagfield.cli.console import warn
from tagfield.errors import TagfieldError

app = typer.Typer(
    help="Keyword a picture collection in your own vocabulary.",
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.add_typer(keywords.app, name="keywords")
app.add_typer(benchmark.app, name="benchmark")
app.command()(annotate.annotate)
app.command()(index.index)
app.command("import")(transfer.import_keywords)
app.command()(transfer.export)
app.command()(tag.tag)
app.command()(tag.undo)
app.command()(tag.redo)
app.command()(train.train)
app.command()(train.settings)
app.command()(suggest.suggest)
app.command()(suggest.explain)
app.command()(review.queue)
app.command()(review.suspects)
app.command()(review.checked)
app.command()(review.accept)
app.command(context_settings=search.TAKES_A_QUERY)(review.hold_out)
app.command(context_settings=search.TAKES_A_QUERY)(search.search)
app.command()(search.similar)
app.command()(search.duplicates)
app.command()(status.status)
app.command()(backups.backups)
app.command()(evaluate.evaluate)
app.command()(graph.graph)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        sys.exit(app(standalone_mode=False))
    except typer.Abort:
        sys.exit(130)
    except typer.TyperException as error:
        warn(error.format_message())
        sys.exit(2)
    except (TagfieldError, OSError) as error:
        warn(f"Error: {error}")
        sys.exit(1)
