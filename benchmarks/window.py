"""How soon the window is usable on a large project, and how long it ever stalls.

    python -m benchmarks.window COREL5K [--pictures N] [--gestures]

The project is made of perturbed Corel5k features and small generated files, and is kept for the
next run. The window runs in a fresh process, 1920 x 1080, off screen unless QT_QPA_PLATFORM is set.
A stall is the time between two turns of the event loop; the idle window is the baseline. Beside
each stands the most processor time that the window's own thread took in one turn, which other
programs on the machine cannot inflate. With `--gestures` it ends before the training and indexing.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.projects import large_project
from tagfield.cli.console import progress_bar
from tagfield.learning.suggesting import refresh_scores
from tagfield.learning.training import train
from tagfield.project import PROJECT_DIRECTORY, Project
from tagfield.runtime.directories import cache_directory
from tagfield_datasets.corel5k import load_corel5k


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("corel5k", type=Path)
    parser.add_argument("--pictures", type=int, default=100_000)
    parser.add_argument("--gestures", action="store_true")
    options = parser.parse_args()
    folder = cache_directory() / "benchmarks" / f"window-{options.pictures}"
    if not (folder / "complete").exists():
        shutil.rmtree(folder, ignore_errors=True)
        large_project(folder, options.pictures, load_corel5k(options.corel5k))
        (folder / "complete").touch()
    with Project(folder) as project, progress_bar() as progress:
        train(project, progress=progress)
        refresh_scores(project, progress)
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(folder / PROJECT_DIRECTORY, Path(scratch, "project"))
        home = {
            "TAGFIELD_HOME": scratch,
            "QT_QPA_PLATFORM": os.getenv("QT_QPA_PLATFORM", "offscreen"),
        }
        session = [folder, copy, f"{time.time()}", "gestures" if options.gestures else "all"]
        command = [sys.executable, "-m", "benchmarks.window_session", *session]
        subprocess.run(command, env=os.environ | home, check=True)


if __name__ == "__main__":
    main()
