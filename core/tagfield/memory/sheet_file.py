"""The sheet in the cache. It is no snapshot, since reading one maps the file beside its copy."""

from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np

from tagfield.errors import cannot_write
from tagfield.memory.cells import Slots
from tagfield.memory.sheet import PAGE, Sheet
from tagfield.runtime.atomic import replacing
from tagfield.runtime.foreground import give_way

_NAME, _EARLIER = "scores.npz", "scores.safetensors"
_PLAIN = [each.name for each in fields(Sheet) if each.name != "pages"]


def save_sheet(directory: Path, sheet: Sheet) -> None:
    arrays: dict[str, Any] = {name: getattr(sheet, name) for name in _PLAIN}
    for at, page in enumerate(sheet.pages):
        arrays |= {f"{name}{at}": array for name, array in page._asdict().items()}
    try:
        directory.mkdir(exist_ok=True)
        with replacing(directory / _NAME) as draft:
            np.savez(draft, **arrays)
        (directory / _EARLIER).unlink(missing_ok=True)
    except OSError as error:
        raise cannot_write(directory / _NAME, error) from error


def load_sheet(directory: Path) -> Sheet | None:
    """None if it is absent or damaged."""

    def read(name: str) -> Any:
        give_way()
        array = file[name]
        return array if array.ndim else array.item()

    try:
        with (directory / _NAME).open("rb") as opened, np.load(opened) as file:
            sheet = Sheet(**{name: read(name) for name in _PLAIN})
            for at in range(-(-len(sheet.picture_stamps) // PAGE)):
                sheet.pages.append(Slots(*(read(f"{name}{at}") for name in Slots._fields)))
    except Exception:  # A damaged archive fails in a dozen ways.
        return None
    return sheet
