"""Taking a keyword's score apart by region, and saying how much of it the regions give at all."""

from dataclasses import dataclass, replace
from enum import Enum

import numpy as np

from tagfield.arrays import Floats, Ints
from tagfield.models.field import Evidence, Field
from tagfield.models.fused.constants import FAINT_REGION, LOCAL_JUDGED, LOCAL_SHARE
from tagfield.models.fused.model import Fused
from tagfield.models.fused.regions import SITE, TEXT, Regions, RegionSite


class GoesBy(Enum):
    """What a keyword goes by."""

    REGIONS = "regions"
    WHOLE = "whole picture"
    CONTEXT = "context"
    NOTHING = "nothing yet"


@dataclass(frozen=True)
class RegionScores:
    basis: GoesBy
    rises: Floats
    """(pictures,) How far the best regions stand above an unrelated picture's, in spreads."""
    scores: Floats | None = None
    """(pictures, regions) In the same unit. None where nothing scores regions."""


def find_places(model: Field, evidence: Evidence, rows: Ints, keyword: int) -> RegionScores:
    """The regions' signals are mixed as the model mixes them."""
    nothing = np.zeros(len(rows), np.float32)
    examples = evidence.labels.pool[evidence.labels.pool_labels(keyword) > 0][:LOCAL_JUDGED]
    basis = GoesBy.WHOLE if len(examples) or evidence.texts else GoesBy.NOTHING
    if isinstance(model, Fused) and len(examples) and _goes_by_context(model, evidence, keyword):
        basis = GoesBy.CONTEXT
    if evidence.regions is None:
        return RegionScores(basis, nothing)
    records, keywords = evidence.regions.read(rows), np.array([keyword])
    if not isinstance(model, Fused) or model.parts.regions is None:
        # This model does not go by regions, but what they would say is still the best map there is.
        site = RegionSite.fit(evidence, keyword)
        alone = Regions({keyword: site} if site else {}).by_region(evidence, records, keyword)
        return RegionScores(
            basis, nothing, np.mean(list(alone.values()), axis=0) if alone else None
        )
    if not (by_region := model.parts.regions.by_region(evidence, records, keyword)):
        return RegionScores(basis, nothing)
    signals = model.signals(evidence, rows, keywords)
    coefficients = model.coefficients(signals)
    present = {SITE: signals.presence["regions"], TEXT: signals.presence.get("text", 0)}
    # The model bends the site's signal, which is straightened here to be in spreads again.
    straight = {**signals.sites, SITE: FAINT_REGION * np.sinh(signals.sites[SITE])}
    coefficients[SITE] /= FAINT_REGION
    weights = [1e-6 + (coefficients[name] * present[name])[0] for name in by_region]
    rises = sum(coefficients[n] * straight[n][:, 0] for n in by_region) / sum(weights)
    if basis is GoesBy.WHOLE and (
        keyword in evidence.spots
        or len(examples) < 3
        or _local_share(model, evidence, examples, keywords) >= LOCAL_SHARE
    ):
        basis = GoesBy.REGIONS
    return RegionScores(basis, np.asarray(rises), np.average(list(by_region.values()), 0, weights))


def _local_share(model: Fused, evidence: Evidence, examples: Ints, keywords: Ints) -> float:
    """Each is left out, since a site scores its own examples high whatever they have in common."""
    signals = replace(model, unseen=True).signals(evidence, examples, keywords)
    coefficients = model.coefficients(signals)
    said = {n: max(float((coefficients[n] * s).mean()), 0) for n, s in signals.sites.items()}
    return (said.get(SITE, 0) + said.get(TEXT, 0)) / max(sum(said.values()), 1e-6)


def _goes_by_context(model: Fused, evidence: Evidence, keyword: int) -> bool:
    if model.context is None or evidence.surroundings is None:
        return False
    looks, *kinds = model.context.carry(keyword).lifts.tolist()
    return bool(sum(kinds) > max(looks, 0))
