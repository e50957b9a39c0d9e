"""Taking keywords out of the vocabulary, by merging or removing. Each is one step to undo."""

from collections.abc import Sequence

from tagfield.editing.keywords import rules_clash
from tagfield.errors import TagfieldError
from tagfield.project import Project
from tagfield.store.edit import Edit
from tagfield.store.records import Decision, Row, Rule, Source, State


def merge(project: Project, keywords: Sequence[int], into: int) -> None:
    """Hand the pictures, children, aliases and rules of `keywords` to `into`.

    Their names become aliases. Where two decisions meet, one by hand beats an imported one, which
    beats a bulk acceptance; between equals the confirmation stays.
    """
    vocabulary = project.vocabulary
    for keyword in keywords:
        if keyword in (into, *vocabulary.ancestors(into)):
            name = vocabulary[keyword].name
            raise TagfieldError(f"“{name}” cannot be merged into itself or a keyword under it.")
    with project.edit(f"Merge {_names(project, keywords)} into “{vocabulary[into].name}”") as edit:
        for keyword in keywords:
            if keyword in edit.catalog.vocabulary:
                _merge(edit, keyword, into)


def remove(project: Project, keywords: Sequence[int]) -> None:
    """Remove keywords with their decisions and rules. Their children move up a level."""
    with project.edit(f"Remove {_names(project, keywords)}") as edit:
        vocabulary = edit.catalog.vocabulary
        for keyword in keywords:
            if keyword in vocabulary:
                parent = vocabulary[keyword].parent
                _keep_children_private(edit, keyword)
                _erase(edit, keyword)
                _hand_over_children(edit, keyword, parent)


def _merge(edit: Edit, keyword: int, into: int) -> None:
    catalog, vocabulary = edit.catalog, edit.catalog.vocabulary
    names = [vocabulary[keyword].name, *vocabulary.aliases(keyword)]
    # A picture that is not the child may still be the parent.
    narrower = into in vocabulary.ancestors(keyword)
    for picture, decision in catalog.decisions_about(keyword).items():
        if narrower and decision.state == State.REJECTED:
            continue
        kept = catalog.decision(picture, into) or decision
        edit.put("decisions", (picture, into), max(kept, decision, key=_standing))
        edit.offer_spot(picture, into, catalog.spot(picture, keyword))
    for table, key in _other_answers(edit, keyword):
        edit.put(table, (key[0], into, *key[2:]), catalog.get(table, key))
    for digest, ids in catalog.inherited().items():
        if not narrower:  # A model's examples have the parents of their keywords already.
            edit.inherit(digest, {k: into if own == keyword else own for k, own in ids.items()})
    _hand_over_rules(edit, keyword, into)
    _hand_over_properties(edit, keyword, into, narrower)
    for pair in catalog.distinct_pairs():
        if keyword in pair:
            edit.tell_apart(*(into if end == keyword else end for end in pair))
    _erase(edit, keyword)
    _hand_over_children(edit, keyword, into)
    for name in names:
        if not vocabulary.named(name) and vocabulary.alias_owner(name) is None:
            edit.put("aliases", (name,), (into,))


def _other_answers(edit: Edit, keyword: int) -> list[tuple[str, Row]]:
    """The rows about a keyword that were withdrawn, or that wait."""
    tables, keys = ("withdrawn", "disagreements"), edit.catalog.keys
    return [(table, key) for table in tables for key in keys(table) if key[1] == keyword]


def _standing(decision: Decision) -> tuple[bool, bool, int]:
    return decision.source == Source.HAND, decision.source != Source.BULK, decision.state


def _hand_over_properties(edit: Edit, keyword: int, into: int, narrower: bool) -> None:
    """What was private stays so, but one private child does not hide all of its parent's."""
    vocabulary = edit.catalog.vocabulary
    record = vocabulary[into]
    if narrower:
        _keep_children_private(edit, keyword)
    else:
        hides = vocabulary.is_private(keyword) and not vocabulary.is_private(into)
        uri = record.uri or vocabulary[keyword].uri
        edit.put_keyword(record._replace(uri=uri, private=record.private or hides))


def _keep_children_private(edit: Edit, keyword: int) -> None:
    vocabulary = edit.catalog.vocabulary
    if vocabulary[keyword].private:
        for child in vocabulary.children(keyword):
            edit.put_keyword(vocabulary[child]._replace(private=True))


def _hand_over_rules(edit: Edit, keyword: int, into: int) -> None:
    """Where both have a rule about a third keyword, that of `into` stays."""
    rules = edit.catalog.rules()
    for rule in rules:
        first, second = (into if end == keyword else end for end in (rule.keyword, rule.other))
        handed = Rule(rule.kind, first, second)
        if first != second and not any(rules_clash(handed, own) for own in rules):
            edit.put("rules", handed, ())


def _hand_over_children(edit: Edit, keyword: int, parent: int | None) -> None:
    vocabulary = edit.catalog.vocabulary
    for child in vocabulary.children(keyword):
        namesake = vocabulary.child(parent, vocabulary[child].name)
        if namesake is None:
            edit.put_keyword(vocabulary[child]._replace(parent=parent))
        else:
            _merge(edit, child, namesake)


def _erase(edit: Edit, keyword: int) -> None:
    catalog = edit.catalog
    for picture in catalog.decisions_about(keyword):
        edit.put("decisions", (picture, keyword), None)
    for table, key in _other_answers(edit, keyword):
        edit.put(table, key, None)
    for pair in catalog.checked():
        if pair[1] == keyword:
            edit.put("checked", pair, None)
    for rule in catalog.rules():
        if keyword in (rule.keyword, rule.other):
            edit.put("rules", rule, None)
    for pair in catalog.distinct_pairs():
        if keyword in pair:
            edit.put("distinct_pairs", pair, None)
    for alias in catalog.vocabulary.aliases(keyword):
        edit.put("aliases", (alias,), None)
    edit.put("keywords", (keyword,), None)


def _names(project: Project, keywords: Sequence[int]) -> str:
    if len(keywords) == 1:
        return f"“{project.vocabulary[keywords[0]].name}”"
    return f"{len(keywords)} keywords"
