"""Carrying out the plan of an import."""

import json
from collections import defaultdict
from collections.abc import Mapping

from tagfield.exchange.plan import ImportPlan, Target, conflict, decisions_in, is_news, locate
from tagfield.exchange.terms import kept_statements
from tagfield.formats.records import Details, KeywordFile, Term
from tagfield.names import fold
from tagfield.progress import Progress
from tagfield.store.edit import Edit
from tagfield.store.records import Decision
from tagfield.store.vocabulary import Vocabulary


def carry_out(edit: Edit, plan: ImportPlan, progress: Progress) -> None:
    """Conflicts are looked for again, since the person may have gone on working."""
    vocabulary = edit.catalog.vocabulary
    old = set(vocabulary.ids())
    ids = {path: edit.keyword_at(path) for path in dict.fromkeys(plan.paths.values())}
    targets = {path: locate(vocabulary, path, exact=True) for path in ids}
    named = {text: ids[path] for text, path in plan.paths.items()}
    for term in plan.listing.terms:
        if term.keyword in named:
            _describe(edit, named[term.keyword], term, is_new=named[term.keyword] not in old)
    _keep_statements(edit, plan.listing)
    _add_rules_and_searches(edit, plan.listing, named)

    done_for: defaultdict[frozenset[str], list[int]] = defaultdict(list)
    for number, (picture, entries) in enumerate(plan.entries.items()):
        if number % 500 == 0:
            progress("Importing", number, plan.pictures)
        decisions = decisions_in(entries, plan.paths)
        _decide(edit, picture, [(ids[p], targets[p], d) for p, d in decisions.items()])
        for keyword, spot in (each for entry in entries for each in entry.spots):
            if keyword in named:
                edit.offer_spot(picture, named[keyword], spot)
        for details in (entry.details for entry in entries if entry.details):
            _mark(edit, picture, details, named)
            if details.done_for is not None:
                done_for[details.done_for].append(picture)
    for scope, pictures in done_for.items():
        edit.mark_done(pictures, (named[keyword] for keyword in scope if keyword in named))
    if plan.complete:
        whole = (picture for picture in plan.entries if picture not in plan.left_open)
        edit.mark_done(whole, _with_covered_parents(vocabulary, set(ids.values())))
    if plan.listing.locked:
        edit.put("vocabulary", ("locked",), ("yes",))


def _decide(edit: Edit, picture: int, proposed: list[tuple[int, Target, Decision]]) -> None:
    """The decisions of one file displace older ones, but not each other."""
    accepted = [
        (keyword, decision)
        for keyword, target, decision in proposed
        if not conflict(edit.catalog, picture, target, decision)
        and is_news(edit.catalog, picture, target, decision)
    ]
    for keyword, decision in accepted:
        for other in edit.contradicted(picture, keyword, decision.state):
            edit.put("decisions", (picture, other), None)
    for keyword, decision in accepted:
        edit.put("decisions", (picture, keyword), decision)


def _describe(edit: Edit, keyword: int, term: Term, *, is_new: bool) -> None:
    """Fill in what the keyword lacks. What the person has set stays."""
    vocabulary = edit.catalog.vocabulary
    record = vocabulary[keyword]
    free = term.hotkey and all(fold(other.hotkey) != fold(term.hotkey) for other in vocabulary)
    edit.put_keyword(
        record._replace(
            description=record.description or term.description,
            hotkey=record.hotkey or (term.hotkey if free else ""),
            suggestible=term.suggestible if is_new else record.suggestible,
            suggestible_below=term.suggestible_below if is_new else record.suggestible_below,
            uri=record.uri or term.uri,
            category=record.category or term.category,
            private=record.private or term.private,
            one_of=record.one_of or term.one_of,
        )
    )
    for alias in map(str.strip, term.aliases):
        if alias and not vocabulary.named(alias) and vocabulary.alias_owner(alias) is None:
            edit.put("aliases", (alias,), (keyword,))


def _keep_statements(edit: Edit, listing: KeywordFile) -> None:
    """Those kept before stay, since the keywords' names and places came from them."""
    if listing.statements:
        kept = kept_statements(edit.catalog)
        joined = kept | {
            subject: said for subject, said in listing.statements.items() if subject not in kept
        }
        edit.put("vocabulary", ("statements",), (json.dumps(joined, separators=(",", ":")),))


def _add_rules_and_searches(edit: Edit, listing: KeywordFile, named: Mapping[str, int]) -> None:
    ruled = {frozenset((rule.keyword, rule.other)) for rule in edit.catalog.rules()}
    for keyword, kind, other in listing.rules:
        ends = [named[end] for end in (keyword, other) if end in named]
        if len(set(ends)) == 2 and frozenset(ends) not in ruled:
            edit.put("rules", (kind, *ends), ())
    for first, second in listing.distinct:
        if first in named and second in named:
            edit.tell_apart(named[first], named[second])
    saved = edit.catalog.searches()
    for name, query in listing.searches.items():
        edit.put("searches", (name,), (saved.get(name, query),))


def _mark(edit: Edit, picture: int, details: Details, named: Mapping[str, int]) -> None:
    if details.held_out:
        edit.put("held_out", (picture,), ())
    if details.date and not edit.catalog.get("dates", (picture,)):
        edit.put("dates", (picture,), (details.date,))
    for keyword in details.checked:
        if keyword in named:
            edit.put("checked", (picture, named[keyword]), ())


def _with_covered_parents(vocabulary: Vocabulary, keywords: set[int]) -> set[int]:
    """A file that speaks of every kind of bird also says which pictures have no bird."""
    covered = set(keywords)
    parents = {parent for keyword in keywords for parent in vocabulary.ancestors(keyword)}
    for parent in sorted(parents, key=lambda each: -len(vocabulary.ancestors(each))):
        if covered.issuperset(vocabulary.children(parent)):
            covered.add(parent)
    return covered
