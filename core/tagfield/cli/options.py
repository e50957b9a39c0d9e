"""The arguments and options that the commands share."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

PATH = click.Path(path_type=Path)
TAKES_A_QUERY = {"ignore_unknown_options": True}
"""A query may begin with a minus, and is then no unknown option."""

project_option = click.option(
    "--project",
    "directory",
    type=PATH,
    metavar="DIR",
    help="Keep the project here, not in FOLDER/.tagfield.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON Lines.")
image_argument = click.argument("image", help="A picture's path inside FOLDER.")


def on_project(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command `FOLDER`, `--project` and `--json`."""
    folder_argument = click.argument("folder", type=PATH, help="The folder of pictures.")
    return folder_argument(project_option(json_option(command)))


class NumberRange(click.FloatRange):
    """Refuses `nan`, which is neither below nor above any bound."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if math.isnan(number := super().convert(value, param, ctx)):
            self.fail(f"{value} is not a number.", param, ctx)
        return number
