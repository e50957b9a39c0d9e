"""What a backbone's cached vectors are keyed by: its checkpoint and its preprocessing."""

from pathlib import Path

from tagfield.errors import TagfieldError
from tagfield.features.backbones.weights import Weights
from tagfield.features.kind import Kind
from tagfield.features.kinds import Backbone
from tagfield.project import Project

_FIRST_PREPROCESSING = 1


def wanted_source(project: Project, kind: Kind, weights: Path | None) -> str:
    """The source in use stands where the weights are out of reach: they may not be needed."""
    if not isinstance(kind, Backbone):
        return ""
    if not project.cache.source(kind.name):
        # A cache from before sources were recorded was made with the remembered weights.
        remembered = Path(project.settings.weights) if project.settings.weights else None
        project.cache.use_source(kind.name, source_of(kind, remembered, _FIRST_PREPROCESSING))
    return source_of(kind, weights) or project.cache.source(kind.name)


def source_of(kind: Backbone, weights: Path | None, preprocessing: int | None = None) -> str:
    """Empty where the weights are out of reach."""
    preprocessing = preprocessing or kind.preprocessing
    try:
        return f"{Weights.locate(kind.publication, weights).checksum()[:16]}-{preprocessing}"
    except (TagfieldError, OSError):
        return ""
