"""The search box, with completion, and errors that point at the spot."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QInputDialog, QLineEdit

from tagfield.search import Completions, QueryError, complete, save_search
from tagfield_gui.open_project import OpenProject
from tagfield_gui.theme import theme
from tagfield_gui.widgets.completing import ENTER, CompletingLine
from tagfield_gui.widgets.controls import action, label

_SYNTAX = """<table cellspacing=4>
<tr><td><b>tiger -water</b></td><td>one keyword and not another</td></tr>
<tr><td><b>(cat or dog) "polar bear"</b></td><td>either; a name with spaces</td></tr>
<tr><td><b>tiger&gt;80%</b></td><td>by probability</td></tr>
<tr><td><b>suggested:tiger</b></td><td>also confirmed: and rejected:</td></tr>
<tr><td><b>is:untagged</b></td><td>also done, suggested, bulk, held-out</td></tr>
<tr><td><b>by:NAME split:test</b></td><td>by who decided; by split</td></tr>
<tr><td><b>folder:2024 name:IMG*</b></td><td>by folder or file name</td></tr>
<tr><td><b>date:2024-05 rating&gt;=3</b></td><td>also a range: date:2019..2021</td></tr>
<tr><td><b>camera:nikon caption:harbour</b></td><td>also lens:, title: and near:PICTURE</td></tr>
<tr><td><b>about:"a red barn"</b></td><td>by description (SigLIP 2 features)</td></tr>
</table>"""


class SearchBox(CompletingLine):
    """Enter searches. Tab, or Enter on a highlighted line, takes a completion."""

    left = Signal()

    def __init__(self, opened: OpenProject) -> None:
        super().__init__("Search", "Search: tiger -water is:untagged")
        self.setClearButtonEnabled(True)
        self._opened, self._focus = opened, opened.focus
        self._query = ""
        self._completions = Completions(0, [])
        self._asking = opened.latest(self, self._suggest)
        self.problem = label("", "error", wrap=True)
        self.problem.setContentsMargins(14, 6, 14, 6)
        self.problem.hide()
        self.setToolTip(_SYNTAX)
        self.setMaximumWidth(560)
        self.addAction(theme().icon("magnify", "muted"), QLineEdit.ActionPosition.LeadingPosition)
        self.save = action(
            self, "Save this search…", self._ask_for_name, icon="bookmark-plus-outline"
        )
        self.addAction(self.save, QLineEdit.ActionPosition.TrailingPosition)
        self.textEdited.connect(self._edited)
        self._focus.query_changed.connect(self._follow)
        self._follow()

    def begin(self) -> None:
        self.setFocus()
        self.selectAll()

    def take(self, row: int) -> None:
        start, options = self._completions
        self.setSelection(start, self.cursorPosition() - start)
        self.insert(options[row] if options[row].endswith(":") else f"{options[row]} ")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER:
            if self.highlighted is not None:
                self.take(self.highlighted)
            if not self.text().endswith(":"):
                self._search()
        elif event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
        elif self.popup.isVisible():
            self._withdraw()
        else:
            self.left.emit()

    def _edited(self, text: str) -> None:
        before = text[: self.cursorPosition()]
        if before and not before.endswith(" "):
            self._asking.ask(lambda project: complete(project, before))
        else:
            self._withdraw()
        if not text:
            self._focus.search("")

    def _suggest(self, completions: Completions) -> None:
        self._completions = completions
        self.offer(completions.options if self.hasFocus() else [])

    def _withdraw(self) -> None:
        self._asking.forget()
        self.offer([])

    def _search(self) -> None:
        self._withdraw()
        self._opened.show_search(self.text().strip())

    def _follow(self) -> None:
        focus, error = self._focus, self._focus.error
        if focus.query != self._query or focus.searching:
            self._query = focus.query
            self.setText(focus.query)
        self.save.setVisible(bool(focus.query) and not error)
        message = error.problem if isinstance(error, QueryError) else str(error or "")
        if message == self.problem.text():
            return
        self.problem.setText(message)
        self.problem.setVisible(bool(error))
        self.setProperty("invalid", bool(error))
        self.style().polish(self)
        if isinstance(error, QueryError):
            self.setFocus()
            self.setSelection(error.position, error.length)

    def _ask_for_name(self) -> None:
        query, dialog = self._focus.query, QInputDialog(self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle("Save this search")
        dialog.setLabelText("Its name in the sidebar:")
        dialog.setTextValue(query)
        dialog.textValueSelected.connect(
            lambda name: self._opened.edit(lambda project: save_search(project, name, query))
        )
        dialog.open()
