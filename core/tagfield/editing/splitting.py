"""Putting pictures into the training, validation or test split. Each is one step to undo."""

import math
import re
from collections.abc import Iterable, Sequence

import numpy as np
import scipy

from tagfield.arrays import Ints, Sparse
from tagfield.errors import TagfieldError
from tagfield.models.stratification import deal, merged_groups
from tagfield.progress import Progress, silent
from tagfield.project import Project
from tagfield.runtime.foreground import politely
from tagfield.search.decided import confirmed_pictures
from tagfield.search.duplicates import near_duplicates
from tagfield.splits import Split, split_of_folder
from tagfield.wording import counted

_MOST_MISSED = 0.05
"""A split that misses its share by more says so."""


def set_split(project: Project, pictures: Sequence[int], split: Split | None) -> None:
    """None takes them out of every split, and they teach like those in training."""
    label = f"Put {counted(len(pictures), 'picture')} in {split or 'no'} split"
    _store(project, label, ((picture, split) for picture in pictures))


def split_by_folders(project: Project, pictures: Sequence[int]) -> list[str]:
    """By folders such as `train/`, `val/` and `test/`. Returns what the person should know."""
    found = {
        p: split for p in pictures if (split := split_of_folder(project.pictures[p].inner_path))
    }
    if not found:
        raise TagfieldError("No picture is in a folder named train, validation or test.")
    _store(project, "Split by folders", found.items())
    rest = len(pictures) - len(found)
    return [f"Left {counted(rest, 'picture')} in other folders as before."] * bool(rest)


def parse_shares(text: str) -> list[float]:
    """`80/10/10`, or `80/20` without validation."""
    try:
        return [float(part) for part in re.split(r"[/:,;\s]+", text.replace("%", "").strip())]
    except ValueError:
        raise TagfieldError(f"Write the shares like 80/10/10, not “{text}”.") from None


def split_at_random(
    project: Project,
    pictures: Sequence[int],
    shares: Sequence[float] = (80, 10, 10),
    seed: int = 0,
    *,
    by_occasion: bool = True,
    progress: Progress = silent,
) -> list[str]:
    """Each split gets its share of every keyword, but near-duplicates and occasions stay whole.

    Of two `shares`, the second is for testing. Returns what the person should know.
    """
    wanted = _checked_shares(shares)
    if seed < 0:
        raise TagfieldError("The seed cannot be negative.")
    if not len(pictures):
        raise TagfieldError("There are no pictures to split.")
    # By name, so that a seed gives the same split whatever the order of indexing was.
    ids = project.pictures.columns.by_path(np.flatnonzero(np.bincount(pictures)))
    present, position = _keywords_on(project, ids), np.zeros(ids.max() + 1, np.int64)
    position[ids] = np.arange(len(ids))
    bonds = [position[group] for group in near_duplicates(project, progress, ids)]
    leaders, notes = _occasions(project, ids, present) if by_occasion else (position[ids], [])
    sides = deal(present, merged_groups(leaders, bonds), wanted, seed, progress)
    splits = list(Split)
    dealt = zip(ids.tolist(), map(splits.__getitem__, sides.tolist()), strict=True)
    _store(project, f"Split {counted(len(ids), 'picture')} with seed {seed}", dealt)
    missed = np.abs(np.bincount(sides, minlength=len(splits)) / len(ids) - wanted).max()
    if missed > max(_MOST_MISSED, 1 / len(ids)):
        notes.append("The shares are missed, to keep occasions and near-duplicates together.")
    return notes


def split_counts(project: Project) -> dict[str, int]:
    """How many pictures each split has, and under "none" how many are in none."""
    shown, splits = project.present(), project.catalog.splits
    flags = {each.value: splits.flags(shown.size, each.__eq__) for each in Split}
    counts = {name: int(np.count_nonzero(own[shown.ids])) for name, own in flags.items()}
    return counts | {"none": len(shown.ids) - sum(counts.values())}


def _store(project: Project, label: str, splits: Iterable[tuple[int, Split | None]]) -> None:
    rows = {split: (split.value,) for split in Split}
    with project.edit(label) as edit:
        for picture, split in politely(splits):
            edit.put("splits", (picture,), rows[split] if split else None)


def _checked_shares(shares: Sequence[float]) -> np.ndarray:
    parts = [shares[0], 0, shares[1]] if len(shares) == 2 else list(shares)
    if len(parts) != 3 or not all(0 <= part < math.inf for part in parts) or not parts[0]:
        raise TagfieldError(
            "Give the shares of training, validation and test, as 80/10/10, or two without "
            "validation. None can be negative, and training needs some."
        )
    return np.array(parts) / sum(parts)


def _keywords_on(project: Project, ids: Ints) -> Sparse:
    """(pictures, keyword ids) Column 0, which no keyword has, marks those that are labelled."""
    catalog, size = project.catalog, project.pictures.id_limit
    labelled = catalog.done.flags(size) | catalog.decisions.flags(size, lambda _: True)
    columns = {0: np.flatnonzero(labelled)} | dict(confirmed_pictures(project))
    pictures = np.concatenate(list(columns.values()))
    keywords = np.repeat(list(columns), [len(each) for each in columns.values()])
    cells = np.ones(len(pictures), np.int8), (pictures, keywords)
    return scipy.sparse.csr_array(cells, (project.pictures.id_limit, max(columns) + 1))[ids]


def _occasions(project: Project, ids: Ints, present: Sparse) -> tuple[Ints, list[str]]:
    """For each of `ids`, the position there of the first of its occasion. Without dates an occasion
    is a folder, which may be no occasion at all: the one that holds most pictures, or a class's.
    """
    occasions = project.occasions()
    numbers, firsts, own, sizes = np.unique(
        occasions.of(ids), return_index=True, return_inverse=True, return_counts=True
    )
    is_group, is_most = (sizes > 1) & (numbers >= 0), 2 * sizes > len(ids)
    is_dated = np.bincount(own, ~np.isnan(occasions.clock.take(ids, mode="clip"))) > 0
    tagged = present[:, 1:].tocoo()
    homes = scipy.sparse.csr_array(
        (np.ones(tagged.nnz, bool), (tagged.col, own[tagged.row])), (tagged.shape[1], len(sizes))
    )
    are_classes = 2 * (np.diff(homes.indptr)[tagged.col] == 1).sum() > tagged.nnz
    is_kept = is_group & (is_dated | ~(are_classes | is_most))
    why = "one holds most of the pictures" if (is_group & is_most).any() else "each holds a class"
    note = f"Folders without dates were not kept together, since {why}."
    leaders = np.where(is_kept[own], firsts[own], np.arange(len(ids)))
    return leaders, [note] * bool((is_group & ~is_kept).any())
