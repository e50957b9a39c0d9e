"""Tending the vocabulary and its rules. Each change is one step to undo."""

from collections.abc import Collection, Iterable
from typing import Any

import numpy as np

from tagfield.errors import TagfieldError
from tagfield.names import LEVEL_SEPARATOR, MAX_LEVELS, fold, natural, split_levels
from tagfield.project import Project
from tagfield.search.decided import where_decided
from tagfield.store.edit import Edit
from tagfield.store.records import Rule, RuleKind, State
from tagfield.store.vocabulary import Vocabulary


def add_keywords(
    project: Project, lines: Iterable[str], categories: Collection[str] = ()
) -> list[int]:
    """Add keywords written as `path` or `path: description`. Those that exist stay as they are.

    `categories` has the paths of those that only file others.
    """
    keywords = []
    with project.edit("Add keywords") as edit:
        vocabulary = edit.catalog.vocabulary
        for line in lines:
            path, _, description = line.partition(": ")
            keyword = vocabulary.find(line) if description else None
            if (keyword := keyword or vocabulary.find(path)) is None:
                keyword = edit.keyword(path)
                edit.put_keyword(
                    vocabulary[keyword]._replace(
                        description=description.strip(), category=path in categories
                    )
                )
            keywords.append(keyword)
        if len(keywords) == 1:
            edit.label = f"Add “{vocabulary[keywords[0]].name}”"
    return keywords


def keywords_on(project: Project, picture: int, state: State = State.CONFIRMED) -> list[str]:
    """The full paths of a picture's own decisions, without those that the hierarchy implies."""
    decisions = project.catalog.decisions_on(picture).items()
    paths = (project.vocabulary.path(k) for k, each in decisions if each.state == state)
    return sorted(paths, key=natural)


def ruled_out_on(project: Project, picture: int) -> list[str]:
    """The full paths of a picture's own rejections, and of those that "one of" groups make."""
    vocabulary, states = project.vocabulary, project.catalog.states(picture)
    rivals = {r for k, state in states.items() if state > 0 for r in vocabulary.rivals(k)}
    beaten = (vocabulary.path(rival) for rival in rivals if states[rival] == State.REJECTED)
    return sorted({*keywords_on(project, picture, State.REJECTED), *beaten}, key=natural)


def rename(project: Project, keyword: int, name: str) -> None:
    """Give a keyword a new name where it stands, or with a path also a new parent."""
    *parents, leaf = split_levels(name)
    with project.edit(f"Rename “{project.vocabulary[keyword].name}” to “{leaf}”") as edit:
        parent = edit.catalog.vocabulary[keyword].parent
        if parents:
            parent = edit.keyword(LEVEL_SEPARATOR.join(parents))
        _place(edit, keyword, leaf, parent)


def move(project: Project, keywords: Iterable[int], parent: int | str | None) -> None:
    """Put keywords under `parent`, which a name makes if need be, or at the top for `None`."""
    with project.edit("Move keywords to the top") as edit:
        vocabulary = edit.catalog.vocabulary
        above = edit.keyword(parent) if isinstance(parent, str) else parent
        if above is not None:
            edit.label = f"Move keywords under “{vocabulary[above].name}”"
        for keyword in keywords:
            _place(edit, keyword, vocabulary[keyword].name, above)


def update(
    project: Project,
    keyword: int,
    *,
    description: str | None = None,
    hotkey: str | None = None,
    suggestible: bool | None = None,
    aliases: Iterable[str] | None = None,
    suggestible_below: bool | None = None,
    category: bool | None = None,
    private: bool | None = None,
    one_of: bool | None = None,
) -> None:
    """Change the properties that are given. A hotkey is taken from whichever keyword had it."""
    with project.edit(f"Edit “{project.vocabulary[keyword].name}”") as edit:
        vocabulary = edit.catalog.vocabulary
        for other in vocabulary:
            if hotkey and fold(other.hotkey) == fold(hotkey):
                edit.put_keyword(other._replace(hotkey=""))
        texts = {"description": description and description.strip(), "hotkey": hotkey}
        flags = {
            "suggestible": suggestible,
            "suggestible_below": suggestible_below,
            "category": category,
            "private": private,
            "one_of": one_of,
        }
        given: dict[str, Any] = {name: text for name, text in texts.items() if text is not None}
        given |= {name: bool(flag) for name, flag in flags.items() if flag is not None}
        edit.put_keyword(vocabulary[keyword]._replace(**given))
        if aliases is not None:
            _set_aliases(edit, keyword, aliases)


