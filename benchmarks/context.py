"""What the edges between pictures add, and what misleading ones cost.

    python -m benchmarks.context archive PHOTO_ARCHIVE [--features siglip2] [--ablation]
    python -m benchmarks.context corel5k COREL5K

Labels are imported from a file, and the rest is scored by `suggest` with default settings.
"""

import argparse
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.circumstances import Circumstances, load_archive
from benchmarks.projects import import_labels, indexed
from benchmarks.scoring import Answers, answers_of
from tagfield.arrays import Bools
from tagfield.cli.console import print_table
from tagfield.learning.training import train
from tagfield_datasets.corel5k import load_corel5k

SEEDS = 5
SHOWN_FROM = 0.3

Protocol = Callable[[Circumstances, np.random.Generator], Bools]
"""Chooses the labelled pictures."""
Change = Callable[[Circumstances, np.random.Generator], Circumstances]


def at_random(count: int, pictures: Circumstances, rng: np.random.Generator) -> Bools:
    allowed = np.flatnonzero(~pictures.collection.is_test)
    return np.isin(np.arange(len(pictures.names)), rng.permutation(allowed)[:count])


def whole_days(pictures: Circumstances, rng: np.random.Generator) -> Bools:
    days = [time[:10] for time in pictures.times]
    distinct = sorted(set(days))
    return np.isin(days, rng.permutation(distinct)[: len(distinct) // 2])


def earlier_half(pictures: Circumstances, rng: np.random.Generator) -> Bools:
    return np.argsort(pictures.times).argsort() < len(pictures.times) // 2


def run(
    pictures: Circumstances,
    features: str,
    protocol: Protocol,
    seed: int,
    change: Change | None = None,
    context: bool = True,
    complete: bool = True,
) -> Answers:
    """A collection with test pictures of its own is scored on those, any other on the rest."""
    rng = np.random.default_rng(seed)
    labelled, original = protocol(pictures, rng), pictures.collection
    with indexed(original, features, context) as project:
        collection = (change(pictures, rng) if change else pictures).imposed_on(project)
        is_test = original.is_test if original.is_test.any() else ~labelled
        collection = replace(collection, is_test=is_test)
        import_labels(project, collection, np.flatnonzero(labelled), complete=complete)
        train(project)
        return answers_of(project, collection)


def figures(runs: Sequence[Answers]) -> list[str]:
    """mAP; and of what is shown at 30% or more, the mean percentage and the share that is right.

    All are over the keywords that occur both among the scored pictures and among the others.
    """

    def each(answers: Answers) -> list[float]:
        shown = answers.probability >= SHOWN_FROM
        shown &= np.isin(np.arange(shown.shape[1]), answers.collection.in_both_splits())
        said, right = answers.probability[shown].mean(), answers.truth[shown].mean()
        return [answers.mean_average_precision(), said, right]

    precision, said, right = np.mean([each(answers) for answers in runs], axis=0)
    return [f"{precision:.3f}", f"{said:.2f} / {right:.2f}"]


def protocol_rows(archive: Circumstances, features: str) -> Iterator[list[str]]:
    later = archive.part(~earlier_half(archive, np.random.default_rng()))
    for title, pictures, count in (("whole", archive, 100), ("later half", later, 50)):
        some, on = partial(at_random, count), partial(run, pictures, features)
        cases = {
            f"{count} labelled": (partial(on, some), SEEDS),
            "whole days": (partial(on, whole_days), SEEDS),
            "later": (partial(on, earlier_half), 1),
            f"{count} as partial": (partial(on, some, complete=False), SEEDS),
            f"{count}, shuffled": (partial(on, some, change=Circumstances.shuffled), SEEDS),
        }
        for name, (case, seeds) in cases.items():
            both = ([case(seed, context=c) for seed in range(seeds)] for c in (False, True))
            yield [title, name, *(figure for runs in both for figure in figures(runs))]


def ablation_rows(archive: Circumstances, features: str) -> Iterator[list[str]]:
    changes: dict[str, Change | None] = {
        "none": lambda c, _: c.unnumbered().undated(),
        "time": lambda c, _: c.unnumbered(),
        "sequence": lambda c, _: c.undated(),
        "folder (one a day)": lambda c, _: c.unnumbered().in_day_folders().undated(),
        "place (made up)": lambda c, rng: c.unnumbered().wandering(rng).undated(),
        "time and sequence, as the files are": None,
    }
    for name, change in changes.items():
        protocols = partial(at_random, 100), whole_days
        runs = ([run(archive, features, p, s, change) for s in range(SEEDS)] for p in protocols)
        yield [name, *(figures(each)[0] for each in runs)]


def corel5k_rows(corel: Circumstances, features: str) -> Iterator[list[str]]:
    by_disc = corel.in_folders([str(int(Path(name).stem) // 1000) for name in corel.names])
    cases: dict[str, tuple[Change | None, bool]] = {
        "context off": (None, False),
        "a folder per CD": (None, True),
        "the same, without numbers": (lambda c, _: c.unnumbered(), True),
        "numbers in one folder": (lambda c, _: c.in_folders([""] * len(c.names)), True),
        "folders and numbers shuffled": (Circumstances.shuffled, True),
    }
    for name, case in cases.items():
        few = [run(by_disc, features, partial(at_random, 200), s, *case) for s in range(SEEDS)]
        many = [run(by_disc, features, partial(at_random, 4500), 0, *case)]
        yield [name, *figures(few), *figures(many)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("collection", choices=("archive", "corel5k"))
    parser.add_argument("folder", type=Path)
    parser.add_argument("--features", default="dinov2")
    parser.add_argument("--ablation", action="store_true")
    given = parser.parse_args()
    if given.collection == "corel5k":
        rows = corel5k_rows(Circumstances.of(load_corel5k(given.folder)), given.features)
        print_table(("layout", "200", "said / right", "4,500", "said / right"), rows)
    elif given.ablation:
        rows = ablation_rows(load_archive(given.folder), given.features)
        print_table(("edges", "100 labelled", "whole days"), rows)
    else:
        rows = protocol_rows(load_archive(given.folder), given.features)
        print_table(("archive", "protocol", "off", "said / right", "on", "said / right"), rows)
