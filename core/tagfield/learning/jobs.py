"""The work of each phase of live training. `schedule` says which is next."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np

from tagfield.arrays import Ints
from tagfield.errors import Cancelled
from tagfield.learning.events import Event, Learned, Rescored, Stale, Working
from tagfield.learning.evidence import gather_evidence
from tagfield.learning.inference import predictor
from tagfield.learning.schedule import Readiness
from tagfield.memory.rescoring import Change
from tagfield.memory.shortlist import SHORTLIST_FROM, newly_decided, shortlist
from tagfield.models.predictor import Predictor
from tagfield.progress import Progress, silent
from tagfield.project import Project
from tagfield.row_sets import is_among
from tagfield.runtime.foreground import give_way
from tagfield.runtime.parallel import one_blas_thread
from tagfield.runtime.stopping import stopping_when

_REPORT_SECONDS = 0.5
_CHECKED_AT_ONCE = 8
_RETRAINED_AT_ONCE = 2

Stop = Callable[[], bool]
"""Asked often. Once it says yes, a job raises `Cancelled` and keeps what it has done."""


class Jobs:
    def __init__(self, project: Project, listen: Callable[[Event], None]) -> None:
        self._project, self._listen = project, listen
        self._trainer, self._scores = project.trainer, project.scores
        self._looked = time.perf_counter()

    def look(self, stop: Stop) -> Readiness:
        self._looked = time.perf_counter()
        if not self._project.settings.features:
            return Readiness.IMPOSSIBLE
        if self._scores.recall():
            self._listen(Rescored())
        evidence = gather_evidence(self._project, self._reporting(stop))
        if len(evidence.rows) == 0:
            return Readiness.IMPOSSIBLE
        if self._trainer.trained is None:
            return Readiness.MISSING
        return Readiness.OUTGROWN if self._trainer.needs_refit(evidence) else Readiness.CURRENT

    def correct(self, keywords: Sequence[int], on_screen: Sequence[int], stop: Stop) -> None:
        """Retrain these sites. Score them on the screen, then all of it, then them elsewhere."""
        if self._trainer.trained is None:  # Another model was chosen since the look.
            return
        evidence = gather_evidence(self._project)
        existing = [keyword for keyword in keywords if keyword in evidence.labels.decided]
        with one_blas_thread():  # On products this small, more threads only wait for each other.
            retrained = self._trainer.retrain(evidence, existing, silent)
            model, screen = predictor(self._project), np.unique(np.array(on_screen, np.int64))
            screen = screen[is_among(screen, model.evidence.rows)]
            if shown := self._scores.preview(model, np.array(retrained, np.int64), screen):
                self._listen(Rescored())
        decided = newly_decided(self._scores.sheet, model)
        self._scores.settle(model, screen)
        self._listen(Rescored())
        if retrained:
            elsewhere = None
            with suppress(Cancelled), stopping_when(stop):  # The sites were learned all the same.
                elsewhere = self._spread(model, np.array(retrained), decided, self._reporting(stop))
            change = Change.total([each for each in (shown, elsewhere) if each])
            self._listen(Learned(retrained, True, time.perf_counter() - self._looked, *change))
            self._listen(Rescored())
        if self._scores.decide_again(model, self._reporting(stop, rescoring=True)):
            self._listen(Rescored())

    def retrain(self, learning: bool, stop: Stop) -> None:
        started, model = time.perf_counter(), predictor(self._project)
        keywords, stale = model.keywords.tolist(), []
        for at in range(0, len(keywords), _CHECKED_AT_ONCE):
            give_way()
            if stop():
                raise Cancelled
            stale += model.field.stale(model.evidence, keywords[at : at + _CHECKED_AT_ONCE])
        self._listen(Stale(frozenset(stale)))
        if learning and stale:
            progress = self._reporting(stop)
            for at in range(0, len(stale), _RETRAINED_AT_ONCE):
                progress("Retraining keywords", at, len(stale))
                some = stale[at : at + _RETRAINED_AT_ONCE]
                with stopping_when(stop):
                    self._trainer.retrain(model.evidence, some, silent)
            self._listen(Learned(stale, False, time.perf_counter() - started))
            self._listen(Stale(frozenset()))

    def rescore(self, stop: Stop) -> None:
        model, progress = predictor(self._project), self._reporting(stop, rescoring=True)
        is_large = len(model.evidence.rows) >= SHORTLIST_FROM
        with stopping_when(stop):
            if self._scores.refresh(model, progress, roughly=is_large):
                self._listen(Rescored())

    def refit(self, stop: Stop) -> None:
        started, evidence = time.perf_counter(), gather_evidence(self._project)
        self._trainer.refit(evidence, self._reporting(stop))
        keywords = evidence.labels.keywords.tolist()
        if taught := [k for k in keywords if len(evidence.labels.positives(k))]:
            self._listen(Learned(taught, False, time.perf_counter() - started))
        self._trainer.save()

    def _spread(
        self, model: Predictor, keywords: Ints, decided: Ints, progress: Progress
    ) -> Change | None:
        """Update keywords on every picture; or, of very many, on those likeliest to change."""
        if len(model.evidence.rows) < SHORTLIST_FROM:
            return self._scores.sweep(model, keywords, progress)
        rows = shortlist(self._scores.sheet, model.evidence, keywords, decided, progress)
        return self._scores.preview(model, keywords, rows, progress)

    def _reporting(self, stop: Stop, rescoring: bool = False) -> Progress:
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
