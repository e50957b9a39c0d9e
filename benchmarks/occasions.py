"""What occasions cost: grouping a million pictures, and scrolling 100,000 under headings.

    python -m benchmarks.occasions

Times and positions are made up, and the pictures have no files, so that only the gallery's own
painting is measured. Figures are processor time of the one thread, beside a baseline.
"""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QApplication

from tagfield.arrays import Floats
from tagfield.browsing.occasions import local_time
from tagfield.models.occasions import group_occasions
from tagfield.project import Project
from tagfield.store.records import Picture
from tagfield.times import DAY
from tagfield_gui.gallery.view import GalleryView
from tagfield_gui.open_project import OpenProject
from tagfield_gui.preferences import Preferences
from tagfield_gui.theme import theme

GROUPED, SCROLLED = 1_000_000, 100_000
FRAMES, FRAME_PIXELS = 400, 50


def milliseconds(work: Callable[[], object]) -> float:
    start = time.thread_time()
    work()
    return 1000 * (time.thread_time() - start)


def made_up_times(count: int) -> Floats:
    """In order, with about twenty to an outing."""
    rng = np.random.default_rng(0)
    return np.cumsum(rng.exponential(60, count) + DAY / 4 * (rng.random(count) < 0.05))


def measure_grouping() -> None:
    rng, ids = np.random.default_rng(0), np.arange(GROUPED)
    times = rng.permutation(made_up_times(GROUPED))
    positions = np.stack([times // DAY % 60, np.full(GROUPED, 10.0)], axis=1)
    sorting = milliseconds(lambda: np.argsort(times, kind="stable"))
    grouping = milliseconds(lambda: group_occasions(ids, ids // 1000, times, times, positions))
    print(f"Grouping {GROUPED:,}: {grouping:.0f} ms, {grouping / sorting:.1f} times sorting them.")


def measure_scrolling(application: QApplication, opened: OpenProject) -> None:
    gallery = GalleryView(opened, Preferences())
    gallery.resize(1400, 1000)
    gallery.show()
    bar = gallery.grid.verticalScrollBar()

    def frame() -> None:
        bar.setValue(bar.value() + FRAME_PIXELS)
        application.processEvents()

    for order in ("name", "occasion") * 2:
        opened.focus.search("", order)
        turns = []
        while opened.busy:
            turns.append(milliseconds(application.processEvents))
            time.sleep(0.01)
        frames = [milliseconds(frame) for _ in range(FRAMES)]
        print(
            f"By {order}: {np.mean(frames):.2f} ms a frame, {max(frames):.0f} at most; "
            f"the longest turn of sorting so took {max(turns):.0f} ms."
        )


if __name__ == "__main__":
    measure_grouping()
    application = QApplication(["occasions", "-platform", "offscreen"])
    theme().apply("light")
    with tempfile.TemporaryDirectory() as folder:
        project = Project(Path(folder))
        times = (local_time(1e9 + each).isoformat() for each in made_up_times(SCROLLED).tolist())
        project.pictures.save(Picture(0, f"{n}.jpg", taken=each) for n, each in enumerate(times))
        opened = OpenProject(project)
        opened.begin()
        measure_scrolling(application, opened)
        opened.close()
