"""Scoring the validation or test pictures with a model that the others have taught."""

from tagfield.errors import TagfieldError
from tagfield.learning.evidence import gather_evidence, project_rules
from tagfield.learning.out_of_fold import MAX_PICTURES, OutOfFoldScores, score_as_untagged
from tagfield.learning.training import model_named
from tagfield.models.predictor import Predictor
from tagfield.models.sampling import sample
from tagfield.progress import Progress
from tagfield.project import Project
from tagfield.splits import Split


def score_split(
    project: Project, split: Split, progress: Progress, model: str | None = None
) -> tuple[OutOfFoldScores, Predictor]:
    """Its labelled pictures, or a sample of them, each as if it were untagged.

    The model is fitted for the purpose, since the project's own may be from before the split.
    """
    if split == Split.TRAIN:
        raise TagfieldError("Training pictures are cross-validated. Choose validation or test.")
    settings = project.settings
    model = model or settings.model
    kind, parameters = model_named(model), settings.parameters if model == settings.model else {}
    evidence = gather_evidence(project, progress, model)
    is_member = project.catalog.splits.flags(len(evidence.contents), lambda its: its == split)
    rows = evidence.rows[(is_member & evidence.labels.has_label)[evidence.rows]]
    if not len(rows):
        raise TagfieldError(f"No labelled picture is in the {split} split.")
    field, rules = kind.fit(evidence, parameters, progress), project_rules(project, evidence.labels)
    fitted = Predictor(field, evidence, rules, settings.eagerness)
    return score_as_untagged(fitted, sample(rows, MAX_PICTURES), progress), fitted
