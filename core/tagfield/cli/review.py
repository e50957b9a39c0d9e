"""`queue`, `suspects`, `checked`, `accept` and `hold-out`: spending attention well."""

import sys
from pathlib import Path
from typing import get_args

import click

from tagfield.cli.console import emit, print_result, print_table, progress_bar, warn
from tagfield.cli.options import TAKES_A_QUERY, NumberRange, image_argument, on_project
from tagfield.cli.suggest import prepare_model
from tagfield.editing import tagging
from tagfield.learning.suggesting import refresh_scores
from tagfield.project import Project
from tagfield.review import accepting
from tagfield.review.queue import review_queue
from tagfield.review.sheets import keyword_candidates
from tagfield.review.suspects import SuspectKind, find_suspects, mark_checked
from tagfield.search.finding import search
from tagfield.wording import counted

_SUSPECTS_AT_ONCE = 1000
"""Their reasons take a second or two. More are printed in several tables, as they come."""

_keyword_option = click.option("--keyword", metavar="K", help="For this keyword alone.")


@click.command()
@on_project
@_keyword_option
@click.option("--limit", type=click.IntRange(1, 2000), default=20, metavar="N")
def queue(
    folder: Path, keyword: str | None, limit: int, directory: Path | None, as_json: bool
) -> None:
    """List the pictures that would teach the model most."""
    with Project(folder, directory) as project:
        site = None if keyword is None else project.vocabulary.require(keyword)
        _rescore(project)
        if site is None:
            pictures = review_queue(project, limit)
        else:
            pictures = keyword_candidates(project, site, limit, doubtful=True).pictures
        for picture in pictures:
            path = project.pictures[picture].path
            print_result({"image": path}, path, as_json)


@click.command()
@on_project
@click.option("--limit", type=click.IntRange(0), metavar="N")
@click.option("--kind", type=click.Choice(get_args(SuspectKind)), help="Only this kind.")
def suspects(
    folder: Path, limit: int | None, kind: SuspectKind | None, directory: Path | None, as_json: bool
) -> None:
    """List keywords that are probably wrong or missing, worst first."""
    with Project(folder, directory) as project:
        with progress_bar() as progress:
            found = find_suspects(project, limit, kind, progress)
        if not (found or as_json):
            warn("Nothing looks suspect.")
        for start in range(0, len(found), _SUSPECTS_AT_ONCE):
            rows = [
                {
                    "image": project.pictures[each.picture].path,
                    "keyword": project.vocabulary.path(each.keyword),
                    "kind": each.kind,
                    "score": each.score,
                    "reason": each.reason,
                }
                for each in found[start : start + _SUSPECTS_AT_ONCE]
            ]
            if as_json:
                for row in rows:
                    emit(row)
            else:
                shown = [row | {"score": f"{row['score']:.0%}"} for row in rows]
                print_table(list(rows[0]), [list(row.values()) for row in shown])


@click.command()
@on_project
@image_argument
@click.argument("keyword")
def checked(folder: Path, image: str, keyword: str, directory: Path | None, as_json: bool) -> None:
    """Remember that a suspect was checked and is right as it stands."""
    with Project(folder, directory) as project:
        picture, site = project.picture(image), project.vocabulary.require(keyword)
        mark_checked(project, [(picture.id, site)])
        name = project.vocabulary.path(site)
    text = f"“{name}” on {picture.path} is remembered as checked."
    print_result({"image": picture.path, "keyword": name}, text, as_json)


@click.command()
@on_project
@click.option("--above", type=NumberRange(1, 100), default=90, metavar="PERCENT")
@_keyword_option
@click.option("--yes", is_flag=True, help="Accept without checking a sample.")
def accept(
    folder: Path,
    above: float,
    keyword: str | None,
    yes: bool,
    directory: Path | None,
    as_json: bool,
) -> None:
    """Accept all suggestions above a probability. The model does not train on them.

    On a terminal it asks about a random sample first. Elsewhere it only prints the plan and the
    sample, unless --yes is given. Very many take several steps, the surest first.
    """
    with Project(folder, directory) as project:
        keywords = None if keyword is None else [project.vocabulary.require(keyword)]
        _rescore(project)
        plan = accepting.plan_acceptance(project, above / 100, keywords)
        sample = [(project.pictures[p].path, project.vocabulary.path(k)) for p, k in plan.sample]
        summary = (
            f"{counted(len(plan.pairs), 'suggestion')}; expect {plan.expected_precision:.0%} right."
        )
        if plan.left_over:
            warn(f"These are the surest; {plan.left_over:,} more take further steps.")
        answers: list[bool] = []
        if sample and not yes and not as_json and sys.stdin.isatty():
            warn(summary)
            answers, yes = _ask_about(sample)
        judged = dict(zip(plan.sample, answers, strict=False))
        with progress_bar() as progress:
            accepted = last = accepting.accept(project, plan, judged, (), progress) if yes else 0
            # A sample that was checked speaks only for the step that it was drawn from.
            while plan.left_over and last and not answers:
                rest = accepting.plan_acceptance(project, above / 100, keywords)
                accepted += (last := accepting.accept(project, rest, progress=progress))
    if as_json:
        emit(
            {
                "suggestions": len(plan.pairs) + plan.left_over,
                "expected_precision": plan.expected_precision,
                "sample": [{"image": image, "keyword": name} for image, name in sample],
                "accepted": accepted,
            }
        )
    elif yes or answers or not sample:
        print(f"Accepted {counted(accepted, 'suggestion')}.")
    else:
        print_table(("image", "keyword"), sample)
        print(f"{summary} Check this sample, then run again with --yes.")


@click.command(context_settings=TAKES_A_QUERY)
@on_project
@click.argument("query", help="For example folder:test.")
@click.option("--release", is_flag=True, help="Train on them again.")
def hold_out(
    folder: Path, query: str, release: bool, directory: Path | None, as_json: bool
) -> None:
    """Keep the pictures that a search finds out of training."""
    with Project(folder, directory) as project:
        tagging.hold_out(project, search(project, query, rescore=True).tolist(), not release)
        count = len(project.catalog.held_out)
    print_result(
        {"held_out": count}, f"Kept out of training: {counted(count, 'picture')}.", as_json
    )


def _ask_about(sample: list[tuple[str, str]]) -> tuple[list[bool], bool]:
    """Whether each (picture, keyword) is right, and whether to accept the rest."""
    answers = [click.confirm(f"Is {image} “{name}”?", err=True) for image, name in sample]
    low, high = accepting.precision_range(sum(answers), len(answers))
    return answers, click.confirm(f"Between {low:.0%} and {high:.0%} are right. Accept?", err=True)


def _rescore(project: Project) -> None:
    prepare_model(project)
    with progress_bar() as progress:
        refresh_scores(project, progress)
