"""All that “Why?” says about one keyword on one picture, worked out off the window's thread."""

from dataclasses import dataclass

from tagfield.browsing import picture_topics
from tagfield.errors import TagfieldError
from tagfield.learning import Explanation, Neighbours, explain, is_trained, neighbours_in_words
from tagfield.project import Project
from tagfield_gui.inspector.terms import WaterfallLine, waterfall_lines
from tagfield_gui.widgets.wording import chance

_FEATURE_TITLES = {
    "gist": "layout (GIST)",
    "rgb": "colour (RGB)",
    "lab": "colour (Lab)",
    "hsv": "colour (HSV)",
    "sift": "texture (SIFT)",
}


@dataclass(frozen=True)
class WhyAnswer:
    """A text is empty where there is nothing to say."""

    explanation: Explanation
    lines: list[WaterfallLine]
    neighbours: list[Neighbours]
    holds: bool
    """Whether the keyword is confirmed or suggested."""
    threshold: str
    """Why an unlikely keyword is suggested, or a likely one is not."""
    reliance: str
    topics: str


def answer_why(project: Project, picture: int, keyword: int) -> WhyAnswer:
    if not is_trained(project):
        raise TagfieldError("The explanation follows once the pictures have been read and learned.")
    explanation = explain(project, picture, keyword)
    is_open = not explanation.decided and project.vocabulary.is_suggestible(keyword)
    neighbours = neighbours_in_words(project, picture, explanation.neighbours)
    return WhyAnswer(
        explanation,
        waterfall_lines(project, explanation, neighbours),
        neighbours,
        holds=explanation.suggested if is_open else explanation.label > 0,
        threshold=_threshold(explanation) if is_open else "",
        reliance=_reliance(explanation.reliance),
        topics=_topics(project, picture),
    )


def _threshold(explanation: Explanation) -> str:
    suggested, cutoff = explanation.suggested, explanation.cutoff
    if cutoff is None or suggested == (explanation.score >= 0):
        return ""
    if suggested and explanation.probability < cutoff:
        return "Unlikely, but suggested along with a keyword that implies it."
    if not suggested and explanation.probability >= cutoff:
        return "Likely, but your rule prefers another keyword."
    lead = "Unlikely, but worth a look" if suggested else "Likely, but not sure enough"
    return f"{lead}: the Suggestions slider offers it from {chance(cutoff)} up."


def _reliance(shares: dict[str, float]) -> str:
    ranked = sorted(shares.items(), key=lambda each: -each[1])
    parts = [f"{_FEATURE_TITLES.get(name, name)} {share:.0%}" for name, share in ranked]
    return f"This keyword relies on {', '.join(parts)}." if parts else ""


def _topics(project: Project, picture: int) -> str:
    vocabulary, lines = project.vocabulary, []
    for topic in picture_topics(project, picture):
        names = (vocabulary[keyword].name for keyword, _ in topic.words if keyword in vocabulary)
        lines.append(f"{topic.share:.0%}  {', '.join(names)}")
    return "\n".join(["What the picture is about (its PLSA topics):", *lines]) if lines else ""
