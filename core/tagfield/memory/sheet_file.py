"""The sheet in the cache: its arrays end to end as NumPy saves them, and then their checksum.

It is no snapshot, since reading one of those maps the whole file beside its copy.
"""

import zlib
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np

from tagfield.errors import cannot_write
from tagfield.memory.cells import Slots
from tagfield.memory.sheet import PAGE, Sheet
from tagfield.runtime.atomic import replacing
from tagfield.runtime.foreground import give_way

_NAME, _EARLIER = "scores.arrays", "scores.safetensors"
_PLAIN = [each.name for each in fields(Sheet) if each.name != "pages"]


def save_sheet(directory: Path, sheet: Sheet) -> None:
    arrays = [np.asarray(getattr(sheet, name)) for name in _PLAIN]
    arrays += [array for page in sheet.pages for array in page]
    try:
        directory.mkdir(exist_ok=True)
        with replacing(directory / _NAME) as draft, draft.open("wb") as file:
            for array in (*arrays, np.array(_checksum(arrays))):
                np.save(file, array)
        (directory / _EARLIER).unlink(missing_ok=True)
    except OSError as error:
        raise cannot_write(directory / _NAME, error) from error


def load_sheet(directory: Path) -> Sheet | None:
    """None if it is absent or damaged."""
    arrays: list[np.ndarray] = []

    def read() -> Any:
        give_way()
        arrays.append(array := np.load(file))
        return array if array.ndim else array.item()

    try:
        with (directory / _NAME).open("rb") as file:
            sheet = Sheet(**{name: read() for name in _PLAIN})
            sheet.pages = [Slots(read(), read()) for _ in range(0, len(sheet.picture_stamps), PAGE)]
            return sheet if np.load(file) == _checksum(arrays) else None
    except Exception:  # A damaged header fails in a dozen ways.
        return None


def _checksum(arrays: list[np.ndarray]) -> int:
    checksum = zlib.crc32(
        repr((_PLAIN, [(each.shape, each.dtype.str) for each in arrays])).encode()
    )
    for array in arrays:
        checksum = zlib.crc32(array.reshape(-1).data, checksum)
    return checksum
