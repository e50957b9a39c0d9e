"""Reading the texts of a thesaurus's unused terms, on a thread that nothing waits for."""

import logging
import threading
from collections.abc import Iterable, Sequence

from tagfield.errors import TagfieldError
from tagfield.learning.evidence import attend
from tagfield.learning.live import LiveTraining
from tagfield.learning.texts import embed, reads_text, subject, unread
from tagfield.project import Project
from tagfield.runtime.foreground import is_in_use, politely

_REST_SECONDS = 1


class TermReader:
    """Reads those in view, and has the model take them up. While training rests, it reads on."""

    def __init__(self, project: Project, training: LiveTraining) -> None:
        self._project, self._training = project, training
        self.may_read_on = True
        """Switch it off while other long work needs the cores."""
        self._in_view: Sequence[int] = ()
        self._rest: list[str] = []
        self._listed: object = None
        """The state of the vocabulary in which `_rest` was listed."""
        self._asked, self._closed = threading.Event(), False
        self._thread = threading.Thread(target=self._serve, name="terms", daemon=True)
        self._thread.start()

    def watch(self, keywords: Sequence[int]) -> None:
        """Name the keywords in view."""
        self._in_view = keywords
        self._asked.set()

    def close(self) -> None:
        self._closed = True
        self._asked.set()
        self._thread.join()

    def _serve(self) -> None:
        while self._asked.wait() and not self._closed:
            self._asked.clear()
            try:
                if reads_text(self._project):  # Or the model could say nothing of an unused term.
                    self._read_in_view()
                    self._read_on()
            except (TagfieldError, OSError) as error:
                logging.getLogger(__name__).warning("Unused terms stay unread: %s", error)

    def _read_in_view(self) -> None:
        keywords = self._in_view
        for text in self._unread(keywords):
            if self._asked.is_set():
                return
            embed(self._project, [text])
        if attend(self._project, keywords):
            self._training.changed(keywords)

    def _read_on(self) -> None:
        if self._listed != (state := self._project.catalog.revision_of("keywords")):
            self._listed, self._rest = state, self._unread(self._project.vocabulary.ids())
        while self._rest and reads_text(self._project) and not self._asked.is_set():
            if self.may_read_on and self._training.wait(0) and not is_in_use():
                embed(self._project, [self._rest.pop()])
            else:
                self._asked.wait(_REST_SECONDS)

    def _unread(self, keywords: Iterable[int]) -> list[str]:
        """The texts of those that the model leaves aside. Training reads the others."""
        project, vocabulary = self._project, self._project.vocabulary
        modelled = set(project.labels.modelled(project.catalog))
        aside = (k for k in politely(keywords) if k not in modelled and k in vocabulary)
        subjects = [subject(vocabulary[keyword]) for keyword in aside]
        return unread(project, subjects) if subjects else []
