"""The other answers that wait: both sides in words, and keeping mine or taking theirs."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from tagfield.errors import TagfieldError
from tagfield.exchange.plan import locate
from tagfield.exchange.targets import Target, opposed
from tagfield.names import fold
from tagfield.project import Project
from tagfield.runtime.foreground import politely
from tagfield.store.catalog import Catalog
from tagfield.store.edit import Edit
from tagfield.store.records import Disagreement, DisagreementKind, Signature, Source, State
from tagfield.wording import byline, counted, time_text


class Answer(NamedTuple):
    """One side of a disagreement."""

    has_keyword: bool
    words: str
    by: Signature = Signature()

    def __str__(self) -> str:
        return " ".join(filter(None, (self.words, byline(*self.by))))


def open_disagreements(
    project: Project, images: Iterable[str] = (), keywords: Iterable[str] = ()
) -> list[Disagreement]:
    """By picture and keyword. `images` and `keywords` narrow them down, where they are given."""
    catalog, pictures = project.catalog, {project.picture(name).id for name in images}
    paths = {fold(locate(catalog.vocabulary, text, exact=False).path) for text in keywords}
    found = [
        each
        for each in politely(catalog.disagreements())
        if not pictures or each.picture in pictures
        if not paths or fold(keyword_of(catalog, each)) in paths
        if _is_open(catalog, each)
    ]
    return sorted(found, key=lambda d: (project.pictures[d.picture].path, keyword_of(catalog, d)))


def keyword_of(catalog: Catalog, each: Disagreement) -> str:
    return _target(catalog, each).path


def my_answer(catalog: Catalog, each: Disagreement) -> Answer:
    target = _target(catalog, each)
    against = opposed(catalog, each.picture, target, each.theirs.state)
    for keyword in (target.keyword or 0, *against):
        if decision := catalog.decision(each.picture, keyword):
            state = decision.state.name.lower()
            if keyword == target.keyword:
                words = state.capitalize()
            else:
                words = f"“{catalog.vocabulary[keyword].name}” is {state}"
            return Answer(each.theirs.state != State.CONFIRMED, words, decision.signature)
    if each.kind == DisagreementKind.ANNOTATIONS:
        return Answer(False, "Left out of the other annotation", Signature(each.against))
    if target.keyword in catalog.covered(each.picture):
        return Answer(False, "Marked done without it", catalog.done_by(each.picture) or Signature())
    return Answer(False, "Not on this picture")


def their_answer(each: Disagreement) -> Answer:
    state, has_keyword = each.theirs.state, each.theirs.state == State.CONFIRMED
    if each.kind == DisagreementKind.OUTSIDE:
        words = "Added by another program" if has_keyword else "Removed by another program"
        return Answer(has_keyword, words)
    words = "Marked done without it" if state == State.UNKNOWN else state.name.capitalize()
    return Answer(has_keyword, words, each.theirs.signature)


def disagreement_record(project: Project, each: Disagreement) -> dict[str, Any]:
    def side(answer: Answer) -> dict[str, Any]:
        by = {"author": answer.by.author or None, "time": time_text(answer.by.time)}
        return {"has_keyword": answer.has_keyword, "answer": answer.words, **by}

    return {
        "image": project.pictures[each.picture].path,
        "keyword": keyword_of(project.catalog, each),
        "kind": each.kind.value,
        "origin": each.origin,
        "mine": side(my_answer(project.catalog, each)),
        "theirs": side(their_answer(each)),
    }


def settle(project: Project, chosen: Sequence[Disagreement], *, theirs: bool) -> list[str]:
    """Keep mine or take theirs, in one step. Returns why some could not be taken; those wait on."""
    problems = []
    with project.edit("") as edit:
        for each in chosen:
            if edit.catalog.disagreement(each.picture, each.keyword) != each:
                continue
            try:
                (_take if theirs else _keep)(edit, each)
            except TagfieldError as error:
                problems.append(str(error))
            else:
                edit.put("disagreements", each[:2], None)
        subject = counted(len(chosen) - len(problems), "disagreement")
        if len(chosen) == 1:
            name = project.pictures[chosen[0].picture].file_name
            subject = f"“{keyword_of(edit.catalog, chosen[0])}” on {name}"
        edit.label = f"{'Take theirs' if theirs else 'Keep mine'}: {subject}"
    return problems


def _take(edit: Edit, each: Disagreement) -> None:
    """It then counts as decided by hand, since a person has chosen it."""
    keyword = edit.keyword(each.keyword) if isinstance(each.keyword, str) else each.keyword
    if each.theirs.state == State.UNKNOWN:
        edit.replace(each.picture, keyword, None)
    elif each.kind == DisagreementKind.OUTSIDE:
        edit.decide(each.picture, keyword, each.theirs.state, Source.HAND)
    else:
        edit.adopt(each.picture, keyword, each.theirs._replace(source=Source.HAND))


def _keep(edit: Edit, each: Disagreement) -> None:
    """Their answer is remembered, so that the same file does not ask again."""
    if (keyword := _target(edit.catalog, each).keyword) is None:
        return
    edit.withdraw(each.picture, keyword, each.theirs.state, each.theirs.signature)
    if each.kind == DisagreementKind.ANNOTATIONS:
        edit.decide(each.picture, keyword, State(-each.theirs.state), Source.HAND)


def _is_open(catalog: Catalog, each: Disagreement) -> bool:
    """False where a later decision has come to agree with theirs."""
    keyword = _target(catalog, each).keyword or 0
    if each.theirs.state == State.UNKNOWN:
        mine = catalog.decision(each.picture, keyword)
        return mine is not None and mine.state == State.CONFIRMED
    return catalog.states(each.picture).get(keyword) != each.theirs.state


def _target(catalog: Catalog, each: Disagreement) -> Target:
    vocabulary, keyword = catalog.vocabulary, each.keyword
    if isinstance(keyword, int) and keyword in vocabulary:
        return Target(vocabulary.path(keyword), keyword, tuple(vocabulary.ancestors(keyword)))
    with suppress(TagfieldError):
        return locate(vocabulary, str(keyword), exact=False)
    return Target(str(keyword), None, ())
