"""What live training does next. There are no threads here, and no project.

Each change starts a round: look at the project; learn the corrected keywords; retrain the other
stale sites; rescore the other pictures. A refit runs beside the first two phases, and the last two
wait for it, since it redoes them.
"""

from dataclasses import dataclass, replace
from enum import Enum, auto

AT_ONCE = 8
"""The most sites that are trained without looking up for a newer correction."""


class Phase(Enum):
    LOOK = auto()
    CORRECT = auto()
    RETRAIN = auto()
    RESCORE = auto()
    REFIT = auto()


class Readiness(Enum):
    """What a look at the project finds."""

    IMPOSSIBLE = auto()
    """No picture has features yet."""
    MISSING = auto()
    OUTGROWN = auto()
    """Its shared parts are due to be fitted again."""
    CURRENT = auto()


@dataclass(frozen=True)
class TrainingJob:
    phase: Phase
    learning: bool = True
    """Otherwise it only scores, and says what is stale."""
    keywords: tuple[int, ...] = ()


@dataclass(frozen=True)
class CatchUp:
    keywords: frozenset[int] = frozenset()


@dataclass(frozen=True)
class SetLive:
    live: bool


@dataclass(frozen=True)
class TrainNow:
    everything: bool = False


@dataclass(frozen=True)
class CancelRefit:
    pass


@dataclass(frozen=True)
class RefitEnded:
    succeeded: bool


@dataclass(frozen=True)
class Close:
    pass


Request = CatchUp | SetLive | TrainNow | CancelRefit | RefitEnded | Close


@dataclass(frozen=True)
class Agenda:
    live: bool = True
    phase: Phase | None = None
    """Where the round has got to."""
    model: Readiness = Readiness.CURRENT
    corrected: frozenset[int] = frozenset()
    owes_training: bool = False
    """From `TrainNow`, until the stale sites have been retrained."""
    owes_refit: bool = False
    """From `TrainNow` for everything, until a refit starts."""
    may_refit: bool = True
    """False from the start of a refit, and after one that failed or was cancelled."""
    refitting: bool = False
    stopping: bool = False
    """The refit under way was cancelled."""
    closed: bool = False


def next_job(state: Agenda) -> TrainingJob | None:
    learning = state.live or state.owes_training
    if state.closed or state.phase is None:
        return None
    if state.phase is Phase.LOOK:
        return TrainingJob(Phase.LOOK)
    if state.phase is Phase.CORRECT:
        corrected = tuple(sorted(state.corrected)[:AT_ONCE]) if learning else ()
        return TrainingJob(Phase.CORRECT, learning, corrected)
    if state.refitting:
        return None
    is_due = state.owes_refit or (learning and state.model is Readiness.OUTGROWN)
    if state.may_refit and (is_due or state.model is Readiness.MISSING):
        return TrainingJob(Phase.REFIT)
    return None if state.model is Readiness.MISSING else TrainingJob(state.phase, learning)


def requested(state: Agenda, request: Request) -> Agenda:
    """Requests are taken in between jobs, so no job can cross out one that it has not seen."""
    anew = replace(state, phase=Phase.LOOK)
    match request:
        case CatchUp(keywords):
            return replace(anew, corrected=state.corrected | keywords)
        case SetLive(live):
            return replace(anew, live=live)
        case TrainNow(everything):
            owes_refit = state.owes_refit or everything
            return replace(anew, owes_training=True, owes_refit=owes_refit, may_refit=True)
        case CancelRefit():
            return replace(state, stopping=state.refitting, owes_refit=False, may_refit=False)
        case RefitEnded(succeeded):
            may_refit = state.may_refit or succeeded
            return replace(anew, refitting=False, stopping=False, may_refit=may_refit)
        case Close():
            return replace(state, closed=True)


def finished(state: Agenda, job: TrainingJob, found: Readiness | None = None) -> Agenda:
    """A refit counts as finished here once it has started. A look gives what it `found`."""
    match job.phase, found:
        case Phase.LOOK, Readiness.MISSING:
            return replace(
                state, phase=Phase.RETRAIN, model=Readiness.MISSING, corrected=frozenset()
            )
        case Phase.LOOK, Readiness.OUTGROWN | Readiness.CURRENT as model:
            return replace(state, phase=Phase.CORRECT, model=model)
        case Phase.CORRECT, _:
            return replace(state, phase=Phase.RETRAIN, corrected=frozenset())
        case Phase.REFIT, _:
            return replace(state, refitting=True, owes_refit=False, may_refit=False)
        case Phase.RETRAIN, _:
            return replace(state, phase=Phase.RESCORE, owes_training=False)
    return replace(state, phase=None)


def failed(state: Agenda) -> Agenda:
    """The round ends, or it would fail for ever. What is owed stays owed to the next."""
    return replace(state, phase=None)
