"""Carrying out the plan of an import."""

import json
from collections import defaultdict
from collections.abc import Mapping

from tagfield.exchange.plan import ImportPlan, locate
from tagfield.exchange.reconciling import Reconciled, Reconciler
from tagfield.exchange.terms import kept_statements
from tagfield.formats.records import Details, KeywordFile, Term
from tagfield.names import fold
from tagfield.progress import Progress
from tagfield.store.edit import Edit
from tagfield.store.records import (
    DONE_MARK,
    Decision,
    Disagreement,
    DisagreementKind,
    Signature,
    Source,
    State,
)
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
            describe(edit, named[term.keyword], term, is_new=named[term.keyword] not in old)
    _keep_statements(edit, plan.listing)
    _add_rules_and_searches(edit, plan.listing, named)

    by_text = {text: targets[path]._replace(path=path) for text, path in plan.paths.items()}
    reconciler = Reconciler(edit.catalog, by_text, edit.signature, plan.listing.is_hand_over)
    done_for: defaultdict[frozenset[str], list[tuple[int, Signature]]] = defaultdict(list)
    in_dispute: defaultdict[frozenset[int], list[int]] = defaultdict(list)
    for number, (picture, entries) in enumerate(plan.entries.items()):
        if number % 500 == 0:
            progress("Importing", number, plan.pictures)
        result = reconciler.reconcile(picture, entries)
        _decide(edit, picture, result, ids, plan.source)
        for keyword, spot in (each for entry in entries for each in entry.spots):
            if keyword in named:
                edit.offer_spot(picture, named[keyword], spot)
        for details in (entry.details for entry in entries if entry.details):
            by = Signature(*details.done_by)
            is_lifted = edit.catalog.is_withdrawn(picture, DONE_MARK, State.CONFIRMED, by)
            if details.done_for is not None and not (is_lifted and plan.listing.is_hand_over):
                done_for[details.done_for].append((picture, by))
            _mark(edit, picture, details, named)
            _keep_other_answers(edit, picture, details, named)
        if picture not in plan.left_open:
            doubted = (
                ids[c.keyword] for c in result.conflicts if c.kind == DisagreementKind.ANNOTATIONS
            )
            in_dispute[frozenset(k for each in doubted for k in vocabulary.line(each))].append(
                picture
            )
    for scope, marks in done_for.items():
        keywords = frozenset(named[keyword] for keyword in scope if keyword in named)
        for picture, by in marks:
            edit.mark_done([picture], keywords, by)
    if plan.complete:
        spoken = {named[text] for text in named.keys() - _only_guessed(plan.listing)}
        covered = _with_covered_parents(vocabulary, spoken)
        for disputed, pictures in in_dispute.items():
            edit.mark_done(pictures, covered - disputed)
    for picture, split in plan.splits.items():
        edit.put("splits", (picture,), edit.catalog.get("splits", (picture,)) or (str(split),))
    if plan.listing.locked:
        edit.put("vocabulary", ("locked",), ("yes",))


def _decide(
    edit: Edit, picture: int, result: Reconciled, ids: Mapping[str, int], origin: str
) -> None:
    """The decisions of one file displace older ones, but not each other."""
    if result.is_reopened:
        edit.mark_not_done(picture)
    accepted = {ids[path]: decision for path, decision in result.accepted.items()}
    displaced = [
        o for k, each in accepted.items() for o in edit.contradicted(picture, k, each.state)
    ]
    for keyword in (*result.removed, *displaced):
        edit.replace(picture, keyword, None)
    for keyword, decision in accepted.items():
        edit.replace(picture, keyword, decision)
    for _, path, _, kind, theirs, against in result.conflicts:
        edit.put_disagreement(Disagreement(picture, ids[path], kind, origin, against, theirs))


def _keep_other_answers(
    edit: Edit, picture: int, details: Details, named: Mapping[str, int]
) -> None:
    """What was withdrawn there and what waits there, unless it stands or was settled here."""
    catalog = edit.catalog
    for text, state, author, time in details.withdrawn:
        if (keyword := named.get(text) if text else DONE_MARK) is not None:
            mine, by = catalog.decision(picture, keyword), Signature(author, time)
            if not (mine and (mine.state, mine.signature) == (state, by)):
                edit.withdraw(picture, keyword, State(state), by)
            waiting = catalog.disagreement(picture, keyword)
            if waiting and (waiting.theirs.state, waiting.theirs.signature) == (state, by):
                edit.put("disagreements", (picture, keyword), None)
    for text, kind, origin, against, state, source, author, time in details.waiting:
        theirs, subject = (
            Decision(State(state), Source(source), author, time),
            named.get(text, text),
        )
        is_settled = catalog.is_withdrawn(
            picture, named.get(text, -1), theirs.state, theirs.signature
        )
        if not is_settled and not catalog.disagreement(picture, subject):
            why = DisagreementKind(kind)
            edit.put_disagreement(Disagreement(picture, subject, why, origin, against, theirs))


def describe(edit: Edit, keyword: int, term: Term, *, is_new: bool) -> None:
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


def _only_guessed(listing: KeywordFile) -> set[str]:
    guessed = {keyword for entry in listing.entries for keyword in entry.accepted}
    said = (k for entry in listing.entries for k in (*entry.keywords, *entry.rejected))
    return (
        guessed.difference(said, (term.keyword for term in listing.terms)) if guessed else guessed
    )


def _with_covered_parents(vocabulary: Vocabulary, keywords: set[int]) -> set[int]:
    """A file that speaks of every kind of bird also says which pictures have no bird."""
    covered = set(keywords)
    parents = {parent for keyword in keywords for parent in vocabulary.ancestors(keyword)}
    for parent in sorted(parents, key=lambda each: -len(vocabulary.ancestors(each))):
        if covered.issuperset(vocabulary.children(parent)):
            covered.add(parent)
    return covered
