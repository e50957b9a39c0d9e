"""A table of embeddings, one row for each picture, as `.npz` or Parquet."""

import zipfile
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from tagfield.arrays import Floats
from tagfield.errors import TagfieldError
from tagfield.runtime.atomic import replacing

SUFFIXES = (".npz", ".parquet")
_NAMES = (
    "names",
    "file_name",
    "filename",
    "filenames",
    "filepath",
    "path",
    "paths",
    "image",
    "images",
)
_VECTORS = ("vectors", "vector", "embeddings", "embedding", "features")


class Embeddings(NamedTuple):
    names: list[str]
    vectors: Floats
    """(names, width)"""
    unused: Sequence[str] = ()
    """The file's other arrays or columns."""


def read_embeddings(path: Path) -> Embeddings:
    if not path.is_file():
        raise TagfieldError(f"There is no file {path}.")
    try:
        arrays = _from_npz(path) if _suffix(path) == ".npz" else _from_parquet(path)
    except (OSError, ValueError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise TagfieldError(f"{path.name} cannot be read: {error}") from error
    texts = {
        key: each for key, each in arrays.items() if each.dtype.kind in "SU" and each.ndim == 1
    }
    tables = {
        key: each for key, each in arrays.items() if each.dtype.kind in "fiub" and each.ndim == 2
    }
    found = ", ".join(f"{key} {each.shape}" for key, each in arrays.items()) or "nothing"
    named, held = _choice(texts, _NAMES), _choice(tables, _VECTORS)
    if named is None or held is None:
        raise TagfieldError(
            f"{path.name} must have `names`, as text, and `vectors`, as numbers in the shape "
            f"(pictures, width). It has {found}."
        )
    names, vectors = arrays[named], arrays[held]
    if len(names) != len(vectors) or not vectors.size:
        raise TagfieldError(f"{path.name} must have one vector for each name. It has {found}.")
    listed = [name.decode() if isinstance(name, bytes) else name for name in names.tolist()]
    return Embeddings(listed, vectors, [key for key in arrays if key not in (named, held)])


def write_embeddings(path: Path, table: Embeddings) -> None:
    with replacing(path) as draft:
        if _suffix(path) == ".npz":
            with draft.open("wb") as file:
                np.savez(file, names=np.array(table.names, str), vectors=table.vectors)
            return
        import pyarrow as pa
        import pyarrow.parquet as pq

        vectors = pa.FixedSizeListArray.from_arrays(table.vectors.ravel(), table.vectors.shape[1])
        pq.write_table(pa.table({"file_name": table.names, "embedding": vectors}), draft)


def _suffix(path: Path) -> str:
    if path.suffix.lower() not in SUFFIXES:
        raise TagfieldError(f"A table of features is a .npz or .parquet file, not {path.name}.")
    return path.suffix.lower()


def _choice(arrays: Mapping[str, Any], usual: Sequence[str]) -> str | None:
    """The only one, or else the one with the most usual name."""
    by_name = {key.lower(): key for key in arrays}
    likely = (
        by_name[name]
        for name in (*usual, *(by_name if len(arrays) == 1 else ()))
        if name in by_name
    )
    return next(likely, None)


def _from_npz(path: Path) -> dict[str, np.ndarray]:
    if not zipfile.is_zipfile(path):
        raise ValueError("it is damaged, or was not written by numpy.savez.")
    with np.load(path, allow_pickle=False) as file:
        try:
            return {key: np.asarray(file[key]) for key in file}
        except ValueError as error:
            advice = "Save names as `numpy.array(names, str)`, and vectors all of one width"
            raise ValueError(f"{advice} ({error}).") from error


def _from_parquet(path: Path) -> dict[str, np.ndarray]:
    """A column of lists is a table. Without one, so are the columns of fractions together."""
    import pyarrow as pa
    import pyarrow.compute as pc
    import pyarrow.parquet as pq

    table, arrays = pq.read_table(path), {}
    for name, column in zip(table.column_names, table.columns, strict=True):
        inner = column.type.field(0).type if column.type.num_fields == 1 else pa.null()
        if pa.types.is_floating(inner) or pa.types.is_integer(inner):
            widths = pc.list_value_length(column).fill_null(0).to_numpy()
            if len(odd := np.flatnonzero(widths != widths[:1])):
                sizes = f"{widths[odd[0]]} values in row {odd[0] + 1}, and {widths[0]} in the first"
                raise ValueError(f"“{name}” has {sizes}.")
            arrays[name] = (
                pc.list_flatten(column).to_numpy().reshape(len(widths), widths.max(initial=0))
            )
        else:
            values = column.to_numpy()
            arrays[name] = values.astype(str) if "string" in str(column.type) else values
    fractions = [name for name, each in arrays.items() if each.dtype.kind == "f"]
    if fractions and all(each.ndim == 1 for each in arrays.values()):
        arrays["vectors"] = np.column_stack([arrays.pop(name) for name in fractions])
    return arrays
