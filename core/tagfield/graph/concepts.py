"""The concept graph as a person sees it: every keyword, and how often each two meet.

It counts confirmed keywords as the keyword list does, so it needs neither features nor a model.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from tagfield.arrays import Floats, Ints
from tagfield.models.graph import cooccurrence
from tagfield.models.labels import Decided, Labels
from tagfield.models.ngd import normalised_google_distance
from tagfield.project import Project
from tagfield.search.decided import confirmed_pictures
from tagfield.store.records import Rule

MAX_KEYWORDS = 3000
"""Of a larger vocabulary, the graph holds the most used."""


@dataclass(frozen=True)
class Pair:
    """How two keywords occur together. Both tuples are in the order that was asked for."""

    both: int
    counts: tuple[int, int]
    ngd: float

    @property
    def shares(self) -> tuple[float, float]:
        """P(second | first) and P(first | second)."""
        return self.both / max(self.counts[0], 1), self.both / max(self.counts[1], 1)


@dataclass(frozen=True, eq=False)
class ConceptGraph:
    """A node is a position in `keywords`, and every array follows that order."""

    keywords: Ints
    names: list[str]
    counts: Ints
    together: sparse.csr_array
    """(nodes, nodes) The pictures with both; nothing between an ancestor and its descendant."""
    pictures: int
    """Those with a confirmed keyword."""
    parents: dict[int, int]
    """By node."""
    rules: list[Rule]
    left_out: int

    @cached_property
    def nodes(self) -> dict[int, int]:
        """By keyword."""
        return {keyword: node for node, keyword in enumerate(self.keywords.tolist())}

    def both(self, first: Ints, second: Ints) -> Ints:
        """For pairs of nodes (pairs,), the pictures that have both."""
        return self.together[first, second] if len(first) else np.empty(0, np.int64)

    def ngd(self, first: Ints, second: Ints) -> Floats:
        counts = self.counts[first], self.counts[second]
        return normalised_google_distance(self.both(first, second), *counts, self.pictures)

    def pair(self, first: int, second: int) -> Pair:
        counts = int(self.counts[first]), int(self.counts[second])
        return Pair(
            int(self.together[first, second]),
            counts,
            float(self.ngd(*np.array([[first], [second]]))[0]),
        )

    def neighbours(self, node: int) -> Ints:
        """The nodes that it has met, the most often met first."""
        span = slice(self.together.indptr[node], self.together.indptr[node + 1])
        return self.together.indices[span][np.argsort(-self.together.data[span], kind="stable")]

    def related(self, first: int, second: int) -> bool:
        """Whether one is under the other."""
        return first in self._ancestors(second) or second in self._ancestors(first)

    def rules_between(self, first: int, second: int) -> list[Rule]:
        ends = set(self.keywords[[first, second]].tolist())
        return [rule for rule in self.rules if {rule.keyword, rule.other} == ends]

    def _ancestors(self, node: int) -> list[int]:
        parent = self.parents.get(node)
        return [] if parent is None else [parent, *self._ancestors(parent)]


def concept_graph(project: Project) -> ConceptGraph:
    with project.database.lock:  # No gesture is halfway while this is held.
        vocabulary, rules = project.vocabulary, project.catalog.rules()
        modelled = project.labels.modelled(project.catalog)  # Not a thesaurus's unused terms.
        names = {keyword: vocabulary.label(keyword) for keyword in modelled}
        parents = {keyword: vocabulary[keyword].parent for keyword in modelled}
    counted = cooccurrence(_most_used(project, list(names)))
    nodes = {keyword: node for node, keyword in enumerate(counted.keywords.tolist())}
    return ConceptGraph(
        counted.keywords,
        [names[keyword] for keyword in nodes],
        counted.counts,
        counted.pairs,
        counted.pictures,
        {nodes[k]: nodes[parent] for k in nodes if (parent := parents[k]) in nodes},
        [rule for rule in rules if rule.keyword in nodes and rule.other in nodes],
        len(vocabulary) - len(nodes),
    )


def _most_used(project: Project, keywords: list[int]) -> Labels:
    vocabulary, shown, none = project.vocabulary, project.present(), np.empty(0, np.int64)
    confirmed: dict[int, Ints] = dict.fromkeys(keywords, none)
    present = np.zeros(shown.size, bool)
    present[shown.ids] = True
    for keyword, pictures in confirmed_pictures(project):
        if keyword in confirmed:
            pictures = pictures[pictures < shown.size]
            confirmed[keyword] = pictures[present[pictures]]
    kept = sorted(confirmed, key=lambda keyword: -len(confirmed[keyword]))[:MAX_KEYWORDS]
    return Labels(
        {keyword: Decided(confirmed[keyword], none, none) for keyword in kept},
        np.zeros(shown.size, np.int64),
        [frozenset()],
        present,
        {k: frozenset(vocabulary.ancestors(k) + vocabulary.descendants(k)) for k in kept},
    )
