"""`tag`, `undo` and `redo`."""

from typing import Annotated

import typer

from tagfield.cli.console import print_result
from tagfield.cli.options import Folder, Image, Json, ProjectDirectory
from tagfield.editing import tagging
from tagfield.editing.keywords import keywords_on, ruled_out_on
from tagfield.errors import TagfieldError
from tagfield.project import Project
from tagfield.store.records import State, Step


def tag(
    folder: Folder,
    image: Image,
    add: Annotated[list[str] | None, typer.Option(metavar="K", help="Confirm a keyword.")] = None,
    reject: Annotated[list[str] | None, typer.Option(metavar="K", help="Reject one.")] = None,
    clear: Annotated[list[str] | None, typer.Option(metavar="K", help="Make one unknown.")] = None,
    done: Annotated[
        bool | None, typer.Option("--done/--not-done", help="The picture has all its keywords.")
    ] = None,
    directory: ProjectDirectory = None,
    as_json: Json = False,
) -> None:
    """Record decisions about a picture, and print where it stands."""
    with Project(folder, directory) as project:
        picture = project.picture(image)
        cleared = [project.vocabulary.require(name) for name in clear or ()]
        tagging.tag(
            project, [picture.id], confirm=add or (), reject=reject or (), clear=cleared, done=done
        )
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


def undo(folder: Folder, directory: ProjectDirectory = None, as_json: Json = False) -> None:
    """Undo the last step, whether it was taken here or in the window."""
    with Project(folder, directory) as project:
        _print_step(project.journal.undo(), "undo", "undone", as_json)


def redo(folder: Folder, directory: ProjectDirectory = None, as_json: Json = False) -> None:
    """Take again the step that was last undone."""
    with Project(folder, directory) as project:
        _print_step(project.journal.redo(), "redo", "redone", as_json)


def _print_step(step: Step | None, verb: str, participle: str, as_json: bool) -> None:
    if step is None:
        raise TagfieldError(f"There is nothing to {verb}.")
    print_result({participle: step.label}, f"{participle.capitalize()}: {step.label}", as_json)
