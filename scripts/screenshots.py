"""Makes the manual's screenshots, in docs/images, from the sample.

    python scripts/screenshots.py [PROJECT_DIR]

The sample is read into a throwaway project, or into PROJECT_DIR, which saves time on the next run.
"""

import os
import sys
import tempfile
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QApplication, QWidget

from tagfield.browsing.overview import UNTAGGED
from tagfield.learning.suggesting import latest_on
from tagfield.progress import silent
from tagfield.project import Project
from tagfield_datasets.sample import copy_sample, prepare_sample
from tagfield_gui.open_project import OpenProject
from tagfield_gui.preferences import Preferences
from tagfield_gui.responsiveness import Responsiveness
from tagfield_gui.shell.window import MainWindow
from tagfield_gui.shell.workbench import Workbench
from tagfield_gui.theme import theme

IMAGES = Path(__file__).parents[1] / "docs" / "images"
SIZE = (1360, 820)


def settle(window: MainWindow) -> None:
    """Painting asks for thumbnails, so the window is painted until it asks for nothing more."""
    quiet = 0
    while quiet < 4:
        loop = QEventLoop()
        QTimer.singleShot(200, loop.quit)
        loop.exec()
        window.grab()
        busy = window.opening or (window.workbench and window.workbench.opened.busy)
        quiet = 0 if busy else quiet + 1


def save(widget: QWidget, name: str) -> None:
    widget.grab().save(str(IMAGES / f"{name}.png"), quality=0)


def best_suggested(opened: OpenProject) -> int:
    """The picture on screen with the most suggestions."""

    def suggestions(picture: int) -> float:
        return sum(s.probability for s in latest_on(opened.project, picture) if s.suggested)

    return max(opened.on_screen[:12], key=suggestions)


def tour(window: MainWindow, bench: Workbench) -> None:
    opened = bench.opened

    def shoot(name: str) -> None:
        settle(window)
        bench.status.notice.clear()
        bench.status.learned.clear()
        save(window, name)

    opened.show_search("fruit or bird or vehicle")
    settle(window)
    opened.focus.select([best_suggested(opened)])
    shoot("window")
    dialog = bench.indexer.choose_features()
    settle(window)
    save(dialog, "features")
    dialog.reject()
    opened.show_search(UNTAGGED)
    opened.focus.set_keyword(opened.project.vocabulary.require("mammal"))
    opened.show_view("review", "keyword")
    shoot("review")
    opened.focus.set_keyword(None)
    opened.show_view("quality")
    shoot("quality")
    theme().apply("dark")
    opened.show_view("graph")
    shoot("graph")


def main(directory: Path) -> None:
    with Project(copy_sample(), directory) as project:
        prepare_sample(project, silent)
        folder = project.folder
    with tempfile.TemporaryDirectory() as home:
        os.environ["TAGFIELD_HOME"] = home  # Leaves the person's own preferences alone.
        application = QApplication(["screenshots", "-platform", "offscreen"])
        application.setFont(QFont("Inter", 10))
        Responsiveness(application)
        theme().apply("light")
        window = MainWindow(Preferences())
        window.showNormal()
        window.resize(*SIZE)
        window.open_folder(folder, directory)
        settle(window)
        assert window.workbench is not None
        IMAGES.mkdir(exist_ok=True)
        tour(window, window.workbench)
        window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if len(sys.argv) > 1 else scratch))
