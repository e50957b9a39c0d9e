"""Reviewing by keyword: the sheet of pictures to ask about next, by the latest scores."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from tagfield.arrays import Bools, Floats, Ints
from tagfield.learning.evidence import gather_evidence
from tagfield.learning.inference import predictor
from tagfield.learning.suggesting import latest_above, latest_for
from tagfield.models.field import Evidence
from tagfield.models.kernels import mean_distances
from tagfield.models.likeness import relative_distances, representative, varied
from tagfield.models.sampling import sample
from tagfield.project import Project
from tagfield.stamps import scramble

EXHAUSTED_BELOW = 0.05
"""A keyword is exhausted when no undecided picture is more likely than this."""

_SHORTLIST = 400
_SHEET_REACH = 0.15
_SURVEYED = 800


@dataclass(frozen=True)
class Candidates:
    pictures: list[int]
    probabilities: list[float]
    suggested: list[bool]
    expected: float
    """How many more pictures with the keyword the model believes there are."""
    exhausted: bool

    @property
    def proposed(self) -> list[bool]:
        """Whether each starts as yes. A rare keyword is suggested at odds that cost a click."""
        pairs = zip(self.probabilities, self.suggested, strict=True)
        return [chance >= (1 / 3 if suggested else 1 / 2) for chance, suggested in pairs]


def keyword_candidates(
    project: Project,
    keyword: int,
    count: int = 20,
    doubtful: bool = False,
    skip: Collection[int] = (),
    among: Ints | None = None,
) -> Candidates:
    """A sheet of undecided pictures for one keyword: the likeliest, or the most `doubtful`."""
    evidence = gather_evidence(project)
    probability, suggested = latest_for(project, keyword)
    rows = _offered(evidence, skip, among)
    rows = rows[_undecided(evidence, rows, keyword)]
    chance = probability[rows]
    merit = chance * (1 - chance) if doubtful else chance
    picked = sorted(_pick(evidence, rows, merit, count), key=lambda p: -probability[p])
    return Candidates(
        picked,
        probability[picked].tolist(),
        suggested[picked].tolist(),
        expected=float(chance[chance >= EXHAUSTED_BELOW].sum()),
        exhausted=bool(chance.max(initial=0) < EXHAUSTED_BELOW),
    )


def is_caught_up(project: Project, keyword: int) -> bool:
    """Whether the latest scores of `keyword` reflect every decision about it."""
    if project.trainer.trained is None:
        return False
    model, sheet = predictor(project), project.scores.sheet
    if keyword not in sheet.keywords or model.field.stale(model.evidence, [keyword]):
        return False
    rows, stamps = model.evidence.rows, sheet.picture_stamps
    rows = rows[_undecided(model.evidence, rows, keyword)]
    # Most, not all: while a folder is being indexed, some pictures are always without scores.
    scored = 2 * np.count_nonzero(stamps[rows[rows < len(stamps)]]) >= len(rows)
    return bool(
        scored and sheet.stamp(keyword) == model.keyword_stamps()[model.keywords == keyword]
    )


def survey(
    project: Project,
    keyword: int,
    count: int,
    skip: Collection[int] = (),
    among: Ints | None = None,
) -> list[int]:
    """For a keyword with nothing to go by: one picture of each kind that has not been shown yet."""
    evidence, rng = gather_evidence(project), np.random.default_rng(keyword)
    rows = _offered(evidence, skip, among)
    undecided = _undecided(evidence, rows, keyword)
    unseen, seen = (rng.permutation(rows[each])[:_SURVEYED] for each in (undecided, ~undecided))
    if len(unseen) == 0:
        return []
    both = np.concatenate([unseen, seen])
    distances = relative_distances(evidence.space, mean_distances(evidence), unseen, both)
    apart, nearest = distances[:, : len(unseen)], distances[:, len(unseen) :].min(1, initial=1)
    return [int(unseen[at]) for at in representative(apart, nearest, count)]


def most_promising_keyword(
    project: Project, skip: Collection[int] = (), among: Ints | None = None
) -> int | None:
    """The keyword with the most pictures left to find, or else one that has no example yet."""
    labels = gather_evidence(project).labels
    expected = np.zeros(labels.keywords.max(initial=0) + 1)
    for _, keywords, chances in latest_above(project, EXHAUSTED_BELOW, among):
        expected += np.bincount(keywords, chances, len(expected))[: len(expected)]
    promising = (
        keyword
        for keyword in labels.keywords.tolist()
        if project.vocabulary.is_suggestible(keyword) and keyword not in skip
        if expected[keyword] or len(labels.positives(keyword)) == 0
    )
    return max(promising, key=expected.item, default=None)


def _offered(evidence: Evidence, skip: Collection[int], among: Ints | None) -> Ints:
    rows = evidence.rows if among is None else evidence.rows[np.isin(evidence.rows, among)]
    return rows[~np.isin(rows, list(skip))]


def _undecided(evidence: Evidence, rows: Ints, keyword: int) -> Bools:
    undecided: Bools = evidence.labels.known(rows, np.array([keyword]))[:, 0] == 0
    return undecided


def _pick(evidence: Evidence, rows: Ints, merit: Floats, count: int) -> list[int]:
    most = max(_SHORTLIST, count)
    if len(rows) > most:  # Sorting them all would take most of the time.
        least = np.partition(merit, -most)[-most]
        is_kept = (merit > least) | np.isin(rows, sample(rows[merit == least], most))
        rows, merit = rows[is_kept], merit[is_kept]
    best = np.lexsort((scramble(rows), -merit))[:most]
    rows, scales = rows[best], mean_distances(evidence)
    distances = relative_distances(evidence.space, scales, rows, rows.copy())
    return [int(rows[at]) for at in varied(merit[best], distances, count, _SHEET_REACH)]
