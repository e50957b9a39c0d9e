"""`tag`, `undo` and `redo`."""

from collections.abc import Sequence
from pathlib import Path

import click

from tagfield.cli.console import print_result
from tagfield.cli.options import image_argument, on_project
from tagfield.editing import tagging
from tagfield.editing.keywords import keywords_on, ruled_out_on
from tagfield.errors import TagfieldError
from tagfield.project import Project
from tagfield.store.records import State, Step


@click.command()
@on_project
@image_argument
@click.option("--add", multiple=True, metavar="K", help="Confirm a keyword.")
@click.option("--reject", multiple=True, metavar="K", help="Reject one.")
@click.option("--clear", multiple=True, metavar="K", help="Make one unknown.")
@click.option("--done/--not-done", default=None, help="The picture has all its keywords.")
def tag(
    folder: Path,
    image: str,
    add: Sequence[str],
    reject: Sequence[str],
    clear: Sequence[str],
    done: bool | None,
    directory: Path | None,
    as_json: bool,
) -> None:
    """Record decisions about a picture, and print where it stands."""
    with Project(folder, directory) as project:
        picture = project.picture(image)
        cleared = [project.vocabulary.require(name) for name in clear]
        tagging.tag(project, [picture.id], confirm=add, reject=reject, clear=cleared, done=done)
        decided = {
            "confirmed": keywords_on(project, picture.id, State.CONFIRMED),
            "rejected": ruled_out_on(project, picture.id),
        }
        is_done = picture.id in project.catalog.done
    parts = [f"{state} {', '.join(names)}" for state, names in decided.items() if names]
    if is_done:
        parts.append("done")
    text = f"{picture.path}: {'; '.join(parts) or 'no decisions'}"
    print_result({"image": picture.path, **decided, "done": is_done}, text, as_json)


@click.command()
@on_project
def undo(folder: Path, directory: Path | None, as_json: bool) -> None:
    """Undo the last step, whether it was taken here or in the window."""
    with Project(folder, directory) as project:
        _print_step(project.journal.undo(), "undo", "undone", as_json)


@click.command()
@on_project
def redo(folder: Path, directory: Path | None, as_json: bool) -> None:
    """Take again the step that was last undone."""
    with Project(folder, directory) as project:
        _print_step(project.journal.redo(), "redo", "redone", as_json)


def _print_step(step: Step | None, verb: str, participle: str, as_json: bool) -> None:
    if step is None:
        raise TagfieldError(f"There is nothing to {verb}.")
    print_result({participle: step.label}, f"{participle.capitalize()}: {step.label}", as_json)
