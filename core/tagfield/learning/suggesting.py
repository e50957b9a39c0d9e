"""Suggestions: exact ones from the model, and instant ones from the latest scores.

A keyword that is decided on a picture, covered by its done mark, or never to be suggested is no
suggestion. All come from `models.deciding`: nothing here applies a cutoff or a rule.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tagfield.arrays import Bools, Floats, Ints
from tagfield.learning.inference import predictor
from tagfield.memory.sheet import SCALE, flags, probabilities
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
    sheet, catalog, vocabulary = project.scores.sheet, project.catalog, project.vocabulary
    if picture >= len(sheet.picture_stamps):
        return []
    decided, covered = catalog.states(picture), catalog.covered(picture)

    def is_offered(keyword: int) -> bool:
        is_open = keyword not in decided and keyword not in covered
        return is_open and vocabulary.is_suggestible(keyword)

    # In Python: NumPy would give up the interpreter's lock, and the window wait for it.
    cells, keywords = sheet.shown[:, picture].tolist(), sheet.keywords.tolist()
    suggested = (k for k, cell in zip(keywords, cells, strict=True) if cell & 1 and is_offered(k))
    hidden = folded_parents(project, suggested) if folded else set()
    found: list[Chance] = []
    for at in sorted(range(len(cells)), key=cells.__getitem__, reverse=True):
        level, flag = divmod(cells[at], 2)
        if level == 0 or len(found) == top:
            break
        if keywords[at] not in hidden and is_offered(keywords[at]):
            found.append(Chance(keywords[at], level / SCALE, bool(flag)))
    return found


def folded_parents(project: Project, suggested: Iterable[int]) -> set[int]:
    """The keywords that the window does not list, since confirming these would confirm them."""
    return {above for keyword in suggested for above in project.vocabulary.ancestors(keyword)}


def latest_for(project: Project, keyword: int) -> tuple[Floats, Bools]:
    """By picture id, a keyword's latest probability (0 where decided) and if it is suggested."""
    sheet, cells = project.scores.sheet, np.zeros(project.pictures.id_limit, np.uint16)
    if (at := sheet.row(keyword)) is not None and project.vocabulary.is_suggestible(keyword):
        size = min(len(cells), len(sheet.picture_stamps))
        cells[:size] = sheet.shown[at, :size]
        decided = project.catalog.decisions_about(keyword)
        cells[np.fromiter(decided, np.int64, len(decided))] = 0
    return probabilities(cells), flags(cells)


def latest_peaks(project: Project) -> tuple[Floats, Bools]:
    """By picture id, the highest latest probability and whether anything is suggested."""
    sheet, count = project.scores.sheet, project.pictures.id_limit
    size = min(count, len(sheet.picture_stamps))
    peak, any_bits = np.zeros((2, count), np.uint16)
    for at in np.flatnonzero(_suggestible(project, sheet.keywords)).tolist():
        give_way()
        np.maximum(peak[:size], sheet.shown[at, :size], out=peak[:size])
        any_bits[:size] |= sheet.shown[at, :size]
    return probabilities(peak), flags(any_bits)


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
        cells = sheet.shown[np.ix_(sheet.keywords.searchsorted(tied), rows)].T
        known = model.evidence.labels.known(rows, tied)
        kept = decide(probabilities(cells), flags(cells), known, policy).suggested
        at, column = np.nonzero((probabilities(cells) >= threshold) & ~kept)
        losers.update(zip(rows[at].tolist(), tied[column].tolist(), strict=True))
    return [pair for pair in pairs if pair not in losers]


def _suggestible(project: Project, keywords: Ints) -> Bools:
    return np.array([project.vocabulary.is_suggestible(k) for k in keywords.tolist()], bool)


def ranked_chances(
    keywords: Ints, probability: Floats, marked: Bools, undecided: Bools, top: int | None
) -> list[Chance]:
    candidates = np.flatnonzero(undecided)
    order = candidates[np.argsort(-probability[candidates], kind="stable")[:top]]
    columns = (values[order].tolist() for values in (keywords, probability, marked))
    return list(map(Chance, *columns))
