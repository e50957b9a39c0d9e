"""`split`."""

from pathlib import Path

import click

from tagfield.cli.console import emit, progress_bar, warn
from tagfield.cli.options import TAKES_A_QUERY, on_project
from tagfield.editing import splitting
from tagfield.errors import TagfieldError
from tagfield.evaluation.leakage import leak_notes, leaks
from tagfield.project import Project
from tagfield.search.finding import search
from tagfield.splits import Split, required_split


@click.command(context_settings=TAKES_A_QUERY)
@on_project
@click.argument("query", default="", help="Only the pictures that this finds.")
@click.option("--to", metavar="train|validation|test|none", help="Put them in this split.")
@click.option("--shares", metavar="80/10/10", help="Deal them out, with keywords in balance.")
@click.option("--seed", type=click.IntRange(0), help="Of the deal; 0 unless given.")
@click.option("--occasions/--no-occasions", default=True, help="Deal an occasion as a whole.")
@click.option("--by-folders", is_flag=True, help="Go by folders named train, val and test.")
def split(
    folder: Path,
    query: str,
    to: str | None,
    shares: str | None,
    seed: int | None,
    occasions: bool,
    by_folders: bool,
    directory: Path | None,
    as_json: bool,
) -> None:
    """Put pictures in train, validation or test. Then, or with no option, say how they lie."""
    is_dealt = shares is not None or seed is not None
    if (ways := (to is not None) + is_dealt + by_folders) > 1 or (query and not ways):
        raise TagfieldError("Give one of --to, --shares and --by-folders.")
    with Project(folder, directory) as project, progress_bar() as progress:
        pictures, notes = search(project, query, rescore=True).tolist(), []
        if to is not None:
            chosen = None if to.lower() == "none" else required_split(to)
            splitting.set_split(project, pictures, chosen)
        elif by_folders:
            notes = splitting.split_by_folders(project, pictures)
        elif is_dealt:
            parts = splitting.parse_shares(shares or "80/10/10")
            notes = splitting.split_at_random(
                project, pictures, parts, seed or 0, by_occasion=occasions, progress=progress
            )
        counts, groups = splitting.split_counts(project), leaks(project, progress)
        splits = project.catalog.splits
        across = [{project.pictures[p].path: splits.get(p, Split.TRAIN) for p in g} for g in groups]
    for note in (*notes, *leak_notes(groups)):
        warn(note)
    if as_json:
        emit({**counts, "near_duplicates": across, "notes": notes})
        return
    print(
        ", ".join(f"{count:,} {name}" for name, count in counts.items()).replace("none", "in none")
    )
    for group in across:
        print("Alike:", ", ".join(f"{name} ({its})" for name, its in group.items()))
