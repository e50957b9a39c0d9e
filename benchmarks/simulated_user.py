"""A simulated person keywords Corel5k from an empty project, answering from the true labels.

    python -m benchmarks.simulated_user COREL5K [--plot FILE]

The keywords are added by name and the test pictures kept out. The person reviews by picture, in the
queue's order or at random. Each keyword that ends up confirmed or rejected is one decision.
"""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from benchmarks.projects import indexed, keyword_ids, picture_ids
from benchmarks.scoring import answers_of, corel5k_parser
from tagfield.cli.console import print_table
from tagfield.editing.tagging import hold_out, tag
from tagfield.learning.suggesting import Chance, refresh_scores, suggest
from tagfield.learning.training import train
from tagfield.project import Project
from tagfield.review.queue import review_queue
from tagfield_datasets.collection import LabelledCollection

TARGET = 0.55
NUMBER_KEYS = 9
ROUNDS = (10,) * 6 + (20,) * 7 + (50,) * 4
"""Pictures between two trainings."""


@dataclass
class Tally:
    pictures: int = 0
    decisions: int = 0
    correct: int = 0
    keystrokes: int = 0
    typed: int = 0
    """The keystrokes of typing the same keywords with completion."""
    mean_average_precision: float = 0.0


def typing_cost(name: str, names: tuple[str, ...]) -> int:
    """Letters until the keyword is the first completion, and Enter."""
    firsts = (
        min(n for n in names if n.startswith(name[:size])) for size in range(1, len(name) + 1)
    )
    return 2 + list(firsts).index(name)


def review(
    project: Project, picture: int, ranked: list[Chance], costs: dict[int, int], tally: Tally
) -> None:
    """`costs` has the picture's true keywords. A number key toggles a row, and Enter moves on."""
    rows = {keyword: suggested for keyword, _, suggested in ranked[:NUMBER_KEYS]}
    wrong = [keyword for keyword, suggested in rows.items() if suggested and keyword not in costs]
    missed = [1 if k in rows else cost for k, cost in costs.items() if not rows.get(k)]
    tag(project, [picture], confirm=costs, reject=wrong, done=True)
    tally.pictures += 1
    tally.decisions += len(costs) + len(wrong)
    tally.correct += len(costs)
    tally.keystrokes += len(wrong) + sum(missed) + 1
    tally.typed += sum(costs.values()) + 1


def simulate(collection: LabelledCollection, queued: bool, seed: int) -> list[Tally]:
    """The running tally at the start and after each round."""
    typing = np.array([typing_cost(name, collection.keywords) for name in collection.keywords])
    with indexed(collection, "siglip2") as project:
        keywords, pictures = keyword_ids(project, collection), picture_ids(project, collection)
        truth = dict(zip(pictures.tolist(), collection.labels, strict=True))
        hold_out(project, pictures[collection.is_test].tolist())
        shuffled = np.random.default_rng(seed).permutation(pictures[~collection.is_test]).tolist()
        curve = [Tally()]
        for count in (*ROUNDS, 0):
            train(project)
            tally = curve[-1]
            tally.mean_average_precision = answers_of(project, collection).mean_average_precision()
            if queued and count:
                refresh_scores(project)
            batch = review_queue(project, count) if queued else shuffled[tally.pictures :][:count]
            curve.append(replace(tally))
            for picture, ranked in list(suggest(project, batch)):
                true = truth[picture]
                costs = dict(zip(keywords[true].tolist(), typing[true].tolist(), strict=True))
                review(project, picture, ranked, costs, curve[-1])
    return curve[:-1]


def decisions_to_target(curve: list[Tally]) -> float:
    """Interpolated on the running best, so that a dip does not count twice."""
    best = np.maximum.accumulate([tally.mean_average_precision for tally in curve])
    return float(np.interp(TARGET, best, [tally.decisions for tally in curve], right=np.nan))


def plot(curves: dict[str, list[Tally]], path: Path) -> None:
    figure = Figure((9, 3.2), layout="constrained")
    learning, effort = figure.subplots(1, 2)
    for name, curve in curves.items():
        style = {"color": "#2f7de1" if name == "queue" else "#999999", "label": name}
        learning.plot(
            [t.decisions for t in curve], [t.mean_average_precision for t in curve], **style
        )
        effort.plot(
            [t.pictures for t in curve[1:]], [t.keystrokes / t.typed for t in curve[1:]], **style
        )
    learning.axhline(TARGET, color="black", linewidth=0.5)
    learning.set(xlabel="decisions", ylabel="mAP on the test pictures")
    effort.set(xlabel="pictures reviewed", ylabel="keystrokes, as a share of typing", ylim=(0, 1))
    learning.legend(frameon=False)
    figure.savefig(path, dpi=110)


if __name__ == "__main__":
    parser = corel5k_parser(__doc__)
    parser.add_argument("--plot", type=Path)
    arguments = parser.parse_args()
    results = {"queue": simulate(arguments.corel5k, True, 0)}
    results |= {f"random {s + 1}": simulate(arguments.corel5k, False, s) for s in range(3)}
    print_table(
        ("order", f"decisions to mAP {TARGET}", "last mAP", "keys per keyword", "by typing"),
        (
            [
                name,
                f"{decisions_to_target(curve):.0f}",
                f"{curve[-1].mean_average_precision:.3f}",
                f"{curve[-1].keystrokes / curve[-1].correct:.2f}",
                f"{curve[-1].typed / curve[-1].correct:.2f}",
            ]
            for name, curve in results.items()
        ),
    )
    if arguments.plot:
        plot(results, arguments.plot)
