"""Deciding about pictures. Each function is one gesture and one step to undo."""

from collections.abc import Iterable, Mapping, Sequence

from tagfield.errors import TagfieldError
from tagfield.project import Project
from tagfield.store.edit import Edit
from tagfield.store.records import Source, State

Named = int | str
"""A keyword's id, or its name or path, in which case a new one is made as needed."""

_VERBS = {State.CONFIRMED: "Confirm", State.REJECTED: "Reject", State.UNKNOWN: "Clear"}


def tag(
    project: Project,
    pictures: Sequence[int],
    *,
    confirm: Iterable[Named] = (),
    reject: Iterable[Named] = (),
    clear: Iterable[Named] = (),
    done: bool | None = None,
) -> list[int]:
    """Decide keywords by hand on all `pictures`, and set their done marks unless `done` is None.

    Returns the ids of the keywords.
    """
    wanted = {State.CONFIRMED: confirm, State.REJECTED: reject, State.UNKNOWN: clear}
    with project.edit("") as edit:
        states: dict[int, State] = {}
        for state, names in wanted.items():
            for keyword in (resolve(edit, name) for name in names):
                if states.setdefault(keyword, state) != state:
                    name = edit.catalog.vocabulary[keyword].name
                    raise TagfieldError(f"“{name}” cannot be decided in two ways at once.")
        _refuse_rivals(edit, [k for k, state in states.items() if state == State.CONFIRMED])
        for keyword, state in reversed(states.items()):
            for picture in pictures:
                edit.decide(picture, keyword, state, Source.HAND)
        if done:
            edit.mark_done(pictures, edit.catalog.vocabulary.ids())
        elif done is not None:
            for picture in pictures:
                edit.mark_not_done(picture)
        edit.label = f"{_gesture(edit, states, done)} {_subject(project, pictures)}"
    return list(states)


def toggle(project: Project, pictures: Sequence[int], keyword: int, state: State) -> None:
    """Confirm or reject a keyword, or clear it where all `pictures` have that decision already.

    An acceptance in bulk is not cleared but becomes the person's own.
    """
    decisions = (project.catalog.decision(picture, keyword) for picture in pictures)
    if all(d is not None and d.state == state and d.source != Source.BULK for d in decisions):
        tag(project, pictures, clear=[keyword])
    elif state == State.CONFIRMED:
        tag(project, pictures, confirm=[keyword])
    else:
        tag(project, pictures, reject=[keyword])


def answer(project: Project, keyword: int, right: Sequence[int], wrong: Sequence[int]) -> None:
    """Confirm one keyword on some pictures and reject it on others."""
    name = project.vocabulary[keyword].name
    with project.edit(f"Review “{name}”: {len(right)} right, {len(wrong)} wrong") as edit:
        for state, pictures in ((State.CONFIRMED, right), (State.REJECTED, wrong)):
            for picture in pictures:
                edit.decide(picture, resolve(edit, keyword), state, Source.HAND)


def decide_each(
    project: Project, label: str, states: Mapping[tuple[int, int], State], done: Sequence[int] = ()
) -> None:
    """Store a decision for each pair of picture and keyword, and mark some pictures done."""
    with project.edit(label) as edit:
        confirmed: dict[int, list[int]] = {}
        for (picture, keyword), state in states.items():
            edit.decide(picture, resolve(edit, keyword), state, Source.HAND)
            if state == State.CONFIRMED:
                confirmed.setdefault(picture, []).append(keyword)
        for keywords in confirmed.values():
            _refuse_rivals(edit, keywords)
        edit.mark_done(done, edit.catalog.vocabulary.ids())


def copy_keywords(project: Project, source: int, pictures: Sequence[int]) -> list[int]:
    """Confirm on `pictures` what is confirmed on `source`."""
    decisions = project.catalog.decisions_on(source)
    confirmed = [k for k, decision in decisions.items() if decision.state == State.CONFIRMED]
    return tag(project, pictures, confirm=confirmed)


def hold_out(project: Project, pictures: Sequence[int], held: bool = True) -> None:
    """Keep pictures out of training, as for a data set's test split, or let them back in."""
    gesture = "Keep out of training:" if held else "Use in training:"
    with project.edit(f"{gesture} {_subject(project, pictures)}") as edit:
        for picture in pictures:
            edit.put("held_out", (picture,), () if held else None)


def resolve(edit: Edit, keyword: Named) -> int:
    if isinstance(keyword, str):
        return edit.keyword(keyword)
    if keyword not in edit.catalog.vocabulary:
        raise TagfieldError("That keyword has been removed.")
    return keyword


def _refuse_rivals(edit: Edit, keywords: Sequence[int]) -> None:
    vocabulary, chosen = edit.catalog.vocabulary, dict[int, int]()
    for keyword in (level for each in keywords for level in vocabulary.line(each)):
        group = vocabulary.group(keyword)
        if group is not None and chosen.setdefault(group, keyword) != keyword:
            first, second, parent = (vocabulary[k].name for k in (chosen[group], keyword, group))
            raise TagfieldError(f"A picture has one “{parent}”: either “{first}” or “{second}”.")


def _gesture(edit: Edit, states: dict[int, State], done: bool | None) -> str:
    if done is not None:
        return "Mark done:" if done else "Mark not done:"
    verbs = {_VERBS[state] for state in states.values()}
    verb = verbs.pop() if len(verbs) == 1 else "Decide"
    if len(states) == 1:
        return f"{verb} “{edit.catalog.vocabulary[next(iter(states))].name}” on"
    return f"{verb} {len(states)} keywords on"


def _subject(project: Project, pictures: Sequence[int]) -> str:
    if len(pictures) == 1:
        return project.pictures[pictures[0]].file_name
    return f"{len(pictures):,} pictures"
