"""Saying so when disagreements wait: on opening, and when an import or a rescan brings more."""

from PySide6.QtCore import QObject

from tagfield.exchange import open_disagreements
from tagfield.store.records import Disagreement
from tagfield.wording import counted
from tagfield_gui.open_project import OpenProject
from tagfield_gui.shell.banner import Banner


class DisagreementNotice(QObject):
    def __init__(self, opened: OpenProject, banner: Banner) -> None:
        super().__init__(banner)
        self._opened, self._banner = opened, banner
        self._told: set[Disagreement] = set()
        self._revision, self._message = 0, ""
        self._asking = opened.latest(self, self._tell)
        opened.arrived.connect(self._look)
        opened.decisions_changed.connect(self._look)

    def _look(self) -> None:
        revision = self._opened.project.catalog.revision_of("disagreements")
        if revision != self._revision:
            self._revision = revision
            self._asking.ask(open_disagreements)

    def _tell(self, found: list[Disagreement]) -> None:
        if not self._told.issuperset(found):
            self._told.update(found)
            self._message = (
                f"{counted(len(found), 'disagreement')} with a colleague, an import or another "
                "program. Your answers stand until you choose."
            )
            self._banner.say(
                self._message, "Compare", lambda: self._opened.show_view("review", "disagreements")
            )
        elif self._banner.message.text() == self._message:
            self._banner.hide()
