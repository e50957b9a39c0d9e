"""`menu`: Tagfield's entry among the desktop's programs."""

import click

from tagfield.cli.console import print_result
from tagfield.cli.options import json_option
from tagfield.runtime.menu import add_to_menu, remove_from_menu
from tagfield_resources import icon_path


@click.command()
@click.option("--remove", is_flag=True, help="Take the entry out again.")
@json_option
def menu(remove: bool, as_json: bool) -> None:
    """Add Tagfield to the desktop's menu, with its icon. The entry starts this installation."""
    if not remove:
        entry = add_to_menu(icon_path("png"))
        print_result({"added": str(entry)}, f"Tagfield is in the menu: {entry}", as_json)
    elif removed := remove_from_menu():
        print_result({"removed": str(removed)}, f"Removed {removed}.", as_json)
    else:
        print_result({"removed": None}, "Tagfield was not in the menu.", as_json)
