"""A line in which a keyword is typed, with completion from the vocabulary."""

from contextlib import suppress
from heapq import nsmallest

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent

from tagfield.editing import typed_keywords
from tagfield.errors import TagfieldError
from tagfield.learning import latest_on
from tagfield.names import LEVEL_SEPARATOR, fold, natural
from tagfield_gui.open_project import OpenProject
from tagfield_gui.widgets.completing import ENTER, CompletingLine

_MOST = 6
_RANKED = 200
"""A letter matches most of a thesaurus, and only so many are put in the order of their names."""


class KeywordField(CompletingLine):
    """Enter or Tab takes the highlighted completion; Shift+Enter takes the text as typed."""

    entered = Signal(str)
    """A keyword's name or path, which need not exist yet. See `typed_keywords` for a list."""
    left = Signal()
    """Escape, or Enter on an empty line: the keyboard should go back to where it came from."""

    def __init__(
        self,
        opened: OpenProject,
        prompt: str = "Add a keyword…",
        creates: bool = True,
        several: bool = False,
    ) -> None:
        """With `several`, commas part keywords, and the last one is completed."""
        super().__init__(prompt.rstrip("…"), prompt)
        self._opened, self._creates, self._several = opened, creates, several
        self._offers: list[str] = []
        self.textEdited.connect(self._complete)

    def take(self, row: int) -> None:
        self._enter(self._offers[row] if row < len(self._offers) else self.text())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._enter("")
        elif event.key() not in ENTER:
            super().keyPressEvent(event)
        elif self.highlighted is None or event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._enter(self.text())
        else:
            self.take(self.highlighted)

    def _enter(self, text: str) -> None:
        self.offer([])
        self.clear()
        if text.strip():
            self.entered.emit(text)
        else:
            self.left.emit()

    def _complete(self, text: str) -> None:
        vocabulary, typed = self._opened.project.vocabulary, text
        found = self._matches(typed)
        if self._several and not found:
            with suppress(TagfieldError):
                last = next(reversed(typed_keywords(vocabulary, text)), "")
                typed = last if text.rstrip().endswith(last) else ""
                found = self._matches(typed)
        is_exact = fold(typed) in found.values()
        begins_so = any(name.startswith(fold(typed)) for name in found.values())
        is_locked = self._opened.project.catalog.is_locked
        keywords = vocabulary.nearest(typed) if is_locked and typed and not found else found
        labels = [vocabulary.label(keyword) for keyword in keywords]
        before = text[: text.rfind(typed)]
        self._offers = [before + each for each in labels]
        if not found:
            self.offer(labels)
        elif is_exact or is_locked or not self._creates:
            self.offer(labels, 0)
        else:
            self.offer([*labels, f"New keyword “{typed.strip()}”"], 0 if begins_so else len(labels))

    def _matches(self, text: str) -> dict[int, str]:
        """Keywords with the folded name, alias or path that has `text`.

        The exact name first; then names that begin so, the likeliest on this picture first.
        """
        project, picture = self._opened.project, self._opened.focus.current
        vocabulary, typed = project.vocabulary, fold(text)
        last = typed.rpartition(LEVEL_SEPARATOR)[2]
        names = vocabulary.containing(last) if last else {}
        if last != typed:
            names = {k: path for k in names if typed in (path := fold(vocabulary.path(k)))}
        chances = {s.keyword: s.probability for s in latest_on(project, picture or 0)}

        def rank(keyword: int) -> tuple[bool, bool, float, int]:
            name = names[keyword]
            return name != typed, not name.startswith(typed), -chances.get(keyword, 0), len(name)

        best = nsmallest(_RANKED, names, key=rank)
        best.sort(key=lambda keyword: (rank(keyword), natural(names[keyword])))
        return {keyword: names[keyword] for keyword in best[:_MOST]}
