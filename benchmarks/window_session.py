"""The measured process of `benchmarks.window`: FOLDER PROJECT LAUNCH_TIME gestures|all."""

import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from tagfield.arrays import Floats
from tagfield.editing.tagging import tag
from tagfield.exchange.exporting import export
from tagfield.learning.suggesting import latest_on
from tagfield.progress import Progress
from tagfield.project import Project
from tagfield.search.finding import search
from tagfield_gui.application import load_libraries
from tagfield_gui.open_project import OpenProject
from tagfield_gui.preferences import Preferences
from tagfield_gui.responsiveness import Responsiveness
from tagfield_gui.shell.window import MainWindow
from tagfield_gui.shell.workbench import Workbench
from tagfield_gui.theme import theme

SECONDS = 8
RESTED_SECONDS = 0.3
LIKE = ("like:000/000077.jpg", "like:000/000777.jpg")
"""The first loads compiled code."""
QUERIES = ("water -sky is:untagged", "name:77", "is:suggested sort:date", *LIKE, "")
TAGGED = 10_000
UNREAD = 2000
FRAME_SECONDS, FRAME_PIXELS = 1 / 60, 50
REVIEWS = ("picture", "keyword", "occasion", "suspects", "duplicates")
TURNS: list[tuple[Floats, Floats]] = []


def measure(name: str, until: Callable[[], object], each_turn: Callable[[], object] = int) -> None:
    loop, timer = QEventLoop(), QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
    clocks = [(time.perf_counter(), time.thread_time())]

    def turn() -> None:
        clocks.append((time.perf_counter(), time.thread_time()))
        each_turn()
        if until():
            loop.quit()

    timer.timeout.connect(turn)
    timer.start()
    loop.exec()
    timer.stop()
    wall, own = 1000 * np.diff(clocks, axis=0).T
    TURNS.append((wall, own))
    report(name, wall, own)


def report(name: str, wall: Floats, own: Floats) -> None:
    figures = (wall.sum(), wall.max(), np.percentile(wall, 99), own.max(), peak_megabytes())
    print(f"{name:42}" + "".join(f"{figure:14,.0f}" for figure in figures), flush=True)


def peak_megabytes() -> float:
    """`getrusage` would count the launcher's peak too."""
    return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024


def for_a_while(seconds: float = SECONDS) -> Callable[[], bool]:
    end = time.perf_counter() + seconds
    return lambda: time.perf_counter() > end


def gesture(name: str, make: Callable[[], object], until: Callable[[], object]) -> None:
    made: list[object] = []
    QTimer.singleShot(0, lambda: made.append(make()))
    measure(name, lambda: made and until())


def measure_gestures(bench: Workbench) -> None:
    opened, focus, grid = bench.opened, bench.opened.focus, bench.views.gallery.grid
    for query in QUERIES:
        gesture(query or "All pictures", partial(focus.search, query), lambda: not focus.searching)
    gesture("Selecting all", grid.selectAll, lambda: bench.inspector.keywords.rows)
    picture = int(search(opened.project, "is:untagged")[0])
    gesture("Selecting one, and explaining it", partial(focus.select, [picture]), at_rest(opened))
    correct = partial(tag, pictures=[picture], confirm=["tiger"])
    gesture("A correction, until all is at rest", partial(opened.edit, correct), at_rest(opened))


def measure_views(opened: OpenProject, scratch: Path) -> None:
    """Each is shown for the first time, and works until it has its answer."""
    views = [
        ("picture", ""),
        *(("review", mode) for mode in REVIEWS),
        ("graph", ""),
        ("quality", ""),
    ]
    for view in [*views, ("gallery", "")]:
        gesture(" ".join(view).capitalize(), partial(opened.show_view, *view), at_rest(opened))

    def exporting(project: Project, progress: Progress) -> None:
        export(project, "csv", scratch / "keywords.csv", progress=progress)

    gesture("Exporting a table", partial(opened.start, "Export", exporting), at_rest(opened))


