"""Results go to standard output; progress and warnings go to standard error."""

import json
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from tagfield.progress import Progress


def json_line(row: Mapping[str, Any]) -> str:
    return json.dumps(row, ensure_ascii=False)


def emit(row: Mapping[str, Any]) -> None:
    print(json_line(row))


def print_result(row: Mapping[str, Any], text: str, as_json: bool) -> None:
    """Print one result, as JSON or in words."""
    print(json_line(row) if as_json else text)


def warn(message: str) -> None:
    print(message, file=sys.stderr)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]], title: str = "") -> None:
    """Print a table whose cells are plain text, never markup."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(title=Text(title) if title else None, title_justify="left", box=None)
    for heading in headings:
        table.add_column(Text(heading), overflow="fold")
    for row in rows:
        table.add_row(*(Text(str(cell)) for cell in row))
    console = Console()
    (console if console.is_terminal else Console(width=200)).print(table)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on a terminal; elsewhere a line for each stage."""
    import rich.progress
    from rich.console import Console

    console = Console(stderr=True)
    bar = rich.progress.Progress(
        rich.progress.TextColumn("{task.description}", markup=False),
        rich.progress.BarColumn(),
        rich.progress.MofNCompleteColumn(),
        rich.progress.TimeRemainingColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not console.is_terminal,
    )
    tasks: dict[str, rich.progress.TaskID] = {}

    def advance(stage: str, done: int, total: int) -> None:
        if stage not in tasks:
            for task in tasks.values():
                bar.update(task, visible=False)
            tasks[stage] = bar.add_task(stage)
            if not console.is_terminal:
                warn(f"{stage}…")
        bar.update(tasks[stage], completed=done, total=total or None, visible=True)

    with bar:
        yield advance
