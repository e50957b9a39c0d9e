"""Running a model on pictures, under a person's decisions and rules. It takes no project."""

import zlib
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tagfield.arrays import Ints
from tagfield.models.deciding import Policy, Ruling, decide, with_consequences
from tagfield.models.field import Evidence, Field, Inference, Potentials
from tagfield.models.labels import Labels
from tagfield.models.rules import Logic, Rules, without_muted


@dataclass(frozen=True)
class Predictor:
    """A model, with the pictures, decisions and rules of one moment."""

    field: Field
    evidence: Evidence
    rules: Rules
    eagerness: float = 0.5
    fitting: int = 0
    """Changes whenever the model's shared parts are fitted again."""

    @property
    def keywords(self) -> Ints:
        return self.evidence.labels.keywords

    def predict(self, rows: Ints) -> Ruling:
        """The probabilities to show and the keywords to suggest, each (rows, keywords)."""
        inferred, known = self.infer(rows), self.evidence.labels.known(rows)
        return decide(inferred.probability, inferred.on, known, self.policy)

    def potentials(self, rows: Ints, keywords: Ints | None = None) -> Potentials:
        sites = self.keywords if keywords is None else keywords
        learned = self.field.potentials(self.evidence, rows, sites)
        return without_muted(learned, self.rules, self.keywords)

    def fixed(self, rows: Ints) -> Ints:
        """(rows, keywords) The states that inference holds: decisions, and what they entail."""
        return with_consequences(self.evidence.labels.known(rows), self.policy)

    def infer(self, rows: Ints) -> Inference:
        """The model's own answer, which may still break a rule."""
        return self.field.infer(self.potentials(rows), self.fixed(rows))

    @cached_property
    def policy(self) -> Policy:
        return self.policy_among(self.keywords)

    def policy_among(self, keywords: Ints) -> Policy:
        cutoffs = self.field.cutoffs(keywords, self.eagerness)
        suggestible = ~np.isin(keywords, self.rules.never_suggested)
        return Policy(keywords, Logic.of(self.rules, keywords), cutoffs, suggestible)

    def under(self, labels: Labels) -> "Predictor":
        """The same model, holding other decisions fixed."""
        return replace(self, evidence=replace(self.evidence, labels=labels))

    def keyword_stamps(self) -> Ints:
        """(keywords,) Changes with a keyword's potentials."""
        field, evidence = self.field, self.evidence
        stamps = [
            hash((field.stamp(k), evidence.text_stamp(k), evidence.context_stamp(k)))
            for k in self.keywords.tolist()
        ]
        return np.array(stamps, np.int64)

    def picture_stamps(self, rows: Ints) -> Ints:
        """(rows,) Changes with a picture's features, decisions or time, the rules, a refit."""
        rules, evidence = self.rules, self.evidence
        # Labels hold what parents entail, so those bear on inference only through a rule.
        parents = rules.parents if rules.implies or rules.excludes else ()
        shared = self.fitting ^ _stamp(rules.implies, rules.excludes, rules.muted, parents)
        stamps = evidence.labels.picture_stamps[rows] ^ evidence.contents[rows] ^ np.uint64(shared)
        stamps ^= evidence.voters.surroundings.stamps[rows]
        return stamps + evidence.regions.ready[rows] if evidence.regions else stamps

    def policy_stamp(self) -> int:
        """Changes with what `decide` goes by, apart from the model."""
        return _stamp(self.rules, self.eagerness)


def _stamp(*values: object) -> int:
    return zlib.crc32(repr(values).encode())
