"""Keywords and descriptions as vectors that can be matched against pictures."""

from pathlib import Path

from tagfield.arrays import Floats
from tagfield.features.kind import ReadsText
from tagfield.features.kinds import KINDS
from tagfield.progress import Progress, silent
from tagfield.project import Project
from tagfield.store.records import Keyword

_ANYTHING = (
    *("person", "child", "crowd", "dog", "bird", "fish", "insect", "tree", "flower", "food"),
    *("fruit", "house", "room", "street", "bridge", "car", "boat", "machine", "tool", "furniture"),
    *("clothing", "book", "sign", "toy", "mountain", "sea", "sky", "field", "night", "painting"),
    *("pattern", "stone"),
)
"""Some pictures match every text a little. Taking away the mean of these leaves a word's own."""


def reads_text(project: Project) -> bool:
    """Whether the project's features can match pictures against words."""
    return isinstance(KINDS.get(project.settings.features), ReadsText)


def subject(keyword: Keyword) -> str:
    name = keyword.name.replace("_", " ")
    return f"{name}, {keyword.description.rstrip('.')}" if keyword.description else name


def embed(project: Project, subjects: list[str], progress: Progress = silent) -> Floats:
    """(subjects, size) Each one's dot product with a picture's vector is their match."""
    kind, weights = _reader(project)
    vectors = kind.embed_texts(
        [_prompt(each) for each in (*subjects, *_ANYTHING)], weights, progress
    )
    return vectors[: len(subjects)] - vectors[len(subjects) :].mean(axis=0)


def unread(project: Project, subjects: list[str]) -> list[str]:
    """Those that `embed` would have to compute."""
    kind, weights = _reader(project)
    kept = kind.keeps_texts([_prompt(each) for each in subjects], weights)
    return [each for each, is_kept in zip(subjects, kept, strict=True) if not is_kept]


def _prompt(subject: str) -> str:
    return f"this is a photo of {subject}."


def _reader(project: Project) -> tuple[ReadsText, Path | None]:
    settings = project.settings
    kind = KINDS[settings.features]
    assert isinstance(kind, ReadsText)
    return kind, Path(settings.weights) if settings.weights else None
