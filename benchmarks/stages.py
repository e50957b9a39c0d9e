"""Projects at every stage, from no labels to many, made of a collection's training pictures.

Each holds a third of them, or 1,000, untagged. Those are what its weights are judged on.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from benchmarks.projects import indexed, keyword_ids, picture_ids
from tagfield.arrays import Bools, Ints
from tagfield.learning.evidence import gather_evidence
from tagfield.models.field import Evidence
from tagfield.models.fused.model import Fused
from tagfield.models.fused.signals import Signals
from tagfield.models.labels import Decided, Labels
from tagfield.progress import silent
from tagfield_datasets.collection import LabelledCollection

_VALIDATION = 1000
_SHEET = 12


@dataclass(frozen=True)
class Stage:
    name: str
    evidence: Evidence
    model: Fused
    rows: Ints
    answers: Labels
    signals: Signals
    """On `rows`."""


def stages(collection: LabelledCollection, features: str) -> Iterator[Stage]:
    with indexed(collection, features) as project:
        ids, keywords = picture_ids(project, collection), keyword_ids(project, collection)
        whole = gather_evidence(project)
        truth = np.zeros((len(whole.contents), len(keywords)), bool)
        truth[ids] = collection.labels
        texts = whole.texts and {at: whole.texts[k] for at, k in enumerate(keywords.tolist())}
        rows = np.intersect1d(ids[~collection.is_test], whole.rows)
        yield from staged(replace(whole, rows=rows, texts=texts, surroundings=None), truth)


def staged(whole: Evidence, truth: Bools) -> Iterator[Stage]:
    """`truth` is (pictures, keywords), and only `whole.rows` take part."""
    rng, everyone = np.random.default_rng(0), np.arange(len(truth))
    judged, rest = np.split(rng.permutation(whole.rows), [min(len(whole.rows) // 3, _VALIDATION)])
    answers, nobody = Labels.from_matrix(truth, everyone >= 0), everyone < 0

    def stage(name: str, labels: Labels) -> Stage:
        evidence = replace(whole, labels=replace(labels, trainable=np.isin(everyone, whole.rows)))
        model = Fused.assemble(evidence, {}, silent)
        signals = model.signals(evidence, judged, labels.keywords)
        return Stage(name, evidence, model, judged, answers, signals)

    for count in sorted({min(count, len(rest)) for count in (0, 40, 200, 900, len(rest))}):
        done = np.isin(everyone, rest[:count])
        yield stage(f"{count} done", Labels.from_matrix(truth & done[:, None], done))
    seen = truth & done[:, None]
    yield stage("half", Labels.from_matrix(seen & (rng.random(truth.shape) < 0.5), nobody))
    yield (few := stage("a few each", Labels.from_matrix(_a_few_each(seen, rng), nobody)))
    yield stage("one sheet each", _after_one_sheet(few, truth, rest[:2000]))


def _a_few_each(truth: Bools, rng: np.random.Generator) -> Bools:
    """At most a third of a keyword's pictures: someone who tags by hand leaves most to find."""
    chosen = np.zeros_like(truth)
    for keyword, column in enumerate(truth.T):
        count = min(rng.choice([1, 2, 3, 5, 8]), column.sum() // 3)
        chosen[rng.permutation(np.flatnonzero(column))[:count], keyword] = True
    return chosen


def _after_one_sheet(stage: Stage, truth: Bools, rows: Ints) -> Labels:
    """The labels once a person has answered each keyword's best candidates."""
    labels, decided = stage.evidence.labels, {}
    scores = sum(stage.model.signals(stage.evidence, rows, labels.keywords).sites.values())
    for keyword, before in labels.decided.items():
        sheet = rows[np.argsort(-np.asarray(scores)[:, keyword], kind="stable")[:_SHEET]]
        confirmed = np.union1d(before.confirmed, sheet[truth[sheet, keyword]])
        decided[keyword] = Decided(confirmed, np.setdiff1d(sheet, confirmed), before.accepted)
    return replace(labels, decided=decided)
