"""Kill Tagfield at random moments, and check that every acknowledged decision is still there.

    python -m benchmarks.faults DIR [--kills 100]

A child process does one of `ACTIVITIES` without end, while it goes on deciding about pictures, and
prints a line for each decision once the call that made it has returned.
"""

import argparse
import itertools
import json
import os
import random
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image

from tagfield.editing.backups import back_up, list_backups
from tagfield.editing.merging import merge
from tagfield.editing.tagging import tag
from tagfield.exchange.exporting import export
from tagfield.exchange.importing import apply_import, plan_file
from tagfield.indexing import index
from tagfield.learning.suggesting import suggest
from tagfield.learning.training import train
from tagfield.project import Project
from tagfield.runtime.atomic import replacing
from tagfield.store.records import State

PICTURES = 40
WORDS = [f"word {number}" for number in range(6)]
LONGEST_WAIT = 0.6

Decisions = dict[tuple[str, str], int]
"""The state of each (picture, keyword). In a step, unknown is a decision that it takes away."""


def survive(folder: Path, kills: int, seed: int = 0) -> Counter[str]:
    """Counts the kills by activity and the acknowledged steps. Raises if anything was lost."""
    rng, counts = random.Random(seed), Counter[str]()
    for number in range(PICTURES):
        _draw(folder / f"{number}.png", rng)
    with Project(folder) as project:
        index(project, "classic")
        for picture in project.pictures:
            tag(project, [picture.id], confirm=rng.sample(WORDS, 2), done=True)
        known = _stored(project)
    pixels = _pixels(folder)
    for activity in itertools.islice(itertools.cycle(ACTIVITIES), kills):
        begun = []
        for event, step in _run_and_kill(folder, activity, rng):
            if event == "begin":
                begun.append(step)
            else:
                begun.remove(step)
                known = _after(known, step)
                counts["acknowledged steps"] += 1
        with Project(folder) as project:
            known = _check(project, known, begun)
        if _pixels(folder) != pixels:
            raise AssertionError(f"A picture was damaged during {activity}.")
        counts[f"kills during {activity}"] += 1
    with Project(folder) as project:
        index(project)
        tag(project, [project.picture("0.png").id], confirm=["afterwards"])
        train(project)
        counts["pictures with suggestions afterwards"] = len(list(suggest(project)))
    return counts


def _check(project: Project, known: Decisions, begun: list[Decisions]) -> Decisions:
    """A step that was under way may be there or not, but never in part."""
    stored = _stored(project)
    for step in begun:
        if _after(stored, step) == stored:
            known = _after(known, step)
    if stored != known:
        raise AssertionError(f"Lost or invented: {sorted(stored.items() ^ known.items())[:5]}")
    if project.notices or any(b.decisions is None for b in list_backups(project.directory)):
        raise AssertionError("The database or a backup was damaged.")
    return stored


def _after(known: Decisions, step: Decisions) -> Decisions:
    return {pair: state for pair, state in (known | step).items() if state != State.UNKNOWN}


def _pixels(folder: Path) -> list[bytes]:
    return [np.array(Image.open(folder / f"{n}.png")).tobytes() for n in range(PICTURES)]


def _stored(project: Project) -> Decisions:
    return {
        (picture.path, project.vocabulary.path(keyword)): decision.state
        for picture in project.pictures
        for keyword, decision in project.catalog.decisions_on(picture.id).items()
    }


def _run_and_kill(folder: Path, activity: str, rng: random.Random) -> list[tuple[str, Decisions]]:
    command = [sys.executable, "-m", __spec__.name, str(folder), "--work", activity]
    command += ["--seed", str(rng.getrandbits(32))]
    root = Path(__file__).parent.parent
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=root) as child:
        assert child.stdout
        child.stdout.readline()
        killer = threading.Timer(rng.uniform(0, LONGEST_WAIT), child.kill)
        killer.start()
        *lines, _ = child.stdout.read().split(b"\n")
        if child.wait() == 1 and sys.platform != "win32":
            raise AssertionError(f"The {activity} failed before it was killed.")
        killer.join()
    events = map(json.loads, lines)
    return [(event, {(p, k): state for p, k, state in rows}) for event, rows in events]


