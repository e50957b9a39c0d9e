"""Makes the manual's screenshots, in docs/images, from the sample.

    python scripts/screenshots.py [PROJECT_DIR]

The sample is read into a throwaway project, or into PROJECT_DIR, which saves time on the next run.
"""

import os
import sys
import tempfile
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QApplication, QWidget

from tagfield.browsing.overview import UNTAGGED
from tagfield.editing.tagging import tag
from tagfield.learning.suggesting import latest_on
from tagfield.progress import silent
from tagfield.project import Project
from tagfield.search.finding import search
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


def make_up_outings(project: Project) -> list[int]:
    """Dates for the sample, in one step. Returns the first outing, which is the trip to the zoo."""
    rng, day = np.random.default_rng(0), datetime(2023, 5, 13, 10)
    animals, food = (search(project, f"{each}>80% is:untagged") for each in ("mammal", "food"))
    zoo = [*animals[:2].tolist(), *food[:2].tolist(), *animals[2:7].tolist()]
    left, outings = set(project.present().ids.tolist()) - set(zoo), [zoo]
    for subject in ("fruit", "vehicle", "bird", "building", "plant", "animal", "food", ""):
        pictures = [each for each in search(project, subject).tolist() if each in left]
        left -= set(pictures)
        cuts = np.cumsum(rng.integers(2, 14, len(pictures)))
        outings += [part.tolist() for part in np.split(pictures, cuts) if len(part)]
    with project.edit("Make up dates") as edit:
        for at in (0, *rng.permutation(np.arange(1, len(outings)))):
            for number, picture in enumerate(outings[at]):
                edit.put("dates", (picture,), ((day + timedelta(minutes=17 * number)).isoformat(),))
            day += timedelta(days=1 + int(rng.exponential(7)))
    return zoo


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
    theme().apply("light")
    zoo = make_up_outings(opened.project)
    opened.edit(lambda project: tag(project, zoo[:4], confirm=["zoo trip"]))
    opened.show_search("", "occasion")
    settle(window)
    opened.focus.select([zoo[4]])
    opened.why_requested.emit(opened.project.vocabulary.require("zoo trip"))
    shoot("occasions")
    opened.show_view("review", "occasion")
    shoot("review-occasion")
    for _ in ("keyword", "dates"):  # So that the project can be used again.
        opened.undo()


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
