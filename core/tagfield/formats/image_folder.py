"""Hugging Face's image folder, whose `metadata` it reads only inside `train/` and `test/`."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from tagfield.errors import TagfieldError
from tagfield.splits import split_of_annotations

Records = list[dict[str, Any]]

_OURS = {"file_name", "keywords", "suggestions", "split"}


def write_by_split(
    path: Path,
    records: Records,
    write: Callable[[Path, Records], None],
    keys_in: Callable[[Path], Iterable[str]],
) -> list[str]:
    """Write `path` and, if it is an image folder's metadata, one like it in each split's folder."""
    parts: defaultdict[str, Records] = defaultdict(list)
    for record in records if path.stem == "metadata" else ():
        if folder := _split_folder(record["file_name"]):
            parts[folder].append(record | {"file_name": record["file_name"][len(folder) :]})
    files = {f"{at}{path.name}": part for at, part in parts.items() if (path.parent / at).is_dir()}
    for name in files:
        if (path.parent / name).exists() and not _is_ours(path.parent / name, keys_in):
            raise TagfieldError(f"{name} has other columns, which would be lost. Move it first.")
    write(path, records)
    for name, part in files.items():
        write(path.parent / name, part)
    if not files:
        return []
    notes = [f"Also wrote {', '.join(files)}, where Hugging Face looks for each split's keywords."]
    if outside := len(records) - sum(map(len, files.values())):
        notes.append(f"Pictures outside those folders, which it will not load: {outside:,}.")
    # It infers a type for each file, and refuses the folder if they differ or a split is empty.
    folders = {f"{each.name}/" for each in path.parent.iterdir() if each.is_dir()}
    is_typed = path.suffix == ".parquet"
    for folder in sorted({*filter(_split_folder, folders), *parts}):
        if not any(is_typed or record["keywords"] for record in parts.get(folder, ())):
            notes.append(
                f"{folder} has no keywords, so it will load the data set only if you split by "
                "folders and export metadata.parquet instead."
            )
    return notes


def _split_folder(name: str) -> str:
    """`data/train_images/` for a picture below it; empty if no folder is named for a split."""
    *folders, _ = name.split("/")
    depth = next((at for at, each in enumerate(folders, 1) if split_of_annotations(each)), 0)
    return "".join(f"{each}/" for each in folders[:depth])


def _is_ours(path: Path, keys_in: Callable[[Path], Iterable[str]]) -> bool:
    with suppress(TagfieldError, ValueError, TypeError):
        return _OURS.issuperset(keys_in(path))
    return False
