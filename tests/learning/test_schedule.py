from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from tagfield.learning.schedule import (
    AT_ONCE,
    Agenda,
    CancelRefit,
    CatchUp,
    Close,
    Phase,
    Readiness,
    RefitEnded,
    SetLive,
    TrainNow,
    failed,
    finished,
    next_job,
    requested,
)

ROUND = [Phase.LOOK, Phase.CORRECT, Phase.RETRAIN, Phase.RESCORE]


def run(state, *requests, found=Readiness.CURRENT):
    """The state once nothing more can be done, and the jobs on the way."""
    jobs = []
    for request in requests:
        state = requested(state, request)
    while job := next_job(state):
        jobs.append(job)
        state = finished(state, job, found if job.phase is Phase.LOOK else None)
        assert len(jobs) <= len(ROUND)
    return state, jobs


def phases(state, *requests, **found):
    return [job.phase for job in run(state, *requests, **found)[1]]


def test_a_change_is_one_round_with_a_few_corrections_first():
    assert phases(Agenda()) == []
    state, jobs = run(Agenda(), CatchUp(frozenset(range(9, 30))), CatchUp(frozenset({3})))
    assert [job.phase for job in jobs] == ROUND
    assert jobs[1].keywords == (3, *range(9, 8 + AT_ONCE))
    assert state == Agenda()


def test_switched_off_it_scores_but_learns_only_once_when_asked():
    off, found = Agenda(live=False), Readiness.OUTGROWN
    _, jobs = run(off, CatchUp(frozenset({3})), found=found)
    assert [(job.phase, job.learning, job.keywords) for job in jobs[1:]] == [
        (phase, False, ()) for phase in ROUND[1:]
    ]
    state, jobs = run(off, TrainNow())
    assert (jobs[2].learning, state) == (True, off)
    assert phases(off, TrainNow(), found=found)[-1] is Phase.REFIT


def test_without_features_nothing_follows_and_without_a_model_a_fit_does():
    assert phases(Agenda(), TrainNow(True), found=Readiness.IMPOSSIBLE) == [Phase.LOOK]
    off = Agenda(live=False)
    assert phases(off, CatchUp(), found=Readiness.MISSING) == [Phase.LOOK, Phase.REFIT]


def test_beside_a_refit_only_corrections_run():
    refitting, _ = run(Agenda(), TrainNow(everything=True))
    assert phases(refitting, CatchUp(), found=Readiness.OUTGROWN) == ROUND[:2]
    assert phases(refitting, RefitEnded(True)) == ROUND


def test_after_a_cancelled_or_failed_refit_none_starts_until_asked():
    outgrown = {"found": Readiness.OUTGROWN}
    refitting, _ = run(Agenda(), CatchUp(), **outgrown)
    assert requested(refitting, CancelRefit()).stopping
    for ending in ([CancelRefit(), RefitEnded(False)], [RefitEnded(False)]):
        state, jobs = run(refitting, *ending, **outgrown)
        assert [job.phase for job in jobs] == ROUND
        assert phases(state, TrainNow(), **outgrown)[-1] is Phase.REFIT
    assert phases(refitting, RefitEnded(True), **outgrown)[-1] is Phase.REFIT


def test_nothing_runs_after_closing():
    assert phases(Agenda(), TrainNow(), Close(), CatchUp()) == []


MOVES = st.sampled_from(
    [
        *(CatchUp(), SetLive(False), SetLive(True), TrainNow(), TrainNow(True), CancelRefit()),
        *(RefitEnded(True), RefitEnded(False), "fail", *["work"] * 8),
    ]
)


@settings(max_examples=400)
@given(st.lists(MOVES, max_size=25), st.sampled_from([Readiness.CURRENT, Readiness.OUTGROWN]))
def test_no_interleaving_loses_a_request_to_train_or_runs_two_refits(moves, found):
    state, owed = Agenda(live=False), set()
    ending = [RefitEnded(True), CatchUp(), *["work"] * 4] * 3
    for at, move in enumerate([*moves, *ending]):
        job = next_job(state)
        if move == "work" and job:
            assert not (job.phase is Phase.REFIT and state.refitting)
            owed -= {job.phase} if job.learning else set()
            seen = found if at < len(moves) else Readiness.CURRENT
            state = finished(state, job, seen if job.phase is Phase.LOOK else None)
        elif move == "fail" and job:
            state = failed(state)
        elif not isinstance(move, str) and (state.refitting or not isinstance(move, RefitEnded)):
            state = requested(state, move)
            if isinstance(move, TrainNow):
                owed |= {Phase.RETRAIN, Phase.REFIT} if move.everything else {Phase.RETRAIN}
            owed -= {Phase.REFIT} if move == CancelRefit() else set()
    assert owed == set()
    assert replace(state, live=True, may_refit=True) == Agenda()
