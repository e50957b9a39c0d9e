"""Drawing a keyword's next sheet, on a worker, once the last one has been learned."""

from dataclasses import dataclass

from tagfield.arrays import Ints
from tagfield.learning import LiveTraining, attend, gather_evidence, reads_text
from tagfield.project import Project
from tagfield.review import Candidates, is_caught_up, keyword_candidates, survey
from tagfield.search import where_decided
from tagfield.store.records import State
from tagfield_gui.review.tiles import NO, UNSURE, YES, Tile
from tagfield_gui.widgets.wording import chance

_CAPTIONS = {YES: "Yes", NO: "No", UNSURE: "Skip"}


@dataclass(frozen=True)
class Round:
    keyword: int
    tiles: list[Tile]
    confirmed: int
    candidates: Candidates | None
    """None where there is neither an example nor a text match to go by."""


def draw_round(
    training: LiveTraining,
    keyword: int,
    count: int,
    doubtful: bool,
    skip: set[int],
    among: Ints | None,
    project: Project,
) -> Round | None:
    """None while the keyword is still being learned."""
    if attend(project, [keyword]):
        training.changed([keyword])
    at_rest = training.wait(0)
    labels = gather_evidence(project).labels
    if keyword not in labels.decided:
        return None
    confirmed = int(where_decided(project, keyword, State.CONFIRMED).sum())
    knowable = reads_text(project) or len(labels.positives(keyword)) > 0
    if not (knowable and project.vocabulary.is_suggestible(keyword)):
        spread = survey(project, keyword, count, skip, among)
        tiles = [Tile(picture, NO, _CAPTIONS) for picture in spread]
        return Round(keyword, tiles, confirmed, None)
    if not (at_rest or is_caught_up(project, keyword)):
        return None
    found = keyword_candidates(project, keyword, count, doubtful, skip, among)
    ranked = zip(found.pictures, found.probabilities, found.proposed, strict=True)
    tiles = [
        Tile(picture, YES if proposed else NO, _CAPTIONS, chance(probability), keyword=keyword)
        for picture, probability, proposed in ranked
    ]
    return Round(keyword, tiles, confirmed, found)
