"""Beside the map while two keywords are chosen: how they occur together, and rules for them."""

from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox

from tagfield.editing import add_rule, merge, remove_rule
from tagfield.graph import Measure, Synonyms, pictures_with, tell_apart
from tagfield.project import Project
from tagfield.store.records import Rule, RuleKind
from tagfield.wording import counted
from tagfield_gui.graph.atlas import Atlas
from tagfield_gui.graph.cards import BestPictures, Card, CardRow, Rows, side_by_side, title
from tagfield_gui.graph.inks import community_inks
from tagfield_gui.open_project import OpenProject
from tagfield_gui.widgets.controls import button, icon_button, label, menu_text, tooltip
from tagfield_gui.widgets.wording import short, signed

_NAME = 11
"""Characters of a keyword that fit into a check box beside another."""


class _Offer(NamedTuple):
    kind: RuleKind
    text: str
    hint: str
    backwards: bool = False


_OFFERS = (
    _Offer(RuleKind.IMPLIES, "{a} implies {b}", "Wherever “{a}” is on, suggest “{b}”."),
    _Offer(RuleKind.IMPLIES, "{b} implies {a}", "Wherever “{b}” is on, suggest “{a}”.", True),
    _Offer(RuleKind.EXCLUDES, "They exclude each other", "Never suggest one if the other is on."),
    _Offer(RuleKind.MUTED, "Mute this edge", "Let neither keyword sway the other."),
)


class EdgeCard(Card):
    closed = Signal()
    told_apart = Signal()

    def __init__(self, opened: OpenProject) -> None:
        super().__init__("The chosen edge")
        self._opened = opened
        self._keywords = (0, 0)
        self._pair = Synonyms(0, 0, "")
        self._stated: list[Rule] = []
        self._listing = opened.latest(self, lambda found: opened.show_pictures(*found))
        self.heading, self.facts = title(), label("", "muted", wrap=True)
        close = icon_button("close", "Back (Esc)", self.closed.emit)
        self.ends = Rows("The two keywords", "Keyword", "Pictures", "Both")
        self.best = BestPictures(opened, lines=1)
        self.show_all = button("", self._list)
        self.rules = [QCheckBox() for _ in _OFFERS]
        for box, offer in zip(self.rules, _OFFERS, strict=True):
            box.clicked.connect(partial(self._state, box, offer))
        self.synonyms = label("", "warning", wrap=True)
        self.merge = button("", self._merge)
        self.different = button("They are not the same", self._tell_apart)
        self.add(side_by_side(self.heading, close), self.ends, self.facts, self.best, self.show_all)
        self.add(6, label("Your rule", "heading"), *self.rules, 6)
        self.add(self.synonyms, self.merge, self.different)

    def show_edge(self, atlas: Atlas, first: int, second: int) -> None:
        graph, pair = atlas.graph, atlas.graph.pair(first, second)
        a, b = graph.names[first], graph.names[second]
        self._keywords = int(graph.keywords[first]), int(graph.keywords[second])
        self.heading.setText(f"{short(a)} and {short(b)}")
        inks = community_inks(atlas.layout.communities[[first, second]]).tolist()
        ends = zip((first, second), (a, b), (b, a), pair.counts, pair.shares, inks, strict=True)
        self.ends.fill(
            [
                CardRow((n,), (name, f"{count:,}", f"{share:.0%}"), ink, _share(share, name, other))
                for n, name, other, count, share, ink in ends
            ]
        )
        self.facts.setText(_facts(atlas, first, second))
        self.best.show_keywords(*self._keywords)
        self.show_all.setText(f"Show {counted(pair.both, 'picture')} with both")
        self.show_all.setVisible(pair.both > 0)
        self._stated = graph.rules_between(first, second)
        self._show_rules(a, b)
        self._show_merging(atlas, *sorted((first, second), key=lambda n: (graph.counts[n], -n)))

    def _show_rules(self, a: str, b: str) -> None:
        for box, offer in zip(self.rules, _OFFERS, strict=True):
            box.setText(menu_text(offer.text.format(a=short(a, _NAME), b=short(b, _NAME))))
            box.setToolTip(tooltip(offer.hint.format(a=a, b=b)))
            box.setChecked(self._rule(offer) in self._stated)

    def _show_merging(self, atlas: Atlas, rarer: int, commoner: int) -> None:
        graph = atlas.graph
        keywords = graph.keywords[[rarer, commoner]].tolist()
        likely = (p.reason for p in atlas.synonyms if {p.rarer, p.commoner} == set(keywords))
        self._pair = Synonyms(keywords[0], keywords[1], next(likely, ""))
        self.synonyms.setText(f"Synonyms? {self._pair.reason}")
        self.synonyms.setVisible(bool(self._pair.reason))
        self.different.setVisible(bool(self._pair.reason))
        names = graph.names[rarer], graph.names[commoner]
        self.merge.setText(menu_text("Merge {} into {}".format(*(short(n, 9) for n in names))))
        self.merge.setToolTip(
            tooltip("“{}” becomes an alias of “{}”. Undo parts them.".format(*names))
        )

    def _rule(self, offer: _Offer) -> Rule:
        """As it is stated, if it is: only an implication has a direction."""
        first, second = self._keywords
        forwards, backwards = Rule(offer.kind, first, second), Rule(offer.kind, second, first)
        if offer.kind == RuleKind.IMPLIES:
            return backwards if offer.backwards else forwards
        return backwards if backwards in self._stated else forwards

    def _state(self, box: QCheckBox, offer: _Offer) -> None:
        rule = self._rule(offer)
        if box.isChecked():
            self._opened.edit(lambda project: add_rule(project, *rule))
        else:
            self._opened.edit(lambda project: remove_rule(project, rule))

    def _merge(self) -> None:
        rarer, commoner = self._pair.rarer, self._pair.commoner

        def work(project: Project) -> None:
            if rarer in project.vocabulary:  # A second click can outrun the card.
                merge(project, [rarer], commoner)

        self._opened.edit(work)

    def _tell_apart(self) -> None:
        pair = self._pair
        self._opened.edit(lambda p: tell_apart(p, pair), lambda _: self.told_apart.emit())

    def _list(self) -> None:
        keywords, heading = self._keywords, f"With {self.heading.text()}"
        self._listing.ask(lambda project: (pictures_with(project, *keywords), heading))


def _share(share: float, name: str, other: str) -> str:
    return f"{share:.0%} of the pictures with “{name}” also have “{other}”"


def _facts(atlas: Atlas, first: int, second: int) -> str:
    pair, links, names = atlas.graph.pair(first, second), atlas.links, atlas.graph.names
    if atlas.graph.related(first, second):
        return "One is under the other, so no edge is learned between them."
    lines = ["They have not met on any picture, so their NGD is infinite."]
    if pair.both:
        lines = [f"NGD {pair.ngd:.2f}, where 0 is always together and 1 is unrelated."]
    if links.measure == Measure.LEARNED:
        ends = np.isin(links.source, (first, second)) & np.isin(links.target, (first, second))
        learned = links.where(ends)
        for a, b, value in zip(learned.source, learned.target, learned.value, strict=True):
            lines.append(f"“{short(names[a])}” being on gives “{short(names[b])}” {signed(value)}.")
    return "\n".join(lines)
