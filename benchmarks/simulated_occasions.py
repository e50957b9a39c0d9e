"""The keys and clicks that it takes to keyword the photo archive, from an empty project.

    python -m benchmarks.simulated_occasions PHOTO_ARCHIVE [--features KIND]

In every way the person gives the commonest keywords, which make 95% of all, to exactly the right
pictures, in the order of time. They never slip, and always see the shortest way. Looking is free.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from benchmarks.projects import indexed, picture_ids
from tagfield.arrays import Bools, Ints
from tagfield.cli.console import print_table
from tagfield.editing.keywords import add_keywords
from tagfield.editing.tagging import decide_each
from tagfield.learning.suggesting import refresh_scores
from tagfield.learning.training import train
from tagfield.project import Project
from tagfield.review.occasions import Proposal, occasion_parts, propose_for_occasion
from tagfield.store.records import State
from tagfield.times import DAY
from tagfield_datasets.listed import load_listed

SHARE = 0.95

Truth = dict[str, Bools]
"""By keyword, whether each picture id has it."""


class Typist:
    """Types a keyword in full the first time, and later only until it is the first completion."""

    def __init__(self, completes: bool = True) -> None:
        self._completes = completes
        self.known: set[str] = set()

    def cost(self, name: str) -> int:
        """With Enter, and with the key that opens the field for a name that starts with a digit."""
        letters = len(name)
        if self._completes and name in self.known:
            letters = next(n for n in range(1, letters + 1) if self._completion(name[:n]) == name)
        return letters + 1 + name[0].isdigit()

    def type(self, name: str) -> int:
        keys = self.cost(name)
        self.known.add(name)
        return keys

    def _completion(self, typed: str) -> str:
        return min(
            (name for name in self.known if name.startswith(typed)), key=lambda n: (len(n), n)
        )


def by_picture(truth: Truth, pictures: Ints, typist: Typist) -> int:
    """An arrow key leads to each picture."""
    names = (name for picture in pictures for name, has in truth.items() if has[picture])
    return len(pictures) + sum(map(typist.type, names))


def by_day(truth: Truth, days: Iterable[Ints], typist: Typist) -> int:
    """Keywords that are on the same pictures of a day are typed over one selection."""
    total = 0
    for pictures in days:
        alike = defaultdict(list)
        for name, has in truth.items():
            if has[pictures].any():
                alike[tuple(has[pictures])].append(name)
        for chosen, names in alike.items():
            runs = np.diff(np.flatnonzero(np.diff([0, *chosen, 0])))[::2]
            total += int(np.minimum(runs, 2).sum()) + sum(map(typist.type, names))
    return total


def by_occasion(project: Project, truth: Truth) -> Counter[str]:
    """With "Mark done" on. The model learns between one occasion and the next."""
    spent, typist, recent = Counter({"other keys": 2}), Typist(), list[int]()
    order, bounds = occasion_parts(project)
    for pictures in np.split(order, bounds[1:-1]):
        sheet = propose_for_occasion(project, pictures.tolist(), recent)
        offered = {project.vocabulary[each.keyword].name: each for each in sheet.proposals}
        for row, (name, proposal) in enumerate(offered.items()):
            # The first is highlighted from the start, and a typed one once it is typed.
            is_at_hand = np.array([row == 0 or proposal in each for each in sheet.doubts])
            spent += _mend(proposal, truth[name][pictures], is_at_hand)
        for name in (n for n, has in truth.items() if n not in offered and has[pictures].any()):
            spent["typing again" if name in typist.known else "typing new"] += typist.type(name)
            (keyword,) = add_keywords(project, [name])
            spent += _mend(
                sheet.add(project, keyword), truth[name][pictures], np.ones(len(pictures), bool)
            )
        spent["Enter"] += 1
        decide_each(project, "Review", sheet.verdict(project), sheet.pictures)
        recent = [each.keyword for each in sheet.proposals if each.on.any()]
        train(project)
        refresh_scores(project)
    return spent


def _mend(proposal: Proposal, wanted: Bools, is_at_hand: Bools) -> Counter[str]:
    """Make one keyword right. `is_at_hand` is where one click flips it without highlighting it.

    Its number, or a click on its tick, turns it on or off for all and highlights it too.
    """

    def clicks(flips: int, on: Bools) -> int:
        return int((on != wanted).sum() + (not flips and ((on != wanted) & ~is_at_hand).any()))

    all_or_none = np.full(len(wanted), not proposal.on.all())
    starts = enumerate((proposal.on, all_or_none, ~all_or_none))
    flips, on = min(starts, key=lambda start: start[0] + clicks(*start))
    spent = Counter({"other keys": flips, "clicks": clicks(flips, on)})
    for _ in range(flips):
        proposal.flip_all()
    for at in np.flatnonzero(proposal.on != wanted).tolist():
        proposal.answer(at, State.CONFIRMED if wanted[at] else State.REJECTED)
    return spent


def main(folder: Path, features: str, context: bool) -> None:
    archive = load_listed(folder)
    counts = archive.labels.sum(axis=0)
    commonest = np.argsort(-counts, kind="stable")
    kept = commonest[: np.searchsorted(np.cumsum(counts[commonest]), SHARE * counts.sum()) + 1]
    with indexed(archive, features, context) as project:
        ids, occasions = picture_ids(project, archive), project.occasions()
        everyone = np.arange(project.pictures.id_limit)
        truth = {archive.keywords[k]: np.isin(everyone, ids[archive.labels[:, k]]) for k in kept}
        order = occasions.order
        days = np.split(order, np.flatnonzero(np.diff(occasions.clock[order] // DAY)) + 1)
        spent = by_occasion(project, truth)
        for name, has in truth.items():
            decisions = project.catalog.decisions_about(project.vocabulary.require(name))
            confirmed = [p for p, each in decisions.items() if each.state == State.CONFIRMED]
            assert sorted(confirmed) == np.flatnonzero(has).tolist(), name
    print(f"{counts[kept].sum():,} of {counts.sum():,}, by {len(kept)} keywords. {dict(spent)}")
    ways = {
        "Review by occasion": spent.total(),
        "Typing picture by picture, in full": by_picture(truth, order, Typist(completes=False)),
        "Typing picture by picture, with completion": by_picture(truth, order, Typist()),
        "Typing over a selected day, in full": by_day(truth, days, Typist(completes=False)),
        "Typing over a selected day, with completion": by_day(truth, days, Typist()),
    }
    rows = [[way, f"{keys:,}", f"{spent.total() / keys:.2f}"] for way, keys in ways.items()]
    print_table(("way", "keys and clicks", "review's share"), rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path)
    parser.add_argument("--features", default="dinov2")
    parser.add_argument("--no-context", action="store_true")
    arguments = parser.parse_args()
    main(arguments.archive, arguments.features, not arguments.no_context)
