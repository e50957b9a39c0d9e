"""Any run of edits, merges, undo, redo and reopening agrees with a plain model."""

import copy
import shutil
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from tagfield.editing import keywords, merging
from tagfield.editing.tagging import tag
from tagfield.errors import TagfieldError
from tagfield.project import Project
from tagfield.store.records import Picture

YES, NO, UNKNOWN = 1, -1, 0
names = st.sampled_from("abcde")
pictures = st.lists(st.sampled_from([1, 2, 3]), min_size=1, unique=True)
picks = st.integers(0, 99)


@dataclass
class Model:
    """Keywords by the ids that the project gave them."""

    names: dict = field(default_factory=dict)
    parents: dict = field(default_factory=dict)
    aliases: dict = field(default_factory=dict)
    decisions: dict = field(default_factory=dict)
    done: dict = field(default_factory=dict)

    def above(self, keyword):
        parent = self.parents.get(keyword)
        return [] if parent is None else [parent, *self.above(parent)]

    def below(self, keyword):
        return [other for other in self.names if keyword in self.above(other)]

    def child(self, parent, name):
        places = {(self.parents[k], self.names[k]): k for k in self.names}
        return places.get((parent, name))

    def decide(self, picture, keyword, state):
        relatives, opposite = (self.above, NO) if state == YES else (self.below, YES)
        for other in relatives(keyword):
            if self.decisions.get((picture, other)) == opposite:
                del self.decisions[picture, other]
        self.decisions[picture, keyword] = state
        if state == UNKNOWN:
            del self.decisions[picture, keyword]

    def can_place(self, keyword, name, parent):
        loops = keyword in (parent, *self.above(parent))
        aliased = self.aliases.get(name, keyword) != keyword and name != self.names[keyword]
        return not loops and not aliased and self.child(parent, name) in (None, keyword)

    def merge(self, keyword, into):
        old_names = [self.names[keyword], *(a for a, k in self.aliases.items() if k == keyword)]
        for (picture, each), state in list(self.decisions.items()):
            if each == keyword and (state == YES or into not in self.above(keyword)):
                self.decisions[picture, into] = max(state, self.decisions.get((picture, into), NO))
        self.remove(keyword, heir=into)
        for name in old_names:
            if name not in self.names.values():
                self.aliases.setdefault(name, into)

    def remove(self, keyword, heir):
        del self.names[keyword], self.parents[keyword]
        self.aliases = {alias: k for alias, k in self.aliases.items() if k != keyword}
        self.decisions = {key: state for key, state in self.decisions.items() if key[1] != keyword}
        for child in sorted(k for k in self.names if self.parents[k] == keyword):
            if (namesake := self.child(heir, self.names[child])) is None:
                self.parents[child] = heir
            else:
                self.merge(child, namesake)


def as_model(project):
    catalog, vocabulary = project.catalog, project.vocabulary
    return Model(
        {k.id: k.name for k in vocabulary},
        {k.id: k.parent for k in vocabulary},
        {
            alias: keyword
            for (alias,) in catalog.keys("aliases")
            for keyword in catalog.get("aliases", (alias,))
        },
        {key: catalog.decision(*key).state for key in catalog.keys("decisions")},
        {picture: set(catalog.covered(picture)) for picture in catalog.done},
    )


