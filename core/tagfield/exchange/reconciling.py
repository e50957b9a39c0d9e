"""Setting what a file says of one picture against what has been decided here.

A colleague's file is merged three ways. Each side remembers the answers that it has withdrawn, by
author and time, and so needs no copy of what the two once had in common.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tagfield.exchange.targets import Target, opposed, rivals_among
from tagfield.formats.records import Details, Entry
from tagfield.store.catalog import Catalog
from tagfield.store.records import (
    DONE_MARK,
    Decision,
    DisagreementKind,
    Signature,
    Source,
    State,
)

_AUTHORITY = {Source.BULK: 0, Source.IMPORTED: 1, Source.HAND: 2}


class Conflict(NamedTuple):
    """It is stored as a `Disagreement` when the import is carried out."""

    picture: int
    keyword: str
    reason: str
    kind: DisagreementKind
    theirs: Decision
    against: str = ""


@dataclass
class Reconciled:
    """Keywords go by their full paths."""

    accepted: dict[str, Decision] = field(default_factory=dict)
    removed: dict[int, str] = field(default_factory=dict)
    conflicts: list[Conflict] = field(default_factory=list)
    unchanged: int = 0
    outdated: int = 0
    """Their answers that have been withdrawn or turned down here."""
    has_rivals: bool = False
    """The file gives it several of a "one of" group, or says both yes and no."""
    is_reopened: bool = False
    """They have lifted the done mark that the picture has here."""


class Reconciler:
    def __init__(
        self, catalog: Catalog, targets: Mapping[str, Target], by: Signature, is_hand_over: bool
    ) -> None:
        """`targets` go by the file's spelling. `by` signs what a plain file leaves unsigned."""
        self._catalog, self._targets, self._by = catalog, targets, by
        self._is_hand_over = is_hand_over
        self._spellings = {target.keyword: text for text, target in targets.items()}

    def reconcile(self, picture: int, entries: Sequence[Entry]) -> Reconciled:
        result, answers = Reconciled(), self._answers(entries)
        theirs = [entry.details for entry in entries if entry.details and self._is_hand_over]
        for details in theirs:
            self._follow_removals(picture, details, answers, result)
        doubters = dict(self._doubters(entries))
        listed = (self._targets[k] for e in entries for k in e.keywords if k in self._targets)
        rivals = rivals_among(self._catalog.vocabulary, (t for t in listed if t not in doubters))
        rivals |= self._contradictions(entries)
        result.has_rivals = bool(rivals)
        answers |= self._guesses(picture, entries, answers)
        is_plain = not (theirs or rivals or any(entry.annotations for entry in entries))
        if is_plain and not self._catalog.decisions_on(picture):  # As in most large imports.
            return Reconciled({target.path: decision for target, decision in answers.items()})
        for target, decision in answers.items():
            if reason := rivals.get(target.path):
                kind = DisagreementKind.OPPOSITE
                result.conflicts.append(Conflict(picture, target.path, reason, kind, decision))
            else:
                self._weigh(picture, target, decision, doubters.get(target), result)
        for details in theirs:
            result.conflicts += self._left_out(picture, details, answers, result)
        return result

    def _answers(self, entries: Sequence[Entry]) -> dict[Target, Decision]:
        said: list[tuple[str, Decision]] = []
        imported = Decision(State.CONFIRMED, Source.IMPORTED, *self._by)
        for entry in entries:
            said += [(k, imported._replace(state=State.REJECTED)) for k in entry.rejected]
            said += [(keyword, imported) for keyword in entry.keywords]
            for author, time, keywords in reversed(entry.annotations):
                signed = imported._replace(
                    author=author or imported.author, time=time or self._by.time
                )
                said += [(keyword, signed) for keyword in keywords]
            for keyword, confirmed, source, *by in entry.details.verdicts if entry.details else ():
                state = State.CONFIRMED if confirmed else State.REJECTED
                said.append((keyword, Decision._make((state, Source(source), *by))))
        return {self._targets[text]: each for text, each in said if text in self._targets}

    def _named(self, texts: Iterable[str]) -> list[Target]:
        return [self._targets[text] for text in texts if text in self._targets]

    def _contradictions(self, entries: Sequence[Entry]) -> dict[str, str]:
        """The paths that the file both gives, itself or by one below it, and denies."""
        denied = self._named(keyword for entry in entries for keyword in entry.rejected)
        given = self._named(k for entry in entries for k in entry.keywords) if denied else []
        pairs = [(yes, no) for yes in given for no in denied if _is_within(yes, no)]
        return {each.path: "the file says both yes and no" for pair in pairs for each in pair}

    def _guesses(
        self, picture: int, entries: Sequence[Entry], answers: Mapping[Target, Decision]
    ) -> dict[Target, Decision]:
        """Those that no decision, here or in the file, and no other guess stands against."""
        if not (guessed := self._named(k for entry in entries for k in entry.accepted)):
            return {}
        catalog = self._catalog
        decided = catalog.states(picture).keys() | catalog.covered(picture)
        given = [target for target, each in answers.items() if each.state == State.CONFIRMED]
        denied = answers.keys() - given
        rivals = rivals_among(catalog.vocabulary, [*guessed, *given])
        return {
            target: Decision(State.CONFIRMED, Source.BULK, *self._by)
            for target in guessed
            if target not in answers and target.keyword not in decided and target.path not in rivals
            if not any(_is_within(target, other) for other in denied)
            if not opposed(catalog, picture, target, State.CONFIRMED)
        }

    def _doubters(self, entries: Sequence[Entry]) -> Iterator[tuple[Target, Signature]]:
        """The keywords that only some annotations of a task have, each with one that has not."""
        for entry in entries:
            named = {self._targets[k] for k in entry.keywords if k in self._targets}
            for author, time, keywords in entry.annotations:
                own = [self._targets[k].path for k in keywords if k in self._targets]
                for target in named:
                    if not any(f"{path}|".startswith(f"{target.path}|") for path in own):
                        yield target, Signature(author, time)

    def _follow_removals(
        self, picture: int, details: Details, answers: Mapping[Target, Decision], result: Reconciled
    ) -> None:
        for text, state, author, time in details.withdrawn:
            by, target = Signature(author, time), self._targets.get(text)
            if not text and by == self._catalog.done_by(picture):
                result.is_reopened = True
            if target is None or target.keyword is None:
                continue
            mine, theirs = self._catalog.decision(picture, target.keyword), answers.get(target)
            if mine is None or mine.state != state:
                continue
            # An opposite answer waits, unless a colleague has only changed their own mind.
            is_free = theirs is None or theirs.author == mine.author != self._by.author
            if mine.signature == by and is_free:
                result.removed[target.keyword] = target.path

    def _weigh(
        self,
        picture: int,
        target: Target,
        theirs: Decision,
        doubter: Signature | None,
        result: Reconciled,
    ) -> None:
        catalog, keyword = self._catalog, target.keyword
        mine = None if keyword is None else catalog.decision(picture, keyword)
        mine = None if keyword in result.removed else mine
        is_agreed = mine is not None and mine.state == theirs.state
        is_signed = self._is_hand_over or theirs.signature != self._by

        def wait(kind: DisagreementKind, reason: str, answer: Decision, against: str = "") -> None:
            result.conflicts.append(Conflict(picture, target.path, reason, kind, answer, against))

        if is_signed and not is_agreed and self._was_refused(picture, keyword, theirs):
            result.outdated += 1
        elif reason := self._objection(picture, target, theirs, result):
            wait(DisagreementKind.OPPOSITE, reason, theirs)
        elif doubter and not (mine and mine.source == Source.HAND):
            reason = f"the annotation of {doubter.author or 'another person'} does not have it"
            if is_agreed:
                answer = Decision(State.REJECTED, Source.IMPORTED, *doubter)
                wait(DisagreementKind.ANNOTATIONS, reason, answer)
            else:
                wait(DisagreementKind.ANNOTATIONS, reason, theirs, doubter.author)
        elif not _is_news(mine, theirs):
            result.unchanged += 1
        elif self._is_done_without(picture, keyword, theirs) and not result.is_reopened:
            wait(DisagreementKind.DONE, "the picture was marked done without it", theirs)
        else:
            result.accepted[target.path] = theirs

    def _was_refused(self, picture: int, keyword: int | None, theirs: Decision) -> bool:
        return keyword is not None and self._catalog.is_withdrawn(
            picture, keyword, theirs.state, theirs.signature
        )

    def _objection(self, picture: int, target: Target, theirs: Decision, result: Reconciled) -> str:
        """Why a decision made here forbids theirs, or nothing."""
        for keyword in opposed(self._catalog, picture, target, theirs.state):
            if keyword in result.removed or not (old := self._catalog.decision(picture, keyword)):
                continue
            path, is_by_hand = self._catalog.vocabulary.path(keyword), old.source == Source.HAND
            if old.state != theirs.state:
                if is_by_hand:
                    return f"“{path}” was {old.state.name.lower()} by hand"
            elif is_by_hand or _AUTHORITY[old.source] > _AUTHORITY[theirs.source]:
                return f"“{path}” is confirmed, and only one can hold"
        return ""

    def _is_done_without(self, picture: int, keyword: int | None, theirs: Decision) -> bool:
        return (
            self._is_hand_over
            and theirs.state == State.CONFIRMED
            and keyword in self._catalog.covered(picture)
            and keyword not in self._catalog.states(picture)
        )

    def _left_out(
        self, picture: int, details: Details, answers: Mapping[Target, Decision], result: Reconciled
    ) -> Iterator[Conflict]:
        """What is confirmed here, and missing from a picture that they have marked done."""
        catalog, by = self._catalog, Signature(*details.done_by)
        if not details.done_for or catalog.is_withdrawn(picture, DONE_MARK, State.CONFIRMED, by):
            return
        known = catalog.covered(picture) if by == catalog.done_by(picture) else frozenset()
        answered = {target.keyword for target in answers} | result.removed.keys() | known
        for target, decision in answers.items():
            if decision.state == State.CONFIRMED:
                answered.update(target.above)
            else:
                answered.update(opposed(catalog, picture, target, State.REJECTED))
        theirs = Decision(State.UNKNOWN, Source.HAND, *by)
        for keyword, mine in catalog.decisions_on(picture).items():
            is_mine = mine.state == State.CONFIRMED and mine.source != Source.BULK
            is_lacking = (
                keyword not in answered and self._spellings.get(keyword) in details.done_for
            )
            if is_mine and is_lacking and not self._was_refused(picture, keyword, theirs):
                reason = f"{by.author or 'someone'} marked the picture done without it"
                path = catalog.vocabulary.path(keyword)
                yield Conflict(picture, path, reason, DisagreementKind.DONE, theirs)


def _is_within(target: Target, other: Target) -> bool:
    return f"{target.path}|".startswith(f"{other.path}|")


def _is_news(mine: Decision | None, theirs: Decision) -> bool:
    if mine is None:
        return True
    gain = _AUTHORITY[theirs.source] - _AUTHORITY[mine.source]
    return gain > 0 or (gain == 0 and mine.state != theirs.state)
