"""Drawing the next occasion to review, on a worker, once the last one has been learned."""

from dataclasses import dataclass

import numpy as np

from tagfield.arrays import Ints
from tagfield.browsing import occasion_heading
from tagfield.learning import LiveTraining, latest_on
from tagfield.project import Project
from tagfield.review import OccasionSheet, is_caught_up, occasion_parts, propose_for_occasion
from tagfield.search import search


@dataclass(frozen=True)
class Visit:
    sheet: OccasionSheet
    """Without pictures after the last occasion."""
    at: int
    count: int
    title: str = ""
    detail: str = ""

    @property
    def first(self) -> int:
        return self.sheet.pictures[0]


def draw_visit(
    training: LiveTraining,
    among: Ints | None,
    picture: int | None,
    by: int,
    before: OccasionSheet | None,
    project: Project,
) -> Visit | None:
    """The occasion `by` places from that of `picture`, or else the first with an untagged picture.

    None until it has scores, and while the keywords of the sheet `before` are being learned.
    """
    at_rest, occasions = training.wait(0), project.occasions()
    order, starts = occasion_parts(project, among)
    count = len(starts) - 1
    if not len(found := np.flatnonzero(order == (picture or 0))):
        found, by = np.flatnonzero(np.isin(order, search(project, "is:untagged"))), 0
    at = max(int(starts.searchsorted(found[0] if len(found) else 0, "right")) - 1 + by, 0)
    if at >= count:
        return Visit(OccasionSheet([], []), at, count)
    pictures = order[starts[at] : starts[at + 1]].tolist()
    training.watch(pictures)
    recent = [each.keyword for each in before.proposals if each.on.any()] if before else []
    recent = [keyword for keyword in recent if keyword in project.vocabulary]
    is_scored = any(latest_on(project, each, 1) for each in (pictures[0], pictures[-1]))
    if not (at_rest or (is_scored and all(is_caught_up(project, each) for each in recent))):
        return None
    number = int(occasions.of(np.array(pictures))[0])
    title, detail = occasion_heading(project, occasions, number)
    return Visit(propose_for_occasion(project, pictures, recent), at, count, title, detail)
