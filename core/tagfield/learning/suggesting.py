"""Suggestions: exact ones from the model, and instant ones from the latest scores.

A keyword that is decided on a picture, covered by its done mark, or never to be suggested is no
suggestion. All come from `models.deciding`: nothing here applies a cutoff or a rule.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from tagfield.arrays import Bools, Floats, Ints
from tagfield.learning.inference import predictor
from tagfield.memory.cells import SCALE, flags, probabilities
from tagfield.models.deciding import decide
from tagfield.progress import Progress, silent
from tagfield.project import Project
from tagfield.runtime.foreground import give_way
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
    *,
    all_suggested: bool = False,
) -> Iterator[tuple[int, list[Chance]]]:
    """Each picture that has an undecided keyword, with those keywords, most probable first.

    With `all_suggested`, a list goes on past `top` to the last keyword that is suggested.
    """
    model = predictor(project, progress)
    rows = model.evidence.rows
    rows = rows if pictures is None else rows[np.isin(rows, pictures)]

    def answers(block: Ints) -> Iterable[tuple[int, Floats, Bools, Bools]]:
        is_open = (model.evidence.labels.known(block) == 0) & model.policy.suggestible
        block, is_open = block[is_open.any(axis=1)], is_open[is_open.any(axis=1)]
        if len(block) == 0:
            return ()
        ruling = model.predict(block)
        return zip(block.tolist(), ruling.probability, ruling.suggested, is_open, strict=True)

    size = BLOCK * MAX_THREADS
    for done, batch in enumerate(blocks(project.pictures.columns.by_path(rows), size)):
        progress("Suggesting", done * size, len(rows))
        # One picture's list at a time: as objects, a batch's would take hundreds of megabytes.
        for picture, chances, marked, is_open in chain(*in_parallel(answers, blocks(batch))):
            own = chances, marked, is_open
            yield picture, ranked_chances(model.keywords, *own, top, all_suggested)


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
        decided = project.catalog.decisions.about(keyword)
        cells[decided[decided < len(cells)]] = 0
    return probabilities(cells), flags(cells)


def latest_above(
    project: Project, least: float, among: Ints | None = None
) -> Iterator[tuple[Ints, Ints, Floats]]:
    """By the latest scores, the undecided pairs with a probability of `least` or more.

    They come a page at a time, as their pictures, which ascend, keywords and probabilities.
    """
    sheet, decisions = project.scores.sheet, project.catalog.decisions
    offered = list(filter(project.vocabulary.is_suggestible, sheet.keywords.tolist()))
    size = max(project.pictures.id_limit, len(sheet.picture_stamps))
    is_wanted = np.ones(size, bool) if among is None else np.isin(np.arange(size), among)
    decided = np.sort(np.concatenate([[0], *(decisions.about(k) << 32 | k for k in offered)]))
    has_any = decisions.flags(size, lambda _: True)
    for pictures, keywords, chances in sheet.above(least):
        give_way()
        is_open = is_wanted.take(pictures, mode="clip") & np.isin(keywords, offered)
        at = np.flatnonzero(has_any.take(pictures, mode="clip"))
        keys = pictures[at] << 32 | keywords[at]
        is_open[at] &= decided.take(decided.searchsorted(keys), mode="clip") != keys
        yield pictures[is_open], keywords[is_open], chances[is_open]


def latest_peaks(project: Project) -> tuple[Floats, Bools]:
    """By picture id, the highest latest probability and whether anything is suggested."""
    cells = np.zeros(project.pictures.id_limit, np.uint16)
    peaks = project.scores.sheet.peaks[: len(cells)]
    cells[: len(peaks)] = peaks
    return probabilities(cells), flags(cells)


def compatible_above(project: Project, threshold: float, pictures: Ints, keywords: Ints) -> Bools:
    """Which pairs lose to no rival when `threshold` is every cutoff."""
    wins = np.ones(len(pictures), bool)
    if not len(wins) or all(rule.kind != RuleKind.EXCLUDES for rule in project.catalog.rules()):
        return wins
    model, sheet = predictor(project), project.scores.sheet
    rivals = np.array([keyword for group in model.rules.excludes for keyword in group], np.int64)
    tied = np.intersect1d(model.rules.around(rivals), sheet.keywords)
    policy = model.policy_among(tied)._replace(cutoffs=np.full(len(tied), threshold, np.float32))
    for pairs in blocks(np.flatnonzero(np.isin(keywords, tied))):
        rows, at = np.unique(pictures[pairs], return_inverse=True)
        cells, known = sheet.cells(rows, tied).shown, model.evidence.labels.known(rows, tied)
        kept = decide(probabilities(cells), flags(cells), known, policy).suggested
        wins[pairs] = kept[at, tied.searchsorted(keywords[pairs])]
    return wins


def ranked_chances(
    keywords: Ints,
    probability: Floats,
    marked: Bools,
    undecided: Bools,
    top: int | None,
    all_marked: bool = False,
) -> list[Chance]:
    candidates = np.flatnonzero(undecided)
    order = candidates[np.argsort(-probability[candidates], kind="stable")]
    if all_marked and top is not None:
        top = max(top, int(np.flatnonzero(marked[order]).max(initial=-1)) + 1)
    columns = (values[order[:top]].tolist() for values in (keywords, probability, marked))
    return list(map(Chance, *columns))
