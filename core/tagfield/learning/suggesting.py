"""Suggestions: exact ones from the model, and instant ones from the latest scores.

A keyword that is decided on a picture, covered by its done mark, or never to be suggested is no
suggestion.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tagfield.arrays import Bools, Floats, Ints
from tagfield.learning.inference import predictor
from tagfield.memory.scores import SCALE
from tagfield.progress import Progress, silent
from tagfield.project import Project
from tagfield.runtime.foreground import give_way
from tagfield.runtime.parallel import BLOCK, MAX_THREADS, blocks, in_parallel


class Suggestion(NamedTuple):
    keyword: int
    probability: float
    suggested: bool


def suggest(
    project: Project,
    pictures: Sequence[int] | None = None,
    top: int | None = None,
    progress: Progress = silent,
) -> Iterator[tuple[int, list[Suggestion]]]:
    """Each picture that has an undecided keyword, with those keywords, most probable first."""
    model = predictor(project, progress)
    labels, cutoffs = model.evidence.labels, model.cutoffs(project)
    allowed = _suggestible(project, model.keywords)
    rows = np.array(sorted(model.evidence.rows.tolist(), key=lambda p: project.pictures[p].path))
    if pictures is not None:
        rows = rows[np.isin(rows, pictures)]

    def suggest_block(block: Ints) -> list[tuple[int, list[Suggestion]]]:
        undecided = (labels.known(block) == 0) & allowed
        block, undecided = block[undecided.any(axis=1)], undecided[undecided.any(axis=1)]
        if len(block) == 0:
            return []
        result = model.infer(block)
        marked = result.on if cutoffs is None else result.probability >= cutoffs
        ranked = zip(result.probability, marked, undecided, strict=True)
        lists = [_ranked(model.keywords, *each, top) for each in ranked]
        return list(zip(block.tolist(), lists, strict=True))

    for batch in blocks(np.arange(len(rows)), BLOCK * MAX_THREADS):
        progress("Suggesting", int(batch[0]), len(rows))
        for results in in_parallel(suggest_block, blocks(rows[batch])):
            yield from results


def refresh_scores(project: Project, progress: Progress = silent) -> None:
    """Bring the latest scores up to the model, where no live training does."""
    scores = project.scores
    scores.refresh(predictor(project, progress), progress)
    scores.save()


def latest_on(project: Project, picture: int, top: int | None = None) -> list[Suggestion]:
    """A picture's undecided keywords by the latest scores, most probable first. Instant."""
    scores, catalog = project.scores, project.catalog
    sheet, cutoffs, vocabulary = scores.sheet, scores.cutoffs(), catalog.vocabulary
    if picture >= len(sheet.picture_stamps):
        return []
    decided, covered = catalog.states(picture), catalog.covered(picture)
    levels = sheet.levels[:, picture].tolist()
    found: list[Suggestion] = []
    # Sorted in Python: NumPy would give up the interpreter's lock, and the window wait for it.
    for at in sorted(range(len(levels)), key=levels.__getitem__, reverse=True):
        if levels[at] == 0 or len(found) == top:
            break
        keyword, probability = int(sheet.keywords[at]), levels[at] / SCALE
        if keyword in decided or keyword in covered or keyword not in vocabulary:
            continue
        if vocabulary[keyword].suggestible:
            marked = (
                probability >= cutoffs[keyword] if keyword in cutoffs else sheet.on[at, picture]
            )
            found.append(Suggestion(keyword, probability, bool(marked)))
    return found


def latest_for(project: Project, keyword: int) -> tuple[Floats, Bools]:
    """By picture id, a keyword's latest probability (0 where decided) and if it is suggested."""
    scores, count = project.scores, project.pictures.id_limit
    sheet, probability, marked = scores.sheet, np.zeros(count, np.float32), np.zeros(count, bool)
    if (at := sheet.row(keyword)) is not None and project.vocabulary[keyword].suggestible:
        levels, cutoff = sheet.levels[at, :count], scores.cutoffs().get(keyword)
        probability[: len(levels)] = levels / np.float32(SCALE)
        decided = project.catalog.decisions_about(keyword)
        probability[np.fromiter(decided, np.int64, len(decided))] = 0
        marked[: len(levels)] = sheet.on[at, :count] if cutoff is None else levels >= cutoff * SCALE
    return probability, marked & (probability > 0)


def latest_peaks(project: Project) -> tuple[Floats, Bools]:
    """By picture id, the highest latest probability and whether anything is suggested."""
    scores, count = project.scores, project.pictures.id_limit
    sheet, cutoffs = scores.sheet, scores.cutoffs()
    size = min(count, len(sheet.picture_stamps))
    peak, marked = np.zeros(count, np.uint16), np.zeros(count, bool)
    for at in np.flatnonzero(_suggestible(project, sheet.keywords)).tolist():
        give_way()
        levels, cutoff = sheet.levels[at, :size], cutoffs.get(int(sheet.keywords[at]))
        np.maximum(peak[:size], levels, out=peak[:size])
        if cutoff is None:
            marked[:size] |= sheet.on[at, :size] & (levels > 0)
        else:
            marked[:size] |= levels > np.uint16(cutoff * SCALE)
    return peak / np.float32(SCALE), marked


def _suggestible(project: Project, keywords: Ints) -> Bools:
    return np.isin(keywords, [keyword.id for keyword in project.vocabulary if keyword.suggestible])


def _ranked(
    keywords: Ints, probability: Floats, marked: Bools, undecided: Bools, top: int | None
) -> list[Suggestion]:
    candidates = np.flatnonzero(undecided)
    order = candidates[np.argsort(-probability[candidates], kind="stable")[:top]]
    columns = (values[order].tolist() for values in (keywords, probability, marked))
    return list(map(Suggestion, *columns))


def cutoff_of(project: Project, keyword: int) -> float | None:
    """The probability from which a keyword is suggested; None where being on decides."""
    return project.scores.cutoffs().get(keyword)