def lock(project: Project, locked: bool = True) -> None:
    """While the vocabulary is locked, neither typing nor importing makes a keyword."""
    with project.edit(f"{'Lock' if locked else 'Unlock'} the vocabulary") as edit:
        edit.put("vocabulary", ("locked",), ("yes",) if locked else None)


def with_several(project: Project, group: int) -> list[int]:
    """The pictures that have more than one child of a "one of" keyword, from before it was that."""
    if not project.vocabulary[group].one_of:
        return []
    children = project.vocabulary.children(group)
    having = sum(where_decided(project, child, State.CONFIRMED) for child in children)
    return [int(picture) for picture in np.flatnonzero(having > 1)]


def add_rule(project: Project, kind: RuleKind, keyword: int, other: int) -> None:
    """State how two keywords bear on each other, in place of any rule that contradicts it."""
    if keyword == other:
        raise TagfieldError("A rule needs two different keywords.")
    rule = Rule(kind, keyword, other)
    with project.edit(f"Rule: {describe_rule(project.vocabulary, rule)}") as edit:
        for old in edit.catalog.rules():
            if rules_clash(old, rule):
                edit.put("rules", old, None)
        edit.put("rules", rule, ())


def remove_rule(project: Project, rule: Rule) -> None:
    """Only "implies" has a direction: the others are found with their keywords in either order."""
    with project.edit(f"Remove rule: {describe_rule(project.vocabulary, rule)}") as edit:
        edit.put("rules", rule, None)
        if rule.kind != RuleKind.IMPLIES:
            edit.put("rules", Rule(rule.kind, rule.other, rule.keyword), None)
        if not edit.changes():
            raise TagfieldError(f"No rule says that {describe_rule(project.vocabulary, rule)}.")


def rules_clash(first: Rule, second: Rule) -> bool:
    """Two keywords have one rule between them, except that each may imply the other."""
    both_imply = first.kind == second.kind == RuleKind.IMPLIES
    return {first.keyword, first.other} == {second.keyword, second.other} and not both_imply


def describe_rule(vocabulary: Vocabulary, rule: Rule) -> str:
    first, second = vocabulary.label(rule.keyword), vocabulary.label(rule.other)
    if rule.kind == RuleKind.MUTED:
        return f"the edge between “{first}” and “{second}” is muted"
    return f"“{first}” {rule.kind} “{second}”"


def _place(edit: Edit, keyword: int, name: str, parent: int | None) -> None:
    vocabulary = edit.catalog.vocabulary
    above = [] if parent is None else [parent, *vocabulary.ancestors(parent)]
    if keyword in above:
        raise TagfieldError(f"“{name}” cannot go under itself.")
    if vocabulary.child(parent, name) not in (None, keyword):
        raise TagfieldError(f"There is already a keyword “{name}” there. Merge the two instead.")
    if vocabulary.alias_owner(name) not in (None, keyword) and vocabulary[keyword].name != name:
        raise TagfieldError(f"“{name}” is an alias of another keyword.")
    edit.put_keyword(vocabulary[keyword]._replace(name=name, parent=parent))
    for moved in (keyword, *vocabulary.descendants(keyword)):
        if len(vocabulary.ancestors(moved)) >= MAX_LEVELS:
            raise TagfieldError(f"Keywords can be nested at most {MAX_LEVELS} levels deep.")


def _set_aliases(edit: Edit, keyword: int, aliases: Iterable[str]) -> None:
    vocabulary = edit.catalog.vocabulary
    for alias in vocabulary.aliases(keyword):
        edit.put("aliases", (alias,), None)
    for text in aliases:
        alias = LEVEL_SEPARATOR.join(split_levels(text))
        owner = vocabulary.find(alias)
        if owner is None:
            edit.put("aliases", (alias,), (keyword,))
        elif owner != keyword:
            raise TagfieldError(f"“{alias}” already means “{vocabulary.path(owner)}”.")
