"""Suggestions: exact ones from the model, and instant ones from the latest scores.

A keyword that is decided on a picture, covered by its done mark, or never to be suggested is no
suggestion. All come from `models.deciding`: nothing here applies a cutoff or a rule.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from tagfield.arrays import Bools, Floats, Ints
from tagfield.learning.inference import predictor
from tagfield.memory.cells import SCALE, flags, probabilities
from tagfield.models.deciding import decide
from tagfield.progress import Progress, silent
from tagfield.project import Project
from tagfield.runtime.parallel import BLOCK, MAX_THREADS, blocks, in_parallel
from tagfield.store.records import RuleKind


class Chance(NamedTuple):
    keyword: int
    probability: float
    suggested: bool


def suggest(
    project: Project,
    pictures: Sequence[int] | None = None,
    top: int | None = None,
    progress: Progress = silent,
) -> Iterator[tuple[int, list[Chance]]]:
    """Each picture that has an undecided keyword, with those keywords, most probable first."""
    model = predictor(project, progress)
    rows = np.array(sorted(model.evidence.rows.tolist(), key=lambda p: project.pictures[p].path))
    if pictures is not None:
        rows = rows[np.isin(rows, pictures)]

    def suggest_block(block: Ints) -> list[tuple[int, list[Chance]]]:
        undecided = (model.evidence.labels.known(block) == 0) & model.policy.suggestible
        block, undecided = block[undecided.any(axis=1)], undecided[undecided.any(axis=1)]
        if len(block) == 0:
            return []
        ruling = model.predict(block)
        ranked = zip(ruling.probability, ruling.suggested, undecided, strict=True)
        lists = [ranked_chances(model.keywords, *each, top) for each in ranked]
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


def latest_on(
    project: Project, picture: int, top: int | None = None, folded: bool = False
) -> list[Chance]:
    """A picture's undecided keywords by the latest scores, most probable first. Instant.

    If `folded`, a suggestion stands for its parents, and they are left out.
    """
    if not (cells := project.scores.sheet.on(picture)):
        return []
    catalog, vocabulary = project.catalog, project.vocabulary
    decided, covered = catalog.states(picture), catalog.covered(picture)

    def is_offered(keyword: int) -> bool:
        is_open = keyword not in decided and keyword not in covered
        return is_open and vocabulary.is_suggestible(keyword)

    suggested = (keyword for cell, keyword in cells if cell & 1 and is_offered(keyword))
    hidden = folded_parents(project, suggested) if folded else set()
    chances = (
        Chance(keyword, (cell >> 1) / SCALE, bool(cell & 1))
        for cell, keyword in cells
        if keyword not in hidden and is_offered(keyword)
    )
    return list(islice(chances, top))


def folded_parents(project: Project, suggested: Iterable[int]) -> set[int]:
    """The keywords that the window does not list, since confirming these would confirm them."""
    return {above for keyword in suggested for above in project.vocabulary.ancestors(keyword)}


def latest_for(project: Project, keyword: int) -> tuple[Floats, Bools]:
    """By picture id, a keyword's latest probability (0 where decided) and if it is suggested."""
    cells: Ints = np.zeros(project.pictures.id_limit, np.uint16)
    if project.vocabulary.is_suggestible(keyword):
        cells = project.scores.sheet.of(keyword, len(cells))
        decided = project.catalog.decisions_about(keyword)
        cells[np.fromiter(decided, np.int64, len(decided))] = 0
    return probabilities(cells), flags(cells)


def latest_peaks(project: Project) -> tuple[Floats, Bools]:
    """By picture id, the highest latest probability and whether anything is suggested."""
    cells = np.zeros(project.pictures.id_limit, np.uint16)
    peaks = project.scores.sheet.peaks[: len(cells)]
    cells[: len(peaks)] = peaks
    return probabilities(cells), flags(cells)


def compatible_above(
    project: Project, threshold: float, pairs: list[tuple[int, int]]
) -> list[tuple[int, int]]:
    """Those (picture, keyword) `pairs` that lose to no rival when `threshold` is every cutoff."""
    if not pairs or all(rule.kind != RuleKind.EXCLUDES for rule in project.catalog.rules()):
        return pairs
    model, sheet, losers = predictor(project), project.scores.sheet, set[tuple[int, int]]()
    rivals = np.array([keyword for group in model.rules.excludes for keyword in group], np.int64)
    tied = np.intersect1d(model.rules.around(rivals), sheet.keywords)
    policy = model.policy_among(tied)._replace(cutoffs=np.full(len(tied), threshold, np.float32))
    for rows in blocks(np.unique([picture for picture, _ in pairs])):
        cells = sheet.cells(rows, tied).shown
        known = model.evidence.labels.known(rows, tied)
        kept = decide(probabilities(cells), flags(cells), known, policy).suggested
        at, column = np.nonzero((probabilities(cells) >= threshold) & ~kept)
        losers.update(zip(rows[at].tolist(), tied[column].tolist(), strict=True))
    return [pair for pair in pairs if pair not in losers]


def ranked_chances(
    keywords: Ints, probability: Floats, marked: Bools, undecided: Bools, top: int | None
) -> list[Chance]:
    candidates = np.flatnonzero(undecided)
    order = candidates[np.argsort(-probability[candidates], kind="stable")[:top]]
    columns = (values[order].tolist() for values in (keywords, probability, marked))
    return list(map(Chance, *columns))
