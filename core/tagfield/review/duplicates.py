"""Near-duplicates: choosing the one that trains, and pooling their keywords."""

from collections.abc import Mapping, Sequence

from tagfield.progress import Progress, silent
from tagfield.project import Project
from tagfield.search.duplicates import near_duplicates
from tagfield.store.edit import Edit
from tagfield.store.records import Source, State
from tagfield.store.vocabulary import Vocabulary

Copies = Mapping[int, bool]
"""A group of near-duplicates, and for each picture whether the model may train on it."""


def unsettled_duplicates(
    project: Project, size: int, progress: Progress = silent
) -> list[tuple[int, ...]]:
    """A group of more than `size` comes in parts, each led by its best picture."""
    groups, unsettled = near_duplicates(project, progress), list[tuple[int, ...]]()
    for done, group in enumerate(groups):
        progress("Comparing keywords", done, len(groups))
        best, *extras = propose_copies(project, group)
        parts = ((best, *extras[at : at + size - 1]) for at in range(0, len(extras), size - 1))
        unsettled += (part for part in parts if not _is_settled(project, part))
    return unsettled


def propose_copies(project: Project, group: Sequence[int]) -> dict[int, bool]:
    """Best first. Only the largest picture trains, and none that is kept out already."""

    def rank(picture: int) -> tuple[bool, int, int, str]:
        record, held = project.pictures[picture], picture in project.catalog.held_out
        return held, -record.width * record.height, -record.size, record.path

    best, *extras = sorted(group, key=rank)
    return {best: best not in project.catalog.held_out} | dict.fromkeys(extras, False)


def settle_duplicates(project: Project, groups: Sequence[Copies], share: bool) -> None:
    """Keep the extras of each group out of training and, with `share`, pool its keywords."""
    with project.edit(f"Settle {sum(map(len, groups)):,} near-duplicates") as edit:
        for group in groups:
            if share:
                _share_keywords(edit, list(group))
            for picture, trains in group.items():
                edit.put("held_out", (picture,), None if trains else ())


def _is_settled(project: Project, group: Sequence[int]) -> bool:
    """At most one of the group trains, and no picture lacks a keyword that another has."""
    catalog = project.catalog
    states = [catalog.states(picture) for picture in group]
    confirmed = {k for each in states for k, state in each.items() if state == State.CONFIRMED}
    training = sum(picture not in catalog.held_out for picture in group)
    shared = _uncontested(catalog.vocabulary, confirmed)
    return training <= 1 and all(shared <= each.keys() for each in states)


def _uncontested(vocabulary: Vocabulary, keywords: set[int]) -> set[int]:
    """Which of two rivals is right for a third picture is for the person to say."""
    return {k for k in keywords if not any(vocabulary.are_rivals(k, other) for other in keywords)}


def _share_keywords(edit: Edit, pictures: list[int]) -> None:
    """Except where a keyword is decided. What was only accepted in bulk stays so."""
    decisions = [item for p in pictures for item in edit.catalog.decisions_on(p).items()]
    confirmations = [(k, d.source) for k, d in decisions if d.state == State.CONFIRMED]
    confirmed = _uncontested(edit.catalog.vocabulary, {keyword for keyword, _ in confirmations})
    vouched = {keyword for keyword, source in confirmations if source != Source.BULK}
    for picture in pictures:
        for keyword in sorted(confirmed - edit.catalog.states(picture).keys()):
            source = Source.HAND if keyword in vouched else Source.BULK
            edit.decide(picture, keyword, State.CONFIRMED, source)
