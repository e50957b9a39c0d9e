"""Fit the weights that `fused` starts from, and write them to `models/fused/default_weights.json`.

    python -m benchmarks.prior COREL5K COCO

They are those that best predict untagged training pictures, in projects at every stage and with
either backbone. Nothing is taken from the weights that were there before.
"""

import argparse
import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.stages import Stage, stages
from tagfield.arrays import Floats
from tagfield.models.fused.constants import UNFITTED_WEIGHT
from tagfield.models.fused.signals import OFFSET, part_of
from tagfield.models.fused.stacking import fit_table
from tagfield.models.fused.traits import traits
from tagfield.models.fused.unseen_pairs import UnseenPairs, pairs_on
from tagfield.models.fused.weights import DEFAULTS, SignalWeights
from tagfield_datasets.corel5k import load_corel5k
from tagfield_datasets.listed import load_listed

_SITE_TRAITS = ("always", "scarce", "unsure", "partial", "ridge", "text", "regions")
_TEXT_TRAITS = ("always", "scarce", "untaught", "unsure")
_EDGE_TRAITS = ("always", "scarce", "unsure")
_ABSENT = {(): 1.0, ("regions",): 0.25, ("ridge", "topics"): 0.25}
"""A stage counts again without some parts, as for classic features and for a new keyword."""
_TEXT_MIX = {"text nearby": 0.5, "text regions": 0.6}
"""Beside "text match", by mAP on the training pictures. Fitted freely, they would suit the
few frequent keywords and rank the others worse."""
_SHOWN, _UNSHOWN_WEIGHT = -1.5, 0.2
"""Pairs below these log-odds count for less. Nobody reads their percentages, and they are so many
that they would set the slope for those that are read."""
_TRUE_PAIRS = 3
"""What a stage counts as, for each of its keywords."""
_THINNING = 3
_SPREAD = 0.7
_ROUNDS = (7, 1)
"""The neighbours that inference guesses depend on the weights, so a first fit takes a seventh."""

Case = tuple[UnseenPairs, dict[str, Floats]]


def cases(stage: Stage, weights: SignalWeights) -> Iterator[Case]:
    """A stage's pairs and its keywords' traits, with all parts and without some."""
    model, keywords = replace(stage.model, weights=weights), stage.signals.keywords
    coefficients = model.coefficients(stage.signals)
    pairs = _thinned(pairs_on(stage.signals, coefficients, stage.answers, stage.rows))
    scale = _TRUE_PAIRS * len(keywords) / pairs.counts[pairs.answers].sum()
    terms = (coefficients[name][pairs.columns] * each for name, each in pairs.signals.items())
    is_shown = sum(terms, coefficients[OFFSET][pairs.columns]) > _SHOWN
    pairs = _text_mixed(
        replace(pairs, counts=np.where(is_shown, 1, _UNSHOWN_WEIGHT) * pairs.counts)
    )
    for absent, share in _ABSENT.items():
        parts = stage.signals.presence
        if absent and absent[0] not in parts:
            continue
        had = pairs.at(parts[absent[0]][pairs.columns] > 0) if absent else pairs
        kept = {n: v for n, v in had.signals.items() if stage.signals.sources.get(n) not in absent}
        counted = replace(had, signals=kept, counts=share * scale * had.counts)
        presence = {name: values for name, values in parts.items() if name not in absent}
        yield counted, traits(model.counted(keywords), presence)


def _thinned(pairs: UnseenPairs) -> UnseenPairs:
    """Fewer of the easy negatives, each of which stands for several."""
    is_easy = pairs.counts > 1
    counts = np.where(is_easy, _THINNING * pairs.counts, pairs.counts)
    return replace(pairs, counts=counts).at(~is_easy | (np.arange(len(counts)) % _THINNING == 0))


def _text_mixed(pairs: UnseenPairs) -> UnseenPairs:
    signals = dict(pairs.signals)
    for name in sorted(_TEXT_MIX.keys() & signals.keys()):
        signals["text match"] = signals["text match"] + _TEXT_MIX[name] * signals.pop(name)
    return replace(pairs, signals=signals)


def joined(many: Sequence[Case]) -> Case:
    """As if all had been keywords of one project."""
    sizes = [len(each["always"]) for _, each in many]
    firsts = np.cumsum([0, *sizes])
    pairs = [replace(p, columns=p.columns + at) for (p, _), at in zip(many, firsts, strict=False)]
    names = dict.fromkeys(name for _, each in many for name in each)
    columns = {
        name: np.concatenate([each.get(name, 0 * each["always"]) for _, each in many])
        for name in names
    }
    return UnseenPairs.joined(pairs), columns


def neutral(pairs: UnseenPairs, all_traits: Sequence[str]) -> SignalWeights:
    """Which weights there are, and where each is before any evidence."""
    kinds = {"edge": _EDGE_TRAITS, "text": _TEXT_TRAITS}
    table = {}
    for name in sorted(pairs.signals):
        own = [trait for trait in kinds.get(part_of(name), _SITE_TRAITS) if trait in all_traits]
        table[name] = dict.fromkeys(own, 0.0) | {"always": UNFITTED_WEIGHT}
    return SignalWeights(table | {OFFSET: dict.fromkeys(all_traits, 0.0) | {"always": -5.0}}, {})


def fit_prior(all_stages: Sequence[Stage]) -> SignalWeights:
    weights = SignalWeights({OFFSET: {"always": -5.0}}, {})
    for step in _ROUNDS:
        pairs, columns = joined([case for stage in all_stages for case in cases(stage, weights)])
        some = replace(pairs, counts=step * pairs.counts).at(np.arange(0, len(pairs.counts), step))
        table = fit_table(some, columns, neutral(pairs, list(columns)), _SPREAD, start=weights)
        for name, share in _TEXT_MIX.items():
            mixed = table["text match"]
            table[name] = mixed | {"always": mixed["always"] + float(np.log(share))}
        weights = SignalWeights({name: _rounded(table[name]) for name in sorted(table)}, {})
    return replace(weights, typical=_rounded(pairs.typical() | dict.fromkeys(_TEXT_MIX, 0.0)))


def write(weights: SignalWeights) -> None:
    """A line for each signal."""
    rows = ",\n".join(f'    "{name}": {json.dumps(row)}' for name, row in weights.table.items())
    text = f'{{\n  "table": {{\n{rows}\n  }},\n  "typical": {json.dumps(weights.typical)}\n}}\n'
    DEFAULTS.write_text(text, encoding="utf-8")


def _rounded(row: dict[str, float]) -> dict[str, float]:
    return {name: round(value, 2) + 0.0 for name, value in row.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corel5k", type=Path)
    parser.add_argument("coco", type=Path)
    folders = parser.parse_args()
    collections = load_corel5k(folders.corel5k), load_listed(folders.coco)
    sources = ((each, features) for each in collections for features in ("dinov2", "siglip2"))
    write(fit_prior([stage for source in sources for stage in stages(*source)]))