def _work(folder: Path, activity: str, seed: int) -> None:
    project, rng = Project(folder), random.Random(seed)
    # The first round loads libraries, and a kill during that would test nothing.
    if activity in ("exports", "indexing", "training"):
        ACTIVITIES[activity](project, rng)
    print("ready", flush=True)
    threading.Thread(target=_keep_editing, args=(project, seed + 1), daemon=True).start()
    while True:
        ACTIVITIES[activity](project, rng)


def _keep_editing(project: Project, seed: int) -> None:
    rng = random.Random(seed)
    while True:
        names, word = [f"{n}.png" for n in rng.sample(range(PICTURES), 3)], rng.choice(WORDS)
        state = rng.choice([State.CONFIRMED, State.REJECTED])
        verdict = {"confirm" if state == State.CONFIRMED else "reject": [word]}
        rows = [(name, word, state) for name in names]
        _tell("begin", rows)
        tag(project, [project.picture(name).id for name in names], **verdict)
        _tell("done", rows)
        time.sleep(0.005)


def _back_up(project: Project, rng: random.Random) -> None:
    back_up(project)


def _import(project: Project, rng: random.Random) -> None:
    """Ten more pictures get an imported keyword. When they all have it, a new one is begun."""
    stored = _stored(project)
    pairs = ((f"{n}.png", f"imported {k}") for k in itertools.count() for n in range(PICTURES))
    fresh = itertools.islice((pair for pair in pairs if pair not in stored), 10)
    rows = [(name, word, State.CONFIRMED) for name, word in fresh]
    table = project.folder / "labels.csv"
    table.write_text("file,keywords\n" + "".join(f"{name},{word}\n" for name, word, _ in rows))
    plan = plan_file(project, table)
    _tell("begin", rows)
    apply_import(project, plan)
    _tell("done", rows)


def _export(project: Project, rng: random.Random) -> None:
    for format in ("embedded", "xmp"):
        if failures := export(project, format, None).failures:
            raise AssertionError(failures)


def _merge(project: Project, rng: random.Random) -> None:
    """Two new keywords on ten pictures, and then one of them."""
    spare, kept = (f"{word} {rng.getrandbits(32)}" for word in ("spare", "kept"))
    names = [f"{number}.png" for number in rng.sample(range(PICTURES), 10)]
    rows = [(name, word, State.CONFIRMED) for name in names for word in (spare, kept)]
    _tell("begin", rows)
    both = tag(project, [project.picture(name).id for name in names], confirm=[spare, kept])
    _tell("done", rows)
    rows = [(name, spare, State.UNKNOWN) for name in names]
    _tell("begin", rows)
    merge(project, both[:1], both[1])
    _tell("done", rows)


def _index(project: Project, rng: random.Random) -> None:
    """Untagged files are drawn anew, since keywords would not follow a name to another picture."""
    for number in rng.sample(range(PICTURES), 5):
        _draw(project.folder / f"new {number}.png", rng)
    index(project)


def _train(project: Project, rng: random.Random) -> None:
    train(project)


def _draw(path: Path, rng: random.Random) -> None:
    pixels = np.frombuffer(rng.randbytes(8 * 8 * 3), np.uint8).reshape(8, 8, 3)
    with replacing(path) as draft:
        Image.fromarray(pixels).resize((48, 48)).save(draft)


def _tell(event: str, rows: list[tuple[str, str, State]]) -> None:
    os.write(sys.stdout.fileno(), json.dumps([event, rows]).encode() + b"\n")


ACTIVITIES: dict[str, Callable[[Project, random.Random], None]] = {
    "edits and backups": _back_up,
    "import": _import,
    "exports": _export,
    "merges": _merge,
    "indexing": _index,
    "training": _train,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("directory", type=Path, help="where to make the scratch project")
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--work", choices=ACTIVITIES, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.work:
        _work(arguments.directory, arguments.work, arguments.seed)
    arguments.directory.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=arguments.directory.resolve()) as folder:
        for name, count in survive(Path(folder), arguments.kills, arguments.seed).items():
            print(f"{count:7,} {name}")
    print("Every acknowledged decision was kept.")


if __name__ == "__main__":
    main()
