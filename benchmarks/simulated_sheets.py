"""A simulated person reviews Corel5k by keyword from an empty project, with the true labels.

    python -m benchmarks.simulated_sheets COREL5K

For each of a random sample of the keywords, sheets are answered until one has fewer than two right.
A key flips a picture, and Enter stores the sheet.
"""

import numpy as np

from benchmarks.projects import indexed, picture_ids
from benchmarks.scoring import corel5k_parser
from benchmarks.simulated_user import typing_cost
from tagfield.cli.console import print_table
from tagfield.editing.keywords import add_keywords
from tagfield.editing.tagging import answer
from tagfield.learning.suggesting import refresh_scores
from tagfield.learning.training import train
from tagfield.project import Project
from tagfield.review.sheets import keyword_candidates

KEYWORDS = 40
SHEET = 20


def review(project: Project, name: str, true: set[int]) -> tuple[int, int]:
    """How many pictures were found, and the keystrokes, with those of typing the name."""
    (keyword,) = add_keywords(project, [name])
    found, keystrokes = 0, len(name) + 1
    while True:
        train(project)
        refresh_scores(project)
        sheet = keyword_candidates(project, keyword, SHEET)
        right = [picture for picture in sheet.pictures if picture in true]
        answer(project, keyword, right, [p for p in sheet.pictures if p not in true])
        flips = sum(
            (p in true) != yes for p, yes in zip(sheet.pictures, sheet.proposed, strict=True)
        )
        found, keystrokes = found + len(right), keystrokes + flips + 1
        if len(right) < 2:
            return found, keystrokes


if __name__ == "__main__":
    corel = corel5k_parser(__doc__).parse_args().corel5k
    chosen = np.random.default_rng(0).choice(len(corel.keywords), KEYWORDS, replace=False)
    with indexed(corel, "siglip2") as empty:
        ids = picture_ids(empty, corel)
        results = [review(empty, corel.keywords[k], set(ids[corel.labels[:, k]])) for k in chosen]
    found, keystrokes = np.array(results).T
    typed = found @ [typing_cost(corel.keywords[k], corel.keywords) for k in chosen]
    figures = [f"{total / found.sum():.2f}" for total in (keystrokes.sum(), typed)]
    print_table(
        ("found", "keys per keyword", "by typing"),
        [[f"{found.sum()} of {corel.labels[:, chosen].sum()}", *figures]],
    )
