"""Retraining in the background while a person works, at three speeds.

At once: the corrected keywords, and the pictures on screen. Next, until interrupted: the other
stale sites and the other pictures. Rarely, on a thread of its own: the parts that all sites share.
"""

import logging
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial

import numpy as np

from tagfield.arrays import Ints
from tagfield.errors import Cancelled, TagfieldError
from tagfield.learning.events import Event, Failed, Idle, Learned, Rescored, Stale, Working
from tagfield.learning.evidence import gather_evidence
from tagfield.learning.inference import predictor
from tagfield.learning.suggesting import latest_for
from tagfield.memory.predictor import Predictor
from tagfield.progress import Progress, silent
from tagfield.project import Project

_AT_ONCE = 8
"""The most sites that are trained without looking up for a newer correction."""
_QUICK_SWEEP = 8000
"""On up to this many pictures, one keyword is updated sooner than a screenful is settled."""
_REPORT_SECONDS = 0.5

Pairs = set[tuple[int, int]]


class LiveTraining:
    """Call `changed` after anything that a model could notice. `listen` runs on other threads."""

    def __init__(
        self,
        project: Project,
        listen: Callable[[Event], None],
        live: bool = True,
        begin: bool = True,
    ) -> None:
        """Without `begin`, nothing happens until the first call of `changed`."""
        self._project, self._listen = project, listen
        self._trainer, self._scores = project.trainer, project.scores
        self._live = live
        self._turn = threading.Condition()
        self._corrected: set[int] = set()
        self._on_screen: Sequence[int] = ()
        self._called, self._busy = begin, False
        self._once = self._everything = self._closed = self._refit_declined = False
        self._refitting: threading.Thread | None = None
        self._thread = threading.Thread(target=self._run, name="live training", daemon=True)
        self._thread.start()

    def changed(self, keywords: Iterable[int] = ()) -> None:
        """`keywords` are those that the person just decided about; they go first."""
        with self._turn:
            self._corrected.update(keywords)
            self._called = True
            self._turn.notify_all()

    def watch(self, pictures: Sequence[int]) -> None:
        """Name the pictures on screen."""
        self._on_screen = pictures

    def set_live(self, live: bool) -> None:
        """While off, scores still follow decisions through the edges, but sites go stale."""
        self._live = live
        self.changed()

    def train_now(self, everything: bool = False) -> None:
        """Retrain the stale sites, or everything, once, even while live training is off."""
        self._once, self._everything, self._refit_declined = True, everything, False
        self.changed()

    @property
    def can_cancel(self) -> bool:
        return self._refitting is not None

    def cancel(self) -> None:
        """Stop fitting the shared parts, and leave them until `train_now`."""
        self._refit_declined = True

    def wait(self, seconds: float | None = None) -> bool:
        """Block until there is nothing left to do. False if `seconds` passed first."""
        with self._turn:
            return self._turn.wait_for(self._at_rest, seconds)

    def close(self) -> None:
        self._closed = True
        self.changed()
        self._thread.join()
        if refitting := self._refitting:
            refitting.join()
        with suppress(TagfieldError, OSError):  # Both are caches.
            self._trainer.save()
            self._scores.save()

    def _at_rest(self) -> bool:
        return not (self._called or self._busy or self._refitting)

    def _run(self) -> None:
        while True:
            with self._turn:
                self._busy = False
                if self._at_rest():
                    self._listen(Idle())
                self._turn.notify_all()
                self._turn.wait_for(lambda: self._called)
                if self._closed:
                    return
                corrected, self._corrected = self._corrected, set()
                self._called, self._busy = False, True
            self._guarded(partial(self._catch_up, corrected))

    def _guarded(self, work: Callable[[], None]) -> bool:
        try:
            work()
        except Cancelled:
            return False
        except Exception as error:
            logging.getLogger(__name__).exception("Training failed")
            self._listen(Failed(error))
            return False
        return True

    def _catch_up(self, corrected: set[int]) -> None:
        started, project = time.perf_counter(), self._project
        if not project.settings.features:
            return
        if self._scores.recall():
            self._listen(Rescored())
        evidence = gather_evidence(project, self._reporting(lambda: self._closed))
        learning = self._live or self._once
        if len(evidence.rows) == 0:
            return
        if self._trainer.trained is None:
            self._start_refit()
            return
        direct = sorted(corrected & evidence.labels.decided.keys())[:_AT_ONCE]
        self._at_once(direct if learning else [], started)
        if learning and (self._everything or self._trainer.needs_refit(evidence)):
            self._start_refit()
        if self._refitting:  # It redoes all that follows, which would only double the memory.
            return
        progress = self._reporting(lambda: self._called, rescoring=True)
        self._retrain_the_rest(learning, progress)
        if self._scores.refresh(predictor(project), progress):
            self._listen(Rescored())

    def _at_once(self, keywords: list[int], started: float) -> None:
        retrained = self._trainer.retrain(gather_evidence(self._project), keywords, silent)
        model = predictor(self._project)
        before = self._suggested(retrained)
        on_screen = model.evidence.rows[np.isin(model.evidence.rows, self._on_screen)]
        screen_first = not retrained or len(model.evidence.rows) > _QUICK_SWEEP
        if screen_first:
            self._settle(model, on_screen)
        if retrained:
            self._sweep(model, retrained, before, started)
        if not screen_first:
            self._settle(model, on_screen)

    def _settle(self, model: Predictor, pictures: Ints) -> None:
        self._scores.settle(model, pictures)
        self._listen(Rescored())

    def _sweep(self, model: Predictor, keywords: list[int], before: Pairs, started: float) -> None:
        try:
            self._scores.sweep(model, np.array(keywords), self._reporting(lambda: self._called))
        finally:  # A newer correction may cut the sweep short; the sites were learned all the same.
            after, seconds = self._suggested(keywords), time.perf_counter() - started
            self._listen(Learned(keywords, True, seconds, len(after - before), len(before - after)))
            self._listen(Rescored())

    def _retrain_the_rest(self, learning: bool, progress: Progress) -> None:
        started, model = time.perf_counter(), predictor(self._project)
        keywords, stale = model.keywords.tolist(), []
        for at in range(0, len(keywords), 4 * _AT_ONCE):
            if self._called:
                raise Cancelled
            stale += model.field.stale(model.evidence, keywords[at : at + 4 * _AT_ONCE])
        self._listen(Stale(frozenset(stale)))
        if learning and stale:
            for at in range(0, len(stale), 2):
                progress("Retraining keywords", at, len(stale))
                self._trainer.retrain(model.evidence, stale[at : at + 2], silent)
            self._listen(Learned(stale, False, time.perf_counter() - started))
            self._listen(Stale(frozenset()))
        self._once = False

    def _start_refit(self) -> None:
        if self._refitting is None and not self._refit_declined:
            self._everything = False
            self._refitting = threading.Thread(target=self._refit, name="refit", daemon=True)
            self._refitting.start()

    def _refit(self) -> None:
        def refit() -> None:
            started, evidence = time.perf_counter(), gather_evidence(self._project)
            self._trainer.refit(
                evidence, self._reporting(lambda: self._closed or self._refit_declined)
            )
            keywords = evidence.labels.keywords.tolist()
            if taught := [k for k in keywords if len(evidence.labels.positives(k))]:
                self._listen(Learned(taught, False, time.perf_counter() - started))
            self._trainer.save()

        self._refit_declined |= not self._guarded(refit)
        with self._turn:
            self._refitting = None
            self.changed()

    def _suggested(self, keywords: list[int]) -> Pairs:
        existing = (k for k in keywords if k in self._project.vocabulary)
        marks = ((k, latest_for(self._project, k)[1]) for k in existing)
        return {(k, picture) for k, marked in marks for picture in np.flatnonzero(marked).tolist()}

    def _reporting(self, stop: Callable[[], bool], rescoring: bool = False) -> Progress:
        """Work that ends quickly is never mentioned."""
        last = time.perf_counter()

        def report(stage: str, done: int, total: int) -> None:
            nonlocal last
            if stop():
                raise Cancelled
            if time.perf_counter() - last > _REPORT_SECONDS:
                last = time.perf_counter()
                self._listen(Working(stage, done, total))
                if rescoring:
                    self._listen(Rescored())

        return report
