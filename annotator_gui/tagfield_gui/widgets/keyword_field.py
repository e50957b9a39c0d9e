"""A line in which a keyword is typed, with completion from the vocabulary."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent

from tagfield.learning import latest_on
from tagfield.names import fold
from tagfield_gui.open_project import OpenProject
from tagfield_gui.widgets.completing import ENTER, CompletingLine

_MOST = 6


class KeywordField(CompletingLine):
    """Enter or Tab takes the highlighted completion; Shift+Enter takes the text as typed."""

    entered = Signal(str)
    """A keyword's name or path, which need not exist yet."""
    left = Signal()
    """Escape, or Enter on an empty line: the keyboard should go back to where it came from."""

    def __init__(
        self, opened: OpenProject, prompt: str = "Add a keyword…", creates: bool = True
    ) -> None:
        super().__init__(prompt.rstrip("…"), prompt)
        self._opened, self._creates = opened, creates
        self._offers: list[str] = []
        self._names: dict[str, int] | None = None
        self.textEdited.connect(self._complete)
        opened.vocabulary_changed.connect(self._forget_names)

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
        """The exact name first; then names that begin so, the likeliest on this picture first."""
        project, picture = self._opened.project, self._opened.focus.current
        typed, names = fold(text), self._known_names()
        chances = {s.keyword: s.probability for s in latest_on(project, picture or 0)}

        def rank(name: str) -> tuple[bool, bool, float, int, str]:
            likelihood = chances.get(names[name], 0)
            return name != typed, not name.startswith(typed), -likelihood, len(name), name

        matches = (name for name in names if typed and typed in name)
        found = sorted((name for name in matches if names[name] in project.vocabulary), key=rank)
        keywords = list(dict.fromkeys(names[name] for name in found))[:_MOST]
        self._offers = [project.vocabulary.label(keyword) for keyword in keywords]
        if not found or not self._creates or typed in names:
            self.offer(self._offers, 0)
        else:
            row = 0 if found[0].startswith(typed) else len(self._offers)
            self.offer([*self._offers, f"New keyword “{text.strip()}”"], row)

    def _known_names(self) -> dict[str, int]:
        """From each folded name and alias to its keyword."""
        if self._names is None:
            vocabulary = self._opened.project.vocabulary
            labels = {fold(vocabulary.label(keyword)): keyword for keyword in vocabulary.ids()}
            self._names = labels | vocabulary.folded_aliases()
        return self._names

    def _forget_names(self) -> None:
        self._names = None
