"""The parts of the fused field. To add one, write a `Part` and give it a line here."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Self, get_args, get_type_hints

import numpy as np

from tagfield.arrays import Floats, Ints
from tagfield.models.field import Edges
from tagfield.models.fused.bending import bent
from tagfield.models.fused.constants import FAINT_TEXT
from tagfield.models.fused.margins import Margins
from tagfield.models.fused.part import Batch, Part, Training
from tagfield.models.fused.regions import Regions
from tagfield.models.fused.ridge import Ridge
from tagfield.models.fused.signals import Signals, part_of
from tagfield.models.fused.text_match import TextMatch
from tagfield.models.fused.topics import Topics
from tagfield.runtime.parallel import side_by_side
from tagfield.runtime.stopping import stop_if_asked


@dataclass(frozen=True)
class Parts:
    ridge: Ridge | None
    margins: Margins
    topics: Topics | None
    text: TextMatch | None
    regions: Regions | None

    @classmethod
    def fit(cls, training: Training) -> Self:
        kinds = (get_args(hint) or (hint,) for hint in get_type_hints(cls).values())
        return cls(*(kind.fit(training) for kind, *_ in kinds))

    def named(self) -> dict[str, Part]:
        return {name: part for name, part in vars(self).items() if part is not None}

    def presence(self, keywords: Ints) -> dict[str, Floats]:
        return {name: part.presence(keywords) for name, part in self.named().items()}

    def signals(self, batch: Batch, keywords: Ints, ngd: Edges) -> Signals:
        sites, edges = self.margins.evaluate(batch, keywords)
        sources, presence = dict.fromkeys(sites, "margins"), self.presence(keywords)
        for source, part in self.named().items():
            stop_if_asked()
            own = {} if part is self.margins else part.signals(batch, keywords)
            for name, signal in own.items():
                sites[name], sources[name] = signal, source
                # Whichever part matches a text, it counts as far as the text is trusted.
                if part_of(name) == "text":
                    trusted = signal * presence.get("text", 0)
                    sites[name] = FAINT_TEXT * bent(trusted / FAINT_TEXT)
        edges = edges.where(np.isin(edges.neighbour, batch.evidence.labels.keywords))
        return Signals(keywords, sites, sources, presence, {"svm": edges, "ngd": ngd})

    def retrained(self, training: Training, keywords: Sequence[int]) -> Self:
        """The cores go to the parts if there is one keyword, and else each part shares them out."""
        named = dict(reversed(self.named().items()))  # The regions take longest, and begin.
        works = [partial(part.retrained, training, keywords) for part in named.values()]
        parts = side_by_side(works) if len(keywords) == 1 else [work() for work in works]
        return replace(self, **dict(zip(named, parts, strict=True)))  # type: ignore[arg-type]
