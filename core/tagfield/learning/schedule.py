"""What live training does next. There are no threads here, and no project.

Each change starts a round: look at the project; learn the corrected keywords; retrain the other
stale sites; rescore the other pictures. A refit runs beside the first two steps, and the last two
wait for it, since it redoes them.
"""

from dataclasses import dataclass, replace
from enum import Enum, auto

AT_ONCE = 8
"""The most sites that are trained without looking up for a newer correction."""


class Step(Enum):
    LOOK = auto()
    CORRECT = auto()
    RETRAIN = auto()
    RESCORE = auto()
    REFIT = auto()


class Model(Enum):
    """What a look at the project finds."""

    IMPOSSIBLE = auto()
    """No picture has features yet."""
    MISSING = auto()
    OUTGROWN = auto()
    """Its shared parts are due to be fitted again."""
    CURRENT = auto()


@dataclass(frozen=True)
class Job:
    step: Step
    learning: bool = True
    """Otherwise it only scores, and says what is stale."""
    keywords: tuple[int, ...] = ()


@dataclass(frozen=True)
class Changed:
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


Request = Changed | SetLive | TrainNow | CancelRefit | RefitEnded | Close


@dataclass(frozen=True)
class State:
    live: bool = True
    step: Step | None = None
    """Where the round has got to."""
    model: Model = Model.CURRENT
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


def next_job(state: State) -> Job | None:
    learning = state.live or state.owes_training
    if state.closed or state.step is None:
        return None
    if state.step is Step.LOOK:
        return Job(Step.LOOK)
    if state.step is Step.CORRECT:
        corrected = tuple(sorted(state.corrected)[:AT_ONCE]) if learning else ()
        return Job(Step.CORRECT, learning, corrected)
    if state.refitting:
        return None
    is_due = state.owes_refit or (learning and state.model is Model.OUTGROWN)
    if state.may_refit and (is_due or state.model is Model.MISSING):
        return Job(Step.REFIT)
    return None if state.model is Model.MISSING else Job(state.step, learning)


def requested(state: State, request: Request) -> State:
    """Requests are taken in between jobs, so no job can cross out one that it has not seen."""
    anew = replace(state, step=Step.LOOK)
    match request:
        case Changed(keywords):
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


def finished(state: State, job: Job, found: Model | None = None) -> State:
    """A refit counts as finished here once it has started. A look gives what it `found`."""
    match job.step, found:
        case Step.LOOK, Model.MISSING:
            return replace(state, step=Step.RETRAIN, model=Model.MISSING, corrected=frozenset())
        case Step.LOOK, Model.OUTGROWN | Model.CURRENT as model:
            return replace(state, step=Step.CORRECT, model=model)
        case Step.CORRECT, _:
            return replace(state, step=Step.RETRAIN, corrected=frozenset())
        case Step.REFIT, _:
            return replace(state, refitting=True, owes_refit=False, may_refit=False)
        case Step.RETRAIN, _:
            return replace(state, step=Step.RESCORE, owes_training=False)
    return replace(state, step=None)


def failed(state: State) -> State:
    """The round ends, or it would fail for ever. What is owed stays owed to the next."""
    return replace(state, step=None)
