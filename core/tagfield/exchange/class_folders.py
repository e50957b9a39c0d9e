"""Copies of the pictures in a folder for each class of a "one of" group, as trainers read them."""

import re
import shutil
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from tagfield.errors import TagfieldError
from tagfield.exchange.destinations import make_folder
from tagfield.formats.records import Entry
from tagfield.names import LEVEL_SEPARATOR, fold
from tagfield.progress import Progress
from tagfield.project import Project
from tagfield.splits import Split
from tagfield.wording import counted

_NOT_IN_A_NAME = re.compile(
    r'[:/\\|"*?<>\x00-\x1f]|^\.|[. ]$|^(?=(?i:con|prn|aux|nul|com\d|lpt\d)(\.|$))'
)
"""What some system refuses in a folder's name. The last are Windows' devices."""


def one_of_groups(project: Project) -> list[str]:
    return sorted(project.vocabulary.path(each.id) for each in project.vocabulary if each.one_of)


def write_class_folders(
    project: Project,
    path: Path | None,
    entries: Sequence[Entry],
    group: str | None,
    progress: Progress,
) -> tuple[int, list[str]]:
    """`path/[split/]class/picture`, whole or not at all. Returns a count, and notes."""
    parent, target = _group(project, group), _new_folder(project, path)
    is_split = any(entry.split for entry in entries)
    classes = {e.name: found.pop() for e in entries if len(found := _classes(e, parent)) == 1}
    names = {name: _NOT_IN_A_NAME.sub("_", name) for name in sorted(set(classes.values()))}
    if len(set(map(fold, names.values()))) < len(names):
        raise TagfieldError(f"Two keywords of “{parent}” would share a folder. Rename one.")
    there = [e for e in entries if e.name in classes and project.file(e.name).is_file()]
    if not there:
        raise TagfieldError(f"No picture has a keyword of “{parent}”.")
    used: Counter[str] = Counter()
    with tempfile.TemporaryDirectory(prefix=".", dir=target.parent) as scratch:
        draft = Path(scratch, "classes")
        for number, entry in enumerate(there):
            progress("Copying pictures", number, len(there))
            file = project.file(entry.name)
            folder = draft / ((entry.split or Split.TRAIN) if is_split else "")
            copy = first = folder / names[classes[entry.name]] / file.name
            while copy.exists():  # Namesakes from different folders.
                used[str(first)] += 1
                copy = first.with_stem(f"{file.stem}-{used[str(first)] + 1}")
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(file, copy)
        if target.exists():
            target.rmdir()
        draft.rename(target)
    left_out = {
        f"without one keyword of “{parent}”": len(entries) - len(classes),
        "missing, or part of a video": len(classes) - len(there),
    }
    notes = [f"Left out {counted(n, 'picture')} {why}." for why, n in left_out.items() if n]
    notes += [f"“{name}” is the folder “{safe}”." for name, safe in names.items() if name != safe]
    return len(there), notes


def _classes(entry: Entry, parent: str) -> set[str]:
    start = parent + LEVEL_SEPARATOR
    below = (keyword[len(start) :] for keyword in entry.keywords if keyword.startswith(start))
    return {path.partition(LEVEL_SEPARATOR)[0] for path in below}


def _group(project: Project, name: str | None) -> str:
    groups = one_of_groups(project)
    chosen = [project.vocabulary.path(project.vocabulary.require(name))] if name else groups
    if len(chosen) == 1 and chosen[0] in groups:
        return chosen[0]
    if not groups or name:
        raise TagfieldError(
            f"Class folders need a “one of” group. Make {f'“{name}”' if name else 'a keyword'} "
            "one in its properties, or with `keywords edit --one-of`."
        )
    raise TagfieldError(f"Choose with --group: {', '.join(groups)}.")


def _new_folder(project: Project, path: Path | None) -> Path:
    if path is None:
        raise TagfieldError("Name the folder to make with -o.")
    real = path.resolve()
    if project.folders.name_of(real) is not None or real.is_relative_to(project.directory):
        raise TagfieldError("Choose a place outside the project, or the copies would join it.")
    if real.exists() and (not real.is_dir() or any(real.iterdir())):
        raise TagfieldError(f"{path} is not an empty folder. Name a new one.")
    make_folder(project, real.parent)
    return real
