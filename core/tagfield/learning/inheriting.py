"""Learning from the examples of the model files that a project goes on from."""

import logging
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from tagfield.features.compact import CompactSpace
from tagfield.memory.inherited import inherited_file
from tagfield.memory.vectors import Vectors
from tagfield.models.distance_table import with_distance_table
from tagfield.models.field import Evidence, Space
from tagfield.models.joining import JoinedSpace, joined_regions, with_nowhere
from tagfield.project import Project

_warn_once = cache(logging.getLogger(__name__).warning)


@dataclass(frozen=True, eq=False)
class Inheritance:
    examples: list[Evidence]
    """Of each file, under the project's keywords."""
    space: Space
    """The project's pictures, and then these."""

    @classmethod
    def of(cls, project: Project, vectors: Vectors) -> "Inheritance":
        examples, space, count = [], vectors.space, len(vectors.contents)
        for digest, ids in project.catalog.inherited().items():
            file = inherited_file(project, digest)
            if why := file.features.difference(vectors.kind, project.cache.source(vectors.kind)):
                _warn_once(f"The model that this project goes on from {why}: it teaches nothing.")
                continue
            features = replace(file.features, compact=isinstance(vectors.space, CompactSpace))
            examples.append(theirs := file.examples.evidence(features, ids))
            space, count = JoinedSpace(space, count, theirs.space), count + len(theirs.rows)
        return cls(examples, with_distance_table(space, count) if examples else space)

    def joined(self, evidence: Evidence) -> Evidence:
        """`evidence`, whose labels have the examples' rows already, with the rest of them."""
        for theirs in self.examples:
            evidence = replace(_followed_by(evidence, theirs), space=self.space)
        return _without_twins(evidence) if self.examples else evidence


def _followed_by(evidence: Evidence, theirs: Evidence) -> Evidence:
    count, more, spots = len(evidence.contents), len(theirs.rows), dict(evidence.spots)
    for keyword, pointed in theirs.spots.items():
        moved = {count + row: spot for row, spot in pointed.items()}
        spots[keyword] = {**spots.get(keyword, {}), **moved}
    words, regions, around = evidence.region_words, evidence.regions, evidence.surroundings

    def longer() -> dict[str, Any]:
        return {
            "contents": np.concatenate([evidence.contents, theirs.contents]),
            "region_words": None if words is None else np.pad(words, ((0, more), (0, 0))),
            "regions": regions and joined_regions(regions, theirs.regions, more),
            "surroundings": around and with_nowhere(around, more),
        }

    inputs = theirs, evidence.contents, words, regions, around
    return replace(
        evidence, spots=spots, **evidence.labels.carried.get(("joined", count), inputs, longer)
    )


def _without_twins(evidence: Evidence) -> Evidence:
    """An example gives way to the same picture here, once that is labelled or set apart.

    Until then it teaches in that picture's place, which would otherwise stand in for a negative.
    """
    labels, contents = evidence.labels, evidence.contents
    count = len(contents) - labels.inherited
    kept, theirs = labels.carried, contents[count:]
    twins = kept.get(
        "twins", (contents,), lambda: np.flatnonzero(np.isin(contents[:count], theirs))
    )
    spoken_for = contents[twins[labels.has_label[twins] | ~labels.trainable[twins]]]
    trainable = labels.trainable.copy()
    trainable[count:] = False
    _, first = np.unique(theirs[::-1], return_index=True)  # The latest file's counts.
    latest = len(contents) - 1 - first
    trainable[latest] = ~np.isin(contents[latest], spoken_for)
    trainable[twins] &= ~np.isin(contents[twins], theirs[trainable[count:]])
    fewer = replace(labels, trainable=kept.same("not twins", trainable, np.array_equal))
    return replace(evidence, labels=kept.revised("without twins", fewer.after))
