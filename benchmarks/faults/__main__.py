"""Kill Tagfield at random moments, and check that no acknowledged decision or picture is harmed.

python -m benchmarks.faults DIR [--kills 1000] [--only ACTIVITY ...]
"""

import argparse
import itertools
import random
import shutil
import statistics
import tempfile
from collections import Counter, defaultdict, deque
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from benchmarks.faults import archive
from benchmarks.faults.activities import ACTIVITIES, Worker, work
from benchmarks.faults.killing import Witness, run_and_kill
from benchmarks.faults.old_projects import check_old_projects, make_old_projects
from tagfield.indexing import index
from tagfield.project import Project

KILLS_TO_AN_ARCHIVE = 100
"""Then a new copy is taken, since a history without end would slow every opening."""
_ROUNDS = 2.5
"""A kill falls within so many times the usual length of its activity."""


class KillTest:
    def __init__(self, scratch: Path, activities: Sequence[str], seed: int) -> None:
        self._original, self._directory = scratch / "original", scratch / "killed"
        self._activities, self._rng = activities, random.Random(seed)
        self._durations = defaultdict[str, deque[float]](lambda: deque([0.05], maxlen=9))
        self.counts = defaultdict[str, Counter[str]](Counter)
        """By column, then activity."""
        archive.make_archive(self._original, self._rng)
        make_old_projects(self._original)
        with self._fresh_copy() as project:  # So that every fork finds its code loaded.
            for activity in activities:
                ACTIVITIES[activity](Worker(project, self._rng, Witness()))

    def run(self, kills: int) -> None:
        """Raises if anything was lost."""
        turns = itertools.islice(itertools.cycle(self._activities), kills)
        while batch := list(itertools.islice(turns, KILLS_TO_AN_ARCHIVE)):
            with self._fresh_copy() as project:
                known = archive.decisions_of(project)
            for activity in batch:
                try:
                    known = self._kill(activity, known)
                except Exception as error:
                    error.add_note(f"At kill {self.counts['kills'].total():,}, during {activity}.")
                    raise
            with Project(self._directory / archive.PICTURES) as project:
                archive.check_work_goes_on(project)

    def _fresh_copy(self) -> Project:
        shutil.rmtree(self._directory, ignore_errors=True)
        project = Project(shutil.copytree(self._original, self._directory) / archive.PICTURES)
        index(project)
        return project

    def _kill(self, activity: str, known: archive.Decisions) -> archive.Decisions:
        self.counts["kills"][activity] += 1
        drafts, durations = self._drafts(), self._durations[activity]
        child = partial(work, self._directory, activity, self._rng.getrandbits(32))
        account = run_and_kill(child, _ROUNDS * statistics.median(durations), self._rng)
        durations.extend(account.durations)
        has_draft = bool(self._drafts() - drafts)
        for step in account.acknowledged:
            known = archive.after(known, step)
        archive.check_files(self._directory, self._original)
        project = Project(self._directory / archive.PICTURES)
        known = archive.check_project(project, known, account.begun)
        if activity == "indexing":  # Or every later kill would fall into checking the same files.
            archive.require(not index(project).problems, "A picture has become unreadable.")
        project.close(back_up=False)
        is_halfway = check_old_projects(self._directory)
        self.counts["in its work"][activity] += account.was_working
        self.counts["file half made"][activity] += has_draft or is_halfway
        self.counts["step under way"][activity] += bool(account.begun)
        self.counts["steps kept"][activity] += len(account.acknowledged)
        return known

    def _drafts(self) -> set[Path]:
        return set(self._directory.rglob(".*.part*"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("directory", type=Path, help="where to make the scratch projects")
    parser.add_argument("--kills", type=int, default=1000)
    parser.add_argument("--only", nargs="+", choices=ACTIVITIES, default=list(ACTIVITIES))
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    arguments.directory.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=arguments.directory.resolve()) as scratch:
        test = KillTest(Path(scratch), arguments.only, arguments.seed)
        test.run(arguments.kills)
    print(" " * 28, *(f"{column:>15}" for column in test.counts))
    for activity in arguments.only:
        print(f"{activity:28}", *(f"{each[activity]:15,}" for each in test.counts.values()))
    print(f"{'all':28}", *(f"{each.total():15,}" for each in test.counts.values()))
    print("No acknowledged decision was lost, and no picture or sidecar damaged.")


if __name__ == "__main__":
    main()
