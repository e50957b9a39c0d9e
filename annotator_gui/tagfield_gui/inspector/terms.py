"""An explanation as the lines of a waterfall, in plain words with the papers' terms beside them."""

from collections import defaultdict
from dataclasses import dataclass

from tagfield.learning import PART_TITLES, EdgeTerm, Explanation, Neighbours
from tagfield.project import Project
from tagfield_gui.widgets.wording import signed

_ACRONYMS = ("svm", "plsa", "ngd")
_MOST_EDGES = 4
_SMALL = 0.005
"""A term below this would be shown as 0.00."""
_DWARFED = 0.03
"""Below this share of what other pictures add, a keyword's edge makes room for them."""


@dataclass(frozen=True)
class WaterfallLine:
    words: str
    term: str
    """The papers' name for it."""
    value: float
    start: float | None = None
    """Where its bar begins. A heading has none; its value is the sum of the lines under it."""
    detail: str = ""
    neighbour: int | None = None


def waterfall_lines(
    project: Project, explanation: Explanation, neighbours: list[Neighbours]
) -> list[WaterfallLine]:
    """Each bar begins where the last one ended, and the last line is the total."""
    label = explanation.label
    lines = [_heading("The picture itself", "site", explanation.site_score, label)]
    reached = 0.0
    for part, value in explanation.site.items():
        if value:  # One that has no say here would push the total out of sight.
            lines.append(WaterfallLine(PART_TITLES.get(part, part), _term(part), value, reached))
        reached += value
    if explanation.edges:
        lines.append(_heading("Other keywords", "edge", explanation.keyword_score, label))
    least = max(_SMALL, abs(explanation.neighbour_score) * _DWARFED)
    shown = [edge for edge in explanation.edges[:_MOST_EDGES] if abs(edge.value) >= least]
    for edge in shown:
        lines.append(_edge_line(project, edge, reached))
        reached += edge.value
    if folded := explanation.edges[len(shown) :]:
        words = f"{len(folded)} smaller" if shown else f"{len(folded)} very small"
        detail = "\n".join(f"{_state(project, e)} {signed(e.value)}" for e in folded[:20])
        lines.append(WaterfallLine(words, "", sum(edge.value for edge in folded), reached, detail))
    if neighbours:
        lines.append(_heading("Other pictures", "edge", explanation.neighbour_score, label))
    reached = explanation.site_score + explanation.keyword_score
    for side in neighbours:
        lines.append(_neighbours_line(side, reached))
        reached += side.value
    detail = "Above zero the keyword is likely (on), and below zero unlikely (off)."
    return [*lines, WaterfallLine("Total", "score", explanation.score, 0.0, detail)]


def _term(part: str) -> str:
    return part.upper() if part in _ACRONYMS else part


def _heading(words: str, kind: str, score: float, label: int) -> WaterfallLine:
    detail = (
        f"Adds {signed(score)} to the score. The {kind} energy is minus the label (+1 or −1) "
        f"times that: {signed(-label * score)}."
    )
    return WaterfallLine(words, f"{kind} energy", score, detail=detail)


def _edge_line(project: Project, edge: EdgeTerm, start: float) -> WaterfallLine:
    source = "by your decisions" if edge.decided else "by the model's own guess"
    parts = (f"{PART_TITLES.get(p, p)} ({_term(p)}) {signed(v)}" for p, v in edge.parts.items())
    term = edge.imposed
    detail = "\n".join([f"It counts as {'on' if edge.on else 'off'}, {source}.", *parts])
    return WaterfallLine(_state(project, edge), term, edge.value, start, detail, edge.neighbour)


def _neighbours_line(side: Neighbours, start: float) -> WaterfallLine:
    by_kind: defaultdict[str, float] = defaultdict(float)
    for edge in side.edges:
        for kind, value in edge.parts.items():
            by_kind[kind] += value
    parts = (f"{PART_TITLES[kind]} {signed(value)}" for kind, value in by_kind.items())
    detail = "\n".join([f"It is {side.words}.", *parts])
    words = f"{'confirmed' if side.on else 'ruled out'} on {len(side.edges)}"
    foremost = max(by_kind, key=lambda kind: abs(by_kind[kind]))
    return WaterfallLine(words, foremost, side.value, start, detail)


def _state(project: Project, edge: EdgeTerm) -> str:
    vocabulary = project.vocabulary
    name = vocabulary[edge.neighbour].name if edge.neighbour in vocabulary else "a removed keyword"
    if edge.decided:
        return f"{name} is {'confirmed' if edge.on else 'ruled out'}"
    return f"{name} is {'likely' if edge.on else 'unlikely'}"
