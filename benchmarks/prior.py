"""Fit the weights that `fused` starts from, and print them for `models/fused/weights.py`.

    python -m benchmarks.prior COREL5K OPENCLIPART

Projects at every stage, from no labels to many, are staged on training pictures alone. The weights
are those that best predict further training pictures, which the staged projects hold untagged.
"""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from benchmarks.projects import indexed, keyword_ids, picture_ids
from tagfield.arrays import Bools, Floats, Ints
from tagfield.learning.evidence import gather_evidence
from tagfield.models.field import Evidence
from tagfield.models.fused.model import Fused
from tagfield.models.fused.rehearsal import Rehearsal, joined
from tagfield.models.fused.weights import PRIOR, PRIOR_WEIGHTS, TERMS, fit_weights
from tagfield.models.labels import Decided, Labels
from tagfield.progress import silent
from tagfield_datasets.collection import LabelledCollection
from tagfield_datasets.corel5k import load_corel5k
from tagfield_datasets.openclipart import load_openclipart

VALIDATION = 1000
_STAGE_WEIGHT = 1000
"""Each stage counts as this many true pairs."""
_ROUNDS = 2
"""The neighbours that inference guesses depend on the weights."""


@dataclass(frozen=True)
class Stage:
    name: str
    evidence: Evidence
    model: Fused
    answers: Labels
    rows: Ints

    def rehearse(self, weights: Floats) -> Rehearsal:
        model = replace(self.model, weights=weights)
        pairs = model.rehearse(self.evidence, self.rows, silent, self.answers)
        scale = _STAGE_WEIGHT / pairs.weights[pairs.answers].sum()
        return pairs._replace(weights=pairs.weights * scale)


def stages(collection: LabelledCollection, features: str) -> Iterator[Stage]:
    with indexed(collection, features) as project:
        ids, keywords = picture_ids(project, collection), keyword_ids(project, collection)
        whole = gather_evidence(project)
    truth = np.zeros((len(whole.contents), len(keywords)), bool)
    truth[ids] = collection.labels
    rng = np.random.default_rng(0)
    rows = rng.permutation(np.intersect1d(ids[~collection.is_test], whole.rows))
    texts = whole.texts and {at: whole.texts[k] for at, k in enumerate(keywords.tolist())}
    answers = Labels.from_matrix(truth, np.ones(len(truth), bool))
    trainable = np.isin(np.arange(len(truth)), rows)

    def staged(name: str, labels: Labels) -> Stage:
        labels = replace(labels, trainable=trainable)
        evidence = replace(whole, labels=labels, rows=np.sort(rows), texts=texts)
        model = Fused.assemble(evidence, {}, silent, folds=False)
        return Stage(f"{features}, {name}", evidence, model, answers, rows[:VALIDATION])

    rest, nobody = rows[VALIDATION:], np.zeros(len(truth), bool)
    for count in (0, 40, 200, 900, len(rest)):
        done = np.isin(np.arange(len(truth)), rest[:count])
        yield staged(f"{count} done", Labels.from_matrix(truth & done[:, None], done))
    seen = truth & done[:, None]
    yield staged("half", Labels.from_matrix(seen & (rng.random(truth.shape) < 0.5), nobody))
    few = staged("a few each", Labels.from_matrix(_a_few_each(seen, rng), nobody))
    yield few
    yield staged("one sheet each", _after_one_sheet(few, truth, rest[:2000]))


def _a_few_each(truth: Bools, rng: np.random.Generator) -> Bools:
    """At most a third of a keyword's pictures: someone who tags by hand leaves most to find."""
    chosen = np.zeros_like(truth)
    for keyword, column in enumerate(truth.T):
        count = min(rng.choice([1, 2, 3, 5, 8]), column.sum() // 3)
        chosen[rng.permutation(np.flatnonzero(column))[:count], keyword] = True
    return chosen


def _after_one_sheet(stage: Stage, truth: Bools, rows: Ints) -> Labels:
    """The labels once a person has answered each keyword's dozen best candidates."""
    labels, decided = stage.evidence.labels, {}
    scores = stage.model.potentials(stage.evidence, rows, labels.keywords).site_score
    for keyword, before in labels.decided.items():
        sheet = rows[np.argsort(-scores[:, keyword])[:12]]
        confirmed = np.union1d(before.confirmed, sheet[truth[sheet, keyword]])
        decided[keyword] = Decided(confirmed, np.setdiff1d(sheet, confirmed), before.accepted)
    return replace(labels, decided=decided)


def fit_prior(all_stages: list[Stage], weights: Floats = PRIOR_WEIGHTS) -> Floats:
    for _ in range(_ROUNDS):
        pairs = joined([stage.rehearse(weights) for stage in all_stages])
        weights = fit_weights(*pairs, np.zeros(len(TERMS)), precision=0.3)
    return weights


def as_table(weights: Floats) -> dict[str, dict[str, float]]:
    fitted = dict(zip(TERMS, weights.round(2).tolist(), strict=True))
    return {signal: {t: fitted[signal, t] for t in traits} for signal, traits in PRIOR.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corel5k", type=Path)
    parser.add_argument("openclipart", type=Path)
    folders = parser.parse_args()
    corel, clip_art = load_corel5k(folders.corel5k), load_openclipart(folders.openclipart)
    sources = ((corel, "dinov2"), (corel, "siglip2"), (clip_art, "dinov2"))
    print(as_table(fit_prior([stage for source in sources for stage in stages(*source)])))