def measure_tagging(opened: OpenProject) -> None:
    pictures = opened.focus.pictures[:TAGGED].tolist()
    opened.focus.select(pictures)
    stored: list[object] = []
    tagging = partial(
        opened.edit, partial(tag, pictures=pictures, confirm=["tiger"]), stored.append
    )
    gesture(f"Tagging {len(pictures):,} pictures", tagging, lambda: stored)


def at_rest(opened: OpenProject) -> Callable[[], bool]:
    """Once nothing has been busy for a moment, since some work begins by a timer."""
    busy_at = time.perf_counter()

    def has_rested() -> bool:
        nonlocal busy_at
        if opened.busy:
            busy_at = time.perf_counter()
        return time.perf_counter() - busy_at > RESTED_SECONDS

    return has_rested


def measure_work(bench: Workbench, gestures_only: bool) -> None:
    opened, bar = bench.opened, bench.views.gallery.grid.verticalScrollBar()
    moved = 0.0

    def scroll() -> None:
        nonlocal moved
        if time.perf_counter() - moved > FRAME_SECONDS:
            moved = max(moved + FRAME_SECONDS, time.perf_counter() - FRAME_SECONDS)
            bar.setValue((bar.value() + FRAME_PIXELS) % bar.maximum())

    measure("Scrolling", for_a_while(), scroll)
    by_occasion = bench.views.gallery.toggle_occasions
    gesture("Sorting by occasion", by_occasion, at_rest(opened))
    measure("Scrolling under headings", for_a_while(), scroll)
    gesture("Sorting by name", by_occasion, at_rest(opened))
    measure_gestures(bench)
    if gestures_only:
        return
    measure_views(opened, opened.project.directory.parent)
    measure_tagging(opened)
    opened.learning.training.train_now(everything=True)
    measure("Scrolling while all is trained and scored", lambda: not opened.learning.busy, scroll)

    def is_reading() -> bool:
        return any(task.stage.name.startswith("Reading pictures") for task in opened.tasks)

    unread = [picture._replace(content="") for picture in islice(opened.project.pictures, UNREAD)]
    opened.project.pictures.save(unread)
    for features in ("dinov2", "classic"):
        bench.indexer.read(features)
        measure(
            f"Scrolling until {features} is ready",
            lambda: len(opened.tasks) == 1 and is_reading(),
            scroll,
        )
        measure(f"Scrolling while {features} indexes", for_a_while(3 * SECONDS), scroll)


def main(folder: Path, directory: Path, launched: float, gestures_only: bool) -> None:
    load_libraries()
    application = QApplication([])
    Responsiveness(application)
    theme().apply("light")
    window = MainWindow(Preferences())
    window.showNormal()
    window.resize(1920, 1080)
    print(f"The window is up {1000 * (time.time() - launched):,.0f} ms after the launch.")
    headings = "in all", "longest stall", "99% under", "own thread", "peak MB"
    print(f"{'ms':42}" + "".join(f"{heading:>14}" for heading in headings))
    measure("Idle", for_a_while())

    def is_usable() -> bool:
        opened = window.workbench and window.workbench.opened
        shown = opened.on_screen if opened else ()
        return bool(opened and shown and all(opened.thumbnails.pixmap(p, 160) for p in shown))

    window.open_folder(folder, directory)
    measure("Opening to a usable gallery", is_usable)
    bench = window.workbench
    assert bench is not None
    project, shown = bench.opened.project, bench.opened.on_screen
    measure(
        "Then, until suggestions show", lambda: any(latest_on(project, p, 1) for p in shown[:9])
    )
    measure("Then, until the folder is checked", lambda: not bench.opened.busy)
    measure_work(bench, gestures_only)
    report("All of these", *np.hstack(TURNS[1:]))
    window.close()


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), float(sys.argv[3]), sys.argv[4] == "gestures")
