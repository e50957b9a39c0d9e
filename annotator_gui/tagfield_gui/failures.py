"""An unexpected error gets a dialog and a place in the log, and the window stays."""

import faulthandler
import logging
import sys
import threading
import traceback
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal, Slot
from PySide6.QtWidgets import QApplication, QMessageBox

from tagfield.runtime import directories


def log_path() -> Path:
    return directories.data_directory() / "tagfield.log"


def start_log() -> None:
    handler = RotatingFileHandler(log_path(), maxBytes=1 << 20, backupCount=1, encoding="utf-8")
    logging.basicConfig(handlers=[handler], format="%(asctime)s %(name)s: %(message)s")
    logging.captureWarnings(True)
    assert handler.stream is not None
    faulthandler.enable(handler.stream)


class Failures(QObject):
    _happened = Signal(str, str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.dialog: QMessageBox | None = None
        self._shown: set[str] = set()
        self._happened.connect(self._show, Qt.ConnectionType.QueuedConnection)
        sys.excepthook = self._record
        threading.excepthook = lambda failure: self._record(*failure[:3])

    def _record(
        self, kind: type[BaseException], error: BaseException | None, trace: TracebackType | None
    ) -> None:
        details = "".join(traceback.format_exception(kind, error, trace))
        logging.getLogger("tagfield").error(details)
        self._happened.emit(f"{kind.__name__}: {error}"[:300], details)

    @Slot(str, str)
    def _show(self, summary: str, details: str) -> None:
        """An error in painting would come again with every dialog that closed."""
        if summary in self._shown or (self.dialog and self.dialog.isVisible()):
            return
        self._shown.add(summary)
        self.dialog = QMessageBox(
            QMessageBox.Icon.Warning,
            "Something went wrong",
            f"Tagfield met an error that it did not expect. Your decisions are safe, and you can "
            f"go on working.\n\n{summary}\n\nIt is recorded in {log_path()}",
            parent=QApplication.activeWindow(),
        )
        self.dialog.setDefaultButton(self.dialog.addButton(QMessageBox.StandardButton.Ok))
        self.dialog.setTextFormat(Qt.TextFormat.PlainText)
        self.dialog.setDetailedText(details)
        self.dialog.show()
