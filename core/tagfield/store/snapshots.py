"""Dataclasses of arrays in a file, without pickle.

The file holds numbers and a JSON outline. What is built from them is decided by the type that the
reader asks for, never by the file.
"""

import json
import math
import zlib
from dataclasses import fields, is_dataclass
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from tagfield.errors import cannot_write
from tagfield.runtime.atomic import replacing
from tagfield.runtime.foreground import give_way

T = TypeVar("T")

_SLICE = 500_000
"""Values."""


def save_snapshot(path: Path, value: object, **said: object) -> None:
    """`said` is for `snapshot_header`."""
    arrays: list[np.ndarray] = []
    outline = json.dumps(_outline(value, arrays))
    header = {"outline": outline, "checksum": _checksum(outline, arrays)}
    header |= {name: str(each) for name, each in said.items()}
    try:
        path.parent.mkdir(exist_ok=True)
        with replacing(path) as draft:
            draft.touch()
            usual = draft.stat().st_mode  # The library's own file is one that only we can read.
            save_file({str(at): array for at, array in enumerate(arrays)}, draft, header)
            draft.chmod(usual)
    except (OSError, SafetensorError) as error:
        raise cannot_write(path, error) from error


def snapshot_header(path: Path) -> dict[str, str]:
    """Empty if the file is no snapshot."""
    try:
        with safe_open(path, "numpy") as file:
            return dict(file.metadata() or {})
    except (OSError, SafetensorError):
        return {}


def load_snapshot(path: Path, kind: type[T], **field_types: type) -> T | None:
    """None if the file is absent, damaged, or holds another shape.

    `field_types` gives the class of any field of `kind` that is annotated with a protocol, or
    `NoneType` to leave it unread. A field that the file lacks has its default.
    """
    hints = {kind: get_type_hints(kind) | field_types}
    try:
        with safe_open(path, "numpy") as file:
            header = file.metadata()
            arrays = [_read(file, str(at)) for at in range(len(file.keys()))]
        if header["checksum"] != _checksum(header["outline"], arrays):
            return None
        value: T = _build(kind, json.loads(header["outline"]), arrays, hints)
    except (OSError, SafetensorError, LookupError, TypeError, ValueError):
        return None
    return value


def _read(file: Any, name: str) -> np.ndarray:
    """A large array comes in slices, since reading holds the interpreter's lock."""
    give_way()
    stored = file.get_slice(name)
    rows, *rest = stored.get_shape()
    step = max(_SLICE // max(math.prod(rest), 1), 1)
    if rows <= step:
        return np.asarray(file.get_tensor(name))
    array = np.empty((rows, *rest), stored[:1].dtype)
    for start in range(0, rows, step):
        array[start : start + step] = stored[start : min(start + step, rows)]
    return array


def _checksum(outline: str, arrays: list[np.ndarray]) -> str:
    checksum = zlib.crc32(outline.encode())
    for array in arrays:
        checksum = zlib.crc32(array.reshape(-1).view(np.uint8).data, checksum)
    return str(checksum)


def _outline(value: Any, arrays: list[np.ndarray]) -> Any:
    if isinstance(value, np.ndarray):
        arrays.append(np.ascontiguousarray(value))
        return {"array": len(arrays) - 1}
    if is_dataclass(value):
        return {"fields": {f.name: _outline(getattr(value, f.name), arrays) for f in fields(value)}}
    if isinstance(value, dict):
        return {"items": [[_outline(part, arrays) for part in item] for item in value.items()]}
    if isinstance(value, tuple):
        return [_outline(part, arrays) for part in value]
    return value.item() if isinstance(value, np.generic) else value


def _build(kind: Any, outline: Any, arrays: list[np.ndarray], hints: dict[Any, Any]) -> Any:
    give_way()
    if kind is NoneType:
        return None
    if get_origin(kind) is UnionType:
        kind = next(option for option in get_args(kind) if option is not NoneType)
    match outline:
        case {"array": at}:
            return arrays[at]
        case {"fields": parts}:
            if kind not in hints:
                hints[kind] = get_type_hints(kind)
            names = (f.name for f in fields(kind) if f.name in parts)
            return kind(**{n: _build(hints[kind][n], parts[n], arrays, hints) for n in names})
        case {"items": items}:
            return {key: _build(get_args(kind)[1], part, arrays, hints) for key, part in items}
        case list():
            return tuple(_build(get_args(kind)[0], part, arrays, hints) for part in outline)
    return outline
