"""Putting pictures into the training, validation or test split. Each is one step to undo."""

import math
import re
from collections.abc import Mapping, Sequence

import numpy as np
import scipy

from tagfield.arrays import Ints, Sparse
from tagfield.errors import TagfieldError
from tagfield.evaluation.leakage import near_duplicates_among
from tagfield.models.stratification import deal, merged_groups
from tagfield.progress import Progress, silent
from tagfield.project import Project
from tagfield.splits import Split, split_of_folder
from tagfield.store.records import State
from tagfield.wording import counted

_MOST_MISSED = 0.05
"""A split that misses its share by more says so."""


def set_split(project: Project, pictures: Sequence[int], split: Split | None) -> None:
    """None takes them out of every split, and they teach like those in training."""
    label = f"Put {counted(len(pictures), 'picture')} in {split or 'no'} split"
    _store(project, label, dict.fromkeys(pictures, split))


def split_by_folders(project: Project, pictures: Sequence[int]) -> list[str]:
    """By folders such as `train/`, `val/` and `test/`. Returns what the person should know."""
    found = {
        p: split for p in pictures if (split := split_of_folder(project.pictures[p].inner_path))
    }
    if not found:
        raise TagfieldError("No picture is in a folder named train, validation or test.")
    _store(project, "Split by folders", found)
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
    ids = np.array(sorted(set(pictures), key=lambda picture: project.pictures[picture].path))
    present, position = _keywords_on(project, ids), np.zeros(ids.max() + 1, np.int64)
    position[ids] = np.arange(len(ids))
    bonds = [position[group] for group in near_duplicates_among(project, ids, progress)]
    occasions, notes = _occasions(project, ids, present) if by_occasion else ([], [])
    sides = deal(present, merged_groups(len(ids), bonds + occasions), wanted, seed, progress)
    splits = list(Split)
    dealt = {picture: splits[side] for picture, side in zip(ids.tolist(), sides, strict=True)}
    _store(project, f"Split {counted(len(ids), 'picture')} with seed {seed}", dealt)
    missed = np.abs(np.bincount(sides, minlength=len(splits)) / len(ids) - wanted).max()
    if missed > max(_MOST_MISSED, 1 / len(ids)):
        notes.append("The shares are missed, to keep occasions and near-duplicates together.")
    return notes


def split_counts(project: Project) -> dict[str, int]:
    """How many pictures each split has, and under "none" how many are in none."""
    splits, ids = project.catalog.splits, project.present().ids.tolist()
    found = [splits.get(picture, "none") for picture in ids]
    return {str(name): found.count(name) for name in (*Split, "none")}


def _store(project: Project, label: str, splits: Mapping[int, Split | None]) -> None:
    with project.edit(label) as edit:
        for picture, split in splits.items():
            edit.put("splits", (picture,), (split.value,) if split else None)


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
    catalog, cells = project.catalog, [(0, 0, 0)]
    for row, picture in enumerate(ids.tolist()):
        states = catalog.states(picture)
        cells += [(row, k, 1) for k, state in states.items() if state == State.CONFIRMED]
        cells += [(row, 0, 1)] * bool(states or picture in catalog.done)
    rows, columns, values = np.array(cells).T
    return scipy.sparse.csr_array((values, (rows, columns)), (len(ids), columns.max() + 1))


def _occasions(project: Project, ids: Ints, present: Sparse) -> tuple[list[Ints], list[str]]:
    """Positions in `ids`. Without dates an occasion is a folder, which may be no occasion at all:
    the one folder that holds most pictures, or each class's own.
    """
    occasions = project.occasions()
    numbers = occasions.of(ids)
    order = np.argsort(numbers, kind="stable")
    groups = np.split(order, np.flatnonzero(np.diff(numbers[order])) + 1)
    groups = [group for group in groups if len(group) > 1 and numbers[group[0]] >= 0]
    tagged = present[:, 1:].tocoo()
    homes = np.bincount(np.unique([tagged.col, numbers[tagged.row]], axis=1)[0])
    are_classes = 2 * (homes[tagged.col] == 1).sum() > tagged.nnz
    kept: list[Ints] = [
        group
        for group in groups
        if not np.isnan(occasions.clock[ids[group]]).all()
        or not (are_classes or 2 * len(group) > len(ids))
    ]
    is_flat = any(2 * len(group) > len(ids) for group in groups)
    why = "one holds most of the pictures" if is_flat else "each holds a class"
    note = f"Folders without dates were not kept together, since {why}."
    return kept, [note] * (len(kept) < len(groups))
