"""Retraining in the background while a person works: a queue of requests, and who serves it.

Any thread may add a request. One worker takes them in between jobs and runs the job that
`schedule` names. A refit has a thread of its own, and its end is one more request.
"""

import logging
import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import reduce

from tagfield.errors import Cancelled, TagfieldError
from tagfield.learning import schedule
from tagfield.learning.events import Event, Failed, Idle
from tagfield.learning.jobs import Jobs
from tagfield.learning.schedule import (
    Agenda,
    Phase,
    Readiness,
    Request,
    TrainingJob,
    next_job,
    requested,
)
from tagfield.project import Project


class LiveTraining:
    """Call `changed` after anything that a model could notice. `listen` runs on other threads."""

    def __init__(
        self,
        project: Project,
        listen: Callable[[Event], None],
        live: bool = True,
        begin: bool = True,
        synchronous: bool = False,
    ) -> None:
        """Without `begin`, nothing happens until the first request.

        If `synchronous`, there are no threads: jobs run within `step` and `wait`.
        """
        self._project, self._listen, self._jobs = project, listen, Jobs(project, listen)
        self._synchronous = synchronous
        self._on_screen: Sequence[int] = ()
        self._turn = threading.Condition()
        """Guards the requests and `_busy`. Only the worker writes the state."""
        self._requests: list[Request] = [schedule.CatchUp()] if begin else []
        self._state = Agenda(live)
        self._busy = begin
        self._threads: list[threading.Thread] = []
        if not synchronous:
            self._start(self._serve, "live training")

    def changed(self, keywords: Iterable[int] = ()) -> None:
        """`keywords` are those that the person just decided about; they go first."""
        self._request(schedule.CatchUp(frozenset(keywords)))

    def watch(self, pictures: Sequence[int]) -> None:
        """Name the pictures on screen."""
        self._on_screen = pictures

    def set_live(self, live: bool) -> None:
        """While off, scores still follow decisions through the edges, but sites go stale."""
        self._request(schedule.SetLive(live))

    def train_now(self, everything: bool = False) -> None:
        """Retrain the stale sites, or everything, once, even while live training is off."""
        self._request(schedule.TrainNow(everything))

    @property
    def can_cancel(self) -> bool:
        return self._state.refitting

    def cancel(self) -> None:
        """Stop fitting the shared parts, and leave them until `train_now`."""
        self._request(schedule.CancelRefit())

    def wait(self, seconds: float | None = None) -> bool:
        """Block until there is nothing left to do. False if `seconds` passed first."""
        while self._synchronous and self.step():
            pass
        with self._turn:
            return self._turn.wait_for(lambda: not self._busy, seconds)

    def close(self) -> None:
        self._request(schedule.Close())
        while self._threads:
            self._threads.pop(0).join()
        with suppress(TagfieldError, OSError):  # Both are caches.
            self._project.trainer.save()
            self._project.scores.save()

    def step(self) -> TrainingJob | None:
        """Take in the requests, and run the next job if there is one."""
        with self._turn:
            self._state, self._requests = self._foreseen(), []
            job = next_job(self._state)
            if job is None and self._busy and (self._state.closed or not self._state.refitting):
                self._busy = False
                self._listen(Idle())
                self._turn.notify_all()
        if job and job.phase is Phase.REFIT:
            self._state = schedule.finished(self._state, job)
            self._start(self._refit, "refit")
        elif job:
            self._state = self._after(job)
        return job

    def _serve(self) -> None:
        while not self._state.closed:
            if self.step() is None:
                with self._turn:
                    self._turn.wait_for(lambda: self._requests or self._state.closed)

    def _after(self, job: TrainingJob) -> Agenda:
        try:
            return schedule.finished(self._state, job, self._run(job))
        except Cancelled:  # The request that cut it short says what is next.
            return self._state
        except Exception as error:
            self._report(error)
            return schedule.failed(self._state)

    def _run(self, job: TrainingJob) -> Readiness | None:
        def is_asked() -> bool:
            return bool(self._requests)

        match job.phase:
            case Phase.LOOK:
                return self._jobs.look(lambda: self._foreseen().closed)
            case Phase.CORRECT:
                self._jobs.correct(job.keywords, self._on_screen, is_asked)
            case Phase.RETRAIN:
                self._jobs.retrain(job.learning, is_asked)
            case Phase.RESCORE:
                self._jobs.rescore(is_asked)
        return None

    def _refit(self) -> None:
        succeeded = False
        try:
            self._jobs.refit(lambda: (state := self._foreseen()).stopping or state.closed)
            succeeded = True
        except Cancelled:
            pass
        except Exception as error:
            self._report(error)
        self._request(schedule.RefitEnded(succeeded))

    def _request(self, request: Request) -> None:
        with self._turn:
            if not self._state.closed:
                self._requests.append(request)
                self._busy = True
                self._turn.notify_all()

    def _foreseen(self) -> Agenda:
        """The state as it will be once the waiting requests are taken in."""
        with self._turn:
            return reduce(requested, self._requests, self._state)

    def _start(self, work: Callable[[], None], name: str) -> None:
        if self._synchronous:
            work()
        else:
            self._threads.append(thread := threading.Thread(target=work, name=name, daemon=True))
            thread.start()

    def _report(self, error: Exception) -> None:
        logging.getLogger(__name__).exception("Training failed")
        self._listen(Failed(error))