class History(RuleBasedStateMachine):
    """Two windows on one project take turns."""

    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.project, self.other = Project(self.folder), Project(self.folder)
        self.project.pictures.save(Picture(0, f"{number}.jpg") for number in range(3))
        self.past, self.future, self.model = [], [], Model()

    def teardown(self):
        self.project.close()
        self.other.close()
        shutil.rmtree(self.folder)

    def pick(self, number):
        return sorted(self.model.names)[number % len(self.model.names)]

    def step(self, change):
        before = copy.deepcopy(self.model)
        change(self.model)
        if self.model != before:
            self.past, self.future = [*self.past, before], []

    def place(self, act, keyword, name, parent):
        if not self.model.can_place(keyword, name, parent):
            with pytest.raises(TagfieldError):
                act()
            return
        act()
        self.step(lambda m: (m.names.update({keyword: name}), m.parents.update({keyword: parent})))

    @initialize(paths=st.lists(st.lists(names, min_size=2, max_size=3), min_size=2, max_size=4))
    def plant(self, paths):
        for path in paths:
            self.add(path)

    @rule(path=st.lists(names, min_size=2, max_size=3))
    def add(self, path):
        (leaf,) = keywords.add_keywords(self.project, ["|".join(path)])
        ids = [*reversed(self.project.vocabulary.ancestors(leaf)), leaf]

        def change(model):
            for parent, name, keyword in zip([None, *ids], path, ids, strict=False):
                if model.child(parent, name) is None:
                    assert not any(
                        keyword in old.names for old in (model, *self.past, *self.future)
                    )
                    model.names[keyword], model.parents[keyword] = name, parent

        self.step(change)

    @precondition(lambda self: self.model.names)
    @rule(chosen=pictures, number=picks, state=st.sampled_from([YES, NO, UNKNOWN]))
    def decide(self, chosen, number, state):
        keyword, verb = self.pick(number), {YES: "confirm", NO: "reject", UNKNOWN: "clear"}[state]
        tag(self.project, chosen, **{verb: [keyword]})
        self.step(lambda model: [model.decide(picture, keyword, state) for picture in chosen])

    @rule(chosen=pictures, done=st.booleans())
    def mark(self, chosen, done):
        def change(model):
            for picture in chosen:
                covered = model.done.pop(picture, set())
                if done:
                    model.done[picture] = covered | set(model.names)

        tag(self.project, chosen, done=done)
        self.step(change)

    @precondition(lambda self: self.model.names)
    @rule(number=picks, name=names)
    def rename(self, number, name):
        keyword = self.pick(number)
        parent = self.model.parents[keyword]
        self.place(lambda: keywords.rename(self.project, keyword, name), keyword, name, parent)

    @precondition(lambda self: self.model.names)
    @rule(number=picks, under=st.none() | picks)
    def move(self, number, under):
        keyword, parent = self.pick(number), None if under is None else self.pick(under)
        name = self.model.names[keyword]
        self.place(lambda: keywords.move(self.project, [keyword], parent), keyword, name, parent)

    @precondition(lambda self: self.model.names)
    @rule(number=picks, other=picks)
    def merge(self, number, other):
        keyword, into = self.pick(number), self.pick(other)
        if keyword in (into, *self.model.above(into)):
            with pytest.raises(TagfieldError):
                merging.merge(self.project, [keyword], into)
        else:
            merging.merge(self.project, [keyword], into)
            self.step(lambda model: model.merge(keyword, into))

    @precondition(lambda self: self.model.names)
    @rule(number=picks)
    def remove(self, number):
        merging.remove(self.project, [keyword := self.pick(number)])
        self.step(lambda model: model.remove(keyword, heir=model.parents[keyword]))

    @rule()
    def undo(self):
        assert bool(self.project.journal.undo()) == bool(self.past)
        if self.past:
            self.future.append(self.model)
            self.model = self.past.pop()

    @rule()
    def redo(self):
        assert bool(self.project.journal.redo()) == bool(self.future)
        if self.future:
            self.past.append(self.model)
            self.model = self.future.pop()

    @rule()
    def reopen(self):
        self.project.close()
        self.project = Project(self.folder)

    @rule()
    def change_window(self):
        self.project, self.other = self.other, self.project
        self.project.sync()

    @invariant()
    def agrees(self):
        assert as_model(self.project) == self.model

    @invariant()
    def is_a_tree_without_twins(self):
        model = self.model
        assert len({(model.parents[k], model.names[k]) for k in model.names}) == len(model.names)
        assert {*model.parents.values(), *model.aliases.values()} <= {None, *model.names}
        assert {keyword for _, keyword in model.decisions} <= set(model.names)


TestHistory = History.TestCase
TestHistory.settings = settings(max_examples=30, stateful_step_count=30)
