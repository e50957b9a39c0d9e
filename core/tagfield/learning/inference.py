"""Running the model on pictures, under the person's decisions and rules."""

import zlib
from dataclasses import dataclass, replace

import numpy as np

from tagfield.arrays import Floats, Ints
from tagfield.learning.evidence import gather_evidence, project_rules
from tagfield.learning.training import Trainer
from tagfield.models.field import Evidence, Field, Inference, Potentials
from tagfield.models.labels import Labels
from tagfield.models.rules import Rules, apply_rules
from tagfield.progress import Progress, silent
from tagfield.project import Project


@dataclass(frozen=True)
class Predictor:
    """A model, and the project as it stood at one moment."""

    field: Field
    evidence: Evidence
    rules: Rules
    fitting: int

    @property
    def keywords(self) -> Ints:
        return self.evidence.labels.keywords

    def potentials(self, rows: Ints, keywords: Ints | None = None) -> Potentials:
        sites = self.keywords if keywords is None else keywords
        learned = self.field.potentials(self.evidence, rows, sites)
        return apply_rules(learned, self.rules, self.evidence.labels, rows)

    def infer(self, rows: Ints) -> Inference:
        return self.field.infer(self.potentials(rows), self.evidence.labels.known(rows))

    def under(self, labels: Labels) -> "Predictor":
        """The same model, holding other decisions fixed."""
        return replace(self, evidence=replace(self.evidence, labels=labels))

    def keyword_stamps(self) -> Ints:
        """(keywords,) Changes with a keyword's potentials."""
        stamps = [self.field.stamp(k) ^ self.evidence.text_stamp(k) for k in self.keywords.tolist()]
        return np.array(stamps, np.int64)

    def picture_stamps(self) -> Ints:
        """(picture ids,) Changes with a picture's pixels or decisions, the rules, or a refit."""
        shared = np.uint64(self.fitting ^ zlib.crc32(repr(self.rules).encode()))
        return self.evidence.labels.picture_stamps ^ self.evidence.contents ^ shared

    def cutoffs(self, project: Project) -> Floats | None:
        return self.field.cutoffs(self.keywords, project.settings.eagerness)


def predictor(project: Project, progress: Progress = silent) -> Predictor:
    """The model as last trained, stale or not; trained now only if there is none."""
    evidence, trainer = gather_evidence(project, progress), project.part(Trainer)
    if (trained := trainer.trained) is None:
        trained = trainer.refit(evidence, progress)
        trainer.save()
    rules = project_rules(project, evidence.labels)
    return Predictor(trained.field, evidence, rules, trained.fitting.id)
