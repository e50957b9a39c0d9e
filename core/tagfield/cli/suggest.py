"""`suggest` and `explain`."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from functools import cache
from pathlib import Path

import click

from tagfield.cli.console import emit, json_line, print_table, progress_bar, warn
from tagfield.cli.options import image_argument, on_project
from tagfield.errors import TagfieldError
from tagfield.learning import explaining, suggesting
from tagfield.learning.explaining import PART_TITLES, Explanation
from tagfield.learning.inference import predictor
from tagfield.learning.neighbours import neighbours_in_words
from tagfield.learning.training import stale_keywords
from tagfield.progress import Progress, silent
from tagfield.project import Project
from tagfield.search.finding import search

LISTED = 5
"""Without --top, what is suggested is filled up to this many with the runners-up."""
_EDGES_SHOWN = 8

top_option = click.option("--top", type=click.IntRange(1), metavar="K", help="The K likeliest.")
every_option = click.option("--every", is_flag=True, help="Every undecided keyword.")


@click.command()
@on_project
@top_option
@every_option
@click.option("--search", "query", help="Only these pictures.")
def suggest(
    folder: Path,
    top: int | None,
    every: bool,
    query: str | None,
    directory: Path | None,
    as_json: bool,
) -> None:
    """Suggest keywords for each picture that has undecided ones."""
    if top and every:
        raise TagfieldError("Give --top or --every, not both.")
    with Project(folder, directory) as project:
        prepare_model(project)
        pictures = None if query is None else search(project, query, rescore=True).tolist()
        # On a terminal the lines are the progress, and a bar would be drawn among them.
        is_redirected = sys.stderr.isatty() and not sys.stdout.isatty()
        with progress_bar() if is_redirected else nullcontext(silent) as progress:
            for line in suggestion_lines(
                project, pictures, top=top, every=every, as_json=as_json, progress=progress
            ):
                print(line)


def prepare_model(project: Project) -> None:
    """Train if there is no model yet, and say so if the one there is has fallen behind."""
    with progress_bar() as progress:
        scored = len(predictor(project, progress).keywords)
    if unused := len(project.vocabulary) - scored:
        warn(f"{unused:,} keywords are not in use, and are suggested once they have a decision.")
    if stale := stale_keywords(project):
        warn(f"Stale: {len(stale)} of the keywords have new examples. Run `train` to learn them.")


def suggestion_lines(
    project: Project,
    pictures: Sequence[int] | None = None,
    *,
    top: int | None = None,
    every: bool = False,
    as_json: bool,
    progress: Progress = silent,
) -> Iterator[str]:
    """One for each picture that has an undecided keyword."""
    path = cache(project.vocabulary.path)
    most = None if every else top or LISTED
    for picture, ranked in suggesting.suggest(
        project, pictures, most, progress, all_suggested=not top
    ):
        yield suggestion_line(project.pictures[picture].path, ranked, path, top, every, as_json)


def suggestion_line(
    image: str,
    ranked: list[suggesting.Chance],
    path: Callable[[int], str],
    top: int | None,
    every: bool,
    as_json: bool,
) -> str:
    if not (top or every):
        ranked = [each for at, each in enumerate(ranked) if each.suggested or at < LISTED]
    if as_json:
        keywords = [
            {"keyword": path(k), "probability": p if every else round(p, 4), "suggested": on}
            for k, p, on in ranked
        ]
        return json_line({"image": image, "keywords": keywords})
    shown = (f"{path(k)} {p:.0%}" if on else f"({path(k)} {p:.0%})" for k, p, on in ranked)
    return f"{image}: {', '.join(shown)}"


@click.command()
@on_project
@image_argument
@click.argument("keyword")
def explain(folder: Path, image: str, keyword: str, directory: Path | None, as_json: bool) -> None:
    """Show the parts of a keyword's score on a picture."""
    with Project(folder, directory) as project:
        picture, site = project.picture(image), project.vocabulary.require(keyword)
        prepare_model(project)
        explanation = explaining.explain(project, picture.id, site)
        if as_json:
            emit(explaining.as_record(project, explanation))
        else:
            _print_explanation(project, explanation)


def _print_explanation(project: Project, why: Explanation) -> None:
    name = project.vocabulary.label
    rows = [("site", f"{PART_TITLES[part]} ({part})", value) for part, value in why.site.items()]
    for edge in why.edges[:_EDGES_SHOWN]:
        state = f"{name(edge.neighbour)} is {'on' if edge.on else 'off'}"
        rows.append(("edge", f"{state} ({', '.join(edge.parts)})", edge.value))
    if rest := why.edges[_EDGES_SHOWN:]:
        rows.append(("edge", f"{len(rest)} smaller ones", sum(edge.value for edge in rest)))
    for side in neighbours_in_words(project, why.picture, why.neighbours):
        rows.append(("edge", side.words, side.value))
    rows.append(("score", f"probability {why.probability:.1%}", why.score))
    cells = [(kind, text, f"{value:+.2f}") for kind, text, value in rows]
    print_table(("term", "", "value"), cells, f"Why “{name(why.keyword)}”?")
    print(f"Site energy {why.energy['site']:+.2f}, edge energy {why.energy['edge']:+.2f}.")
    for title, examples in (("Most for", why.supporting), ("Most against", why.opposing)):
        if examples:
            marks = dict.fromkeys(why.stand_ins, " (a stand-in, not rejected)")
            names = (project.pictures[p].path + marks.get(p, "") for p, _ in examples[:3])
            print(f"{title}: {', '.join(names)}")
    if why.reliance:
        print(
            "Relies on:", ", ".join(f"{kind} {share:.0%}" for kind, share in why.reliance.items())
        )
