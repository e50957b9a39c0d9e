"""Running the model on pictures, under the person's decisions and rules."""

from tagfield.learning.evidence import gather_evidence, project_rules
from tagfield.models.predictor import Predictor
from tagfield.progress import Progress, silent
from tagfield.project import Project


def predictor(project: Project, progress: Progress = silent) -> Predictor:
    """The model as last trained, stale or not; trained now only if there is none."""
    evidence, trainer = gather_evidence(project, progress), project.trainer
    if (trained := trainer.trained) is None:
        trained = trainer.refit(evidence, progress)
        trainer.save()
    rules = project_rules(project, evidence.labels)
    return Predictor(trained.field, evidence, rules, project.settings.eagerness, trained.fitting.id)
