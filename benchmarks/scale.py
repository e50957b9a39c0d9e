"""Time and memory as the collection grows.

    python -m benchmarks.scale COREL5K [--pictures 2500 25000 100000 250000] [--labelled N]
                               [--review]

The projects are made of perturbed Corel5k features and small generated files, with 500 keywords
and a fifth of the pictures labelled, or N. Each is measured in a process of its own. --review adds
similar pictures, near-duplicates, Suspects, Quality and the rest of review.
"""

import multiprocessing
import resource
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from benchmarks.corrections import Corrector
from benchmarks.projects import large_project
from benchmarks.reviewing import measure_review
from benchmarks.scoring import corel5k_parser
from tagfield.arrays import Ints
from tagfield.cli.console import print_table
from tagfield.editing.tagging import tag
from tagfield.learning.suggesting import latest_on, refresh_scores, suggest
from tagfield.learning.training import train
from tagfield.project import Project
from tagfield.search.finding import search

QUERIES = ("tiger", "sky -water is:untagged", "is:suggested", "cat>50% sort:probability", "name:77")
CORRECTIONS = 12
COMPARED = 10_000


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def differing(project: Project, pictures: Ints) -> str:
    """Between the latest scores and the model, since live training passes over most pictures."""
    exact, latest = set[tuple[int, int]](), set[tuple[int, int]]()
    for picture, chances in suggest(project, pictures.tolist(), top=100):
        exact |= {(picture, each.keyword) for each in chances if each.suggested}
        latest |= {
            (picture, each.keyword) for each in latest_on(project, picture) if each.suggested
        }
    return f"{len(exact ^ latest)} of {len(exact):,}"


def measure(folder: Path) -> dict[str, str]:
    started = time.perf_counter()
    with Project(folder) as project:
        pictures = search(project, "")
        figures = {"Open and list, s": f"{time.perf_counter() - started:.2f}"}
        figures["First training, s"] = f"{train(project).seconds:.1f}"
        figures["Scoring every picture, s"] = f"{seconds(lambda: refresh_scores(project)):.1f}"
        slowest = max(seconds(lambda query=query: search(project, query)) for query in QUERIES)
        figures["Slowest of five searches, ms"] = f"{1000 * slowest:.0f}"
        untagged = np.random.default_rng(0).permutation(search(project, "is:untagged"))
        with Corrector(project) as corrector:
            for picture in untagged[:CORRECTIONS].tolist():
                keywords = np.array([each.keyword for each in latest_on(project, picture, top=3)])
                corrector.correct(picture, keywords, np.arange(3) != picture % 4)
        figures["Correction, on screen, median ms"] = f"{1000 * np.median(corrector.visible):.0f}"
        figures["Correction, shortlist, median ms"] = f"{1000 * np.median(corrector.whole):.0f}"
        figures["Correction, until idle, median ms"] = f"{1000 * np.median(corrector.idle):.0f}"
        figures["Suggestions that then differ"] = differing(project, untagged[-COMPARED:])
        tagging = seconds(lambda: tag(project, pictures[:10_000].tolist(), confirm=["selected"]))
        figures["Tagging up to 10,000, s"] = f"{tagging:.2f}"
    figures["Peak memory, MB"] = f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f}"
    return figures


if __name__ == "__main__":
    parser = corel5k_parser(__doc__)
    parser.add_argument("--pictures", type=int, nargs="+", default=[2500, 25_000, 100_000, 250_000])
    parser.add_argument("--labelled", type=int)
    parser.add_argument("--review", action="store_true")
    arguments, results = parser.parse_args(), []
    fresh = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, fresh, max_tasks_per_child=1) as processes:
        for count in arguments.pictures:
            with tempfile.TemporaryDirectory() as scratch:
                folder = Path(scratch, "pictures")
                processes.submit(
                    large_project, folder, count, arguments.corel5k, arguments.labelled
                ).result()
                results.append(processes.submit(measure, folder).result())
                if arguments.review:
                    results[-1] |= processes.submit(measure_review, folder).result()
    headings = ("pictures", *(f"{count:,}" for count in arguments.pictures))
    print_table(headings, ([name, *(each[name] for each in results)] for name in results[0]))
