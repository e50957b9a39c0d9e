"""The regions as a part of the fused field: each keyword looks for its best place in a picture."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Self

import numpy as np

from tagfield.arrays import Floats, Ints
from tagfield.models.columns import in_columns
from tagfield.models.field import Evidence
from tagfield.models.fused.bending import bent
from tagfield.models.fused.constants import (
    FAINT_REGION,
    REGION_SOFTNESS,
    REGION_TEXT_MIDDLE,
    REGION_TEXT_SOFTNESS,
    REGION_TEXT_SPREAD,
)
from tagfield.models.fused.part import Batch, Training, located
from tagfield.models.fused.probes import Probes
from tagfield.models.fused.region_examples import RegionCandidates
from tagfield.models.fused.region_site import fit_direction
from tagfield.runtime.parallel import blocks, in_parallel
from tagfield.runtime.stopping import stop_if_asked

SITE, TEXT = "regions site", "text regions"

_BLOCK = 64
"""Pictures whose regions' scores fit the processor's cache."""


@dataclass(frozen=True)
class RegionSite:
    stamp: int
    direction: Floats
    middle: float
    spread: float
    """Of the scores of pictures without the keyword."""
    examples: Ints
    """Their contents' stamps, ascending."""
    unseen: Floats
    """(examples,) Each one's score when it is left out."""

    @classmethod
    def fit(cls, evidence: Evidence, keyword: int) -> Self | None:
        assert evidence.regions is not None
        chosen = RegionCandidates.of(evidence, keyword)
        if not (stamp := chosen.stamp(evidence)):
            return None
        random, hard = chosen.chosen_negatives(evidence)
        rows, count = np.concatenate([chosen.positives, random, hard]), len(chosen.positives)
        fit = fit_direction(evidence.regions.read(rows), np.arange(len(rows)) < count, chosen.spots)
        unrelated = fit.unseen[count : count + len(random)]
        middle, spread = float(np.median(unrelated)), max(float(unrelated.std()), 0.01)
        if count == 1:  # Without its one example there would be no site.
            fit.unseen[0] = middle
        contents = evidence.contents[rows]
        order = np.argsort(contents)
        return cls(stamp, fit.direction, middle, spread, contents[order], fit.unseen[order])


@dataclass(frozen=True)
class Regions:
    sites: dict[int, RegionSite] = field(default_factory=dict)
    """Only keywords with examples have one."""

    @classmethod
    def fit(cls, training: Training) -> Self | None:
        return None if training.evidence.regions is None else cls()

    def inputs(self, training: Training, keyword: int) -> int:
        evidence = training.evidence
        if evidence.regions is None or len(evidence.labels.decided[keyword].confirmed) == 0:
            return 0
        return RegionCandidates.of(evidence, keyword).stamp(evidence)

    def retrained(self, training: Training, keywords: Sequence[int]) -> Self:
        wanted = {keyword: self.inputs(training, keyword) for keyword in keywords}
        current = {k: site.stamp for k, site in self.sites.items()}
        stale = {keyword for keyword, stamp in wanted.items() if stamp != current.get(keyword, 0)}
        kept = training.evidence.labels.decided.keys() - stale
        learned = [keyword for keyword in stale if wanted[keyword]]
        fit = partial(RegionSite.fit, training.evidence)
        fitted = in_parallel(fit, learned, training.progress, "Finding regions")
        sites = {k: site for k, site in self.sites.items() if k in kept}
        sites |= {k: site for k, site in zip(learned, fitted, strict=True) if site}
        return replace(self, sites=sites)

    def presence(self, keywords: Ints) -> Floats:
        return np.array([keyword in self.sites for keyword in keywords.tolist()], np.float32)

    def signals(self, batch: Batch, keywords: Ints) -> dict[str, Floats]:
        """Each (rows, keywords): how far a picture's best regions rise above an unrelated one's."""
        evidence, rows, signals = batch.evidence, batch.rows, {}
        for name, probes in self.probes(evidence, keywords).items():
            signals[name] = np.zeros((len(rows), len(keywords)), np.float32)
            if evidence.regions is None or len(probes.columns) == 0 or len(rows) == 0:
                continue
            pieces = []
            for block in blocks(rows, _BLOCK):
                stop_if_asked()
                pieces.append(probes.pooled(evidence.regions.read(block)))
            scores = np.vstack(pieces)
            if batch.unseen and name == SITE:
                sites = [self.sites[keyword] for keyword in keywords[probes.columns].tolist()]
                _leave_out(scores, batch.contents, sites)
            rise = probes.rise(scores) * evidence.regions.ready[rows, None]
            signals[name] = in_columns(rise, probes.columns, len(keywords))
        signals[SITE] = bent(signals[SITE] / FAINT_REGION)
        return signals

    def by_region(self, evidence: Evidence, records: np.ndarray, keyword: int) -> dict[str, Floats]:
        """Each (pictures, regions): a signal, were that region the picture's only one."""
        return {
            name: probes.rise(probes.scores(records))[:, :, 0]
            for name, probes in self.probes(evidence, np.array([keyword])).items()
            if len(probes.columns)
        }

    def probes(self, evidence: Evidence, keywords: Ints) -> dict[str, Probes]:
        columns = [at for at, keyword in enumerate(keywords.tolist()) if keyword in self.sites]
        sites = [self.sites[keyword] for keyword in keywords[columns].tolist()]
        directions = np.array([site.direction for site in sites])
        moments = np.array([(site.middle, site.spread) for site in sites], np.float32)
        middle, spread = moments.reshape(-1, 2).T
        probes = {
            SITE: Probes(columns, directions, REGION_SOFTNESS, middle, spread, may_round=True)
        }
        if evidence.texts is not None:
            texts = np.array([evidence.texts[k] for k in keywords.tolist()], np.float32)
            probes[TEXT] = Probes(
                range(len(texts)),
                texts,
                REGION_TEXT_SOFTNESS,
                REGION_TEXT_MIDDLE,
                REGION_TEXT_SPREAD,
                may_round=False,
            )
        return probes


def _leave_out(scores: Floats, contents: Ints, sites: list[RegionSite]) -> None:
    for column, site in enumerate(sites):
        at, seen = located(site.examples, contents)
        scores[seen, column] = site.unseen[at]
