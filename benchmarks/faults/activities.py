"""What a child does over and over until it is killed, while it goes on deciding about pictures."""

import itertools
import random
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from benchmarks.faults.archive import COLLEAGUE, EXPORT, NAMES, PICTURES, WORDS, decisions_of, draw
from benchmarks.faults.killing import FORKS, Witness
from benchmarks.faults.old_projects import copy_old_project
from tagfield.editing.backups import back_up
from tagfield.editing.merging import merge
from tagfield.editing.tagging import tag
from tagfield.exchange.exporting import export
from tagfield.exchange.importing import apply_import, plan_file
from tagfield.indexing import index
from tagfield.learning.training import train
from tagfield.project import Project
from tagfield.store.records import State
from tagfield.store.schema import FORMAT_VERSION


@dataclass(frozen=True)
class Worker:
    project: Project
    rng: random.Random
    witness: Witness

    @property
    def directory(self) -> Path:
        return self.project.folder.parent

    def ids(self, names: list[str]) -> list[int]:
        return [self.project.picture(name).id for name in names]


def work(directory: Path, activity: str, seed: int, witness: Witness) -> None:
    project = Project(directory / PICTURES)
    worker, editor = (Worker(project, random.Random(seed + n), witness) for n in range(2))
    if not FORKS:  # The first round loads libraries, and a kill during that would test nothing.
        ACTIVITIES[activity](worker)
    threading.Thread(target=_keep_editing, args=(editor,), daemon=True).start()
    witness.ready()
    while True:
        ACTIVITIES[activity](worker)


def _keep_editing(worker: Worker) -> None:
    while True:
        names, word = worker.rng.sample(NAMES, 3), worker.rng.choice(WORDS)
        state = worker.rng.choice([State.CONFIRMED, State.REJECTED])
        verdict = {"confirm" if state == State.CONFIRMED else "reject": [word]}
        with worker.witness.step({(name, word): state for name in names}):
            tag(worker.project, worker.ids(names), **verdict)
        time.sleep(0.005)


def _back_up(worker: Worker) -> None:
    with worker.witness.working():
        back_up(worker.project)


def _import(worker: Worker) -> None:
    """Ten more pictures get an imported keyword. When they all have it, a new one is begun."""
    stored, table = decisions_of(worker.project), worker.directory / "labels.csv"
    pairs = ((name, f"imported {number}") for number in itertools.count() for name in NAMES)
    fresh = list(itertools.islice((pair for pair in pairs if pair not in stored), 10))
    table.write_text("file,keywords\n" + "".join(f"{name},{word}\n" for name, word in fresh))
    with worker.witness.working(), worker.witness.step(dict.fromkeys(fresh, State.CONFIRMED)):
        apply_import(worker.project, plan_file(worker.project, table))


def _export(format: str, worker: Worker) -> None:
    path = worker.directory / EXPORT if format == "tagfield" else None
    pictures = None if path else worker.ids(worker.rng.sample(NAMES, 6))
    with worker.witness.working():
        report = export(worker.project, format, path, pictures=pictures)
    if report.failures:
        raise AssertionError(report.notes)


def _merge_keywords(worker: Worker) -> None:
    """A new keyword on ten pictures, which then gives way to an older one."""
    spare, names = f"spare {worker.rng.getrandbits(32)}", worker.rng.sample(NAMES, 10)
    before = {(name, "kept"): State.UNKNOWN for name in names}
    before |= {(name, spare): State.CONFIRMED for name in names}
    with worker.project.edit("Add a keyword") as edit:
        kept = edit.keyword("kept")
    with worker.witness.step(before):
        tag(worker.project, worker.ids(names), confirm=[spare], clear=[kept])
    merged = {pair: State.UNKNOWN if state else State.CONFIRMED for pair, state in before.items()}
    with worker.witness.working(), worker.witness.step(merged):
        merge(worker.project, [worker.project.vocabulary.require(spare)], kept)


def _merge_colleague(worker: Worker) -> None:
    """They have given a keyword to some pictures and taken it from the others."""
    names, file = worker.rng.sample(NAMES, len(NAMES)), worker.directory / "theirs.json"
    theirs = Project(worker.project.folder, worker.directory / COLLEAGUE)
    theirs.journal.author = f"colleague {worker.rng.getrandbits(32)}"
    keyword = tag(theirs, worker.ids(names[:10]), confirm=["theirs"])
    tag(theirs, worker.ids(names[10:]), clear=keyword)
    export(theirs, "tagfield", file)
    theirs.close(back_up=False)
    step = {(name, "theirs"): State(at < 10) for at, name in enumerate(names)}
    with worker.witness.working(), worker.witness.step(step):
        apply_import(worker.project, plan_file(worker.project, file))


def _migrate(worker: Worker) -> None:
    place = copy_old_project(worker.directory, worker.rng.randrange(1, FORMAT_VERSION))
    with worker.witness.working():
        project = Project(worker.directory, place)
    project.close(back_up=False)


def _index(worker: Worker) -> None:
    """Untagged files are drawn anew, since keywords would not follow a name to another picture."""
    draw(worker.project.folder / f"new {worker.rng.randrange(5)}.png", worker.rng)
    with worker.witness.working():
        index(worker.project)


def _train(worker: Worker) -> None:
    with worker.witness.working():
        train(worker.project)


ACTIVITIES: dict[str, Callable[[Worker], None]] = {
    "backups": _back_up,
    "imports": _import,
    "writing into pictures": partial(_export, "embedded"),
    "writing sidecars": partial(_export, "xmp"),
    "lossless exports": partial(_export, "tagfield"),
    "merging keywords": _merge_keywords,
    "merging a colleague's work": _merge_colleague,
    "the migration": _migrate,
    "indexing": _index,
    "training": _train,
}
