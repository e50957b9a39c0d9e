"""Starting the program, and running it until its window closes."""

import ctypes
import logging
import os
import signal
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import QMessageLogContext, QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from tagfield.project import Project
from tagfield_gui.display import WITHOUT_A_WINDOW
from tagfield_gui.failures import Failures, start_log
from tagfield_gui.preferences import Preferences
from tagfield_gui.responsiveness import Responsiveness
from tagfield_gui.shell.window import MainWindow
from tagfield_gui.theme import theme
from tagfield_resources import icon_path


def run(
    folder: Path | None, directory: Path | None, sample: bool, load: Callable[[], Project] | None
) -> int:
    """`load` gives the project of `folder`."""
    start_log()
    load_libraries()
    qInstallMessageHandler(_while_starting)
    application = QApplication(sys.argv[:1])
    qInstallMessageHandler(None)
    application.setApplicationName("Tagfield")
    application.setDesktopFileName("tagfield")  # Wayland takes the icon from the menu's entry.
    if sys.platform == "win32":  # Else the taskbar shows Python's icon.
        ctypes.windll.shell32.SetCurrentProcessExplicitAppUserModelID("Tagfield")
    application.setWindowIcon(QIcon(str(icon_path())))
    Responsiveness(application)
    Failures(application)
    preferences = Preferences.load()
    theme().apply(preferences.theme)
    window = MainWindow(preferences)
    if sample:
        window.open_sample(directory)
    elif load:
        window.open_with(load, folder)
    window.show()
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, lambda *_: application.exit())
    status = application.exec()
    window.close()
    return status


def load_libraries() -> None:
    """The core imports these on first use, which on a worker thread would stall the open window."""
    for library in ("numba", "onnxruntime", "scipy.sparse", "scipy.special"):
        import_module(library)


def _while_starting(kind: QtMsgType, context: QMessageLogContext, message: str) -> None:
    logging.getLogger("qt").warning(message)
    if kind == QtMsgType.QtFatalMsg:
        display = os.environ.get("WAYLAND_DISPLAY") or os.environ.get("DISPLAY", "")
        print(
            f"Cannot open a window on the display “{display}”. {WITHOUT_A_WINDOW}", file=sys.stderr
        )
        os._exit(1)  # Qt would abort as soon as this returned.
