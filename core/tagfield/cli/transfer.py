"""`import` and `export`."""

import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import click

from tagfield.cli.console import emit, progress_bar, warn
from tagfield.cli.options import PATH, on_project
from tagfield.errors import TagfieldError
from tagfield.exchange import exporting, importing
from tagfield.exchange.boxes import with_boxes
from tagfield.exchange.plan import ImportPlan
from tagfield.exchange.terms import Unknown
from tagfield.project import Project
from tagfield.search.finding import search
from tagfield.splits import Split

TABLES = ("csv", "tsv", "xlsx")
"""The formats that a file's suffix names, besides `jsonl` and `parquet`."""
WARNINGS_SHOWN = 20
_SIGNS = {1: "+", -1: "-", 0: "remove"}


@click.command()
@on_project
@click.argument(
    "file",
    type=PATH,
    required=False,
    metavar="[PATH]",
    help="A keyword file, a folder of them, or YOLO's YAML.",
)
@click.option(
    "--format", metavar="F", help=f"What PATH is: {', '.join(sorted(importing.IMPORTS))}."
)
@click.option(
    "--min-score",
    type=float,
    metavar="P",
    help="Accept in bulk the guesses that score at least this.",
)
@click.option("--splits/--no-splits", default=True, help="Take its train, validation and test.")
@click.option(
    "--sidecars", is_flag=True, help="Read XMP, IPTC and .txt in and beside the pictures."
)
@click.option("--folder-names", is_flag=True, help="Take each picture's folder as its keyword.")
@click.option(
    "--complete/--partial", default=None, help="Whether the pictures have all their keywords."
)
@click.option("--boxes", is_flag=True, help="Take the file's boxes as where its keywords are.")
@click.option("--column", help="The heading of a table's keywords.")
@click.option("--separator", help="What parts keywords in a cell.")
@click.option("--language", metavar="TAG", help="Of a SKOS thesaurus's names: en.")
@click.option(
    "--map", "mapped", multiple=True, metavar="TERM=KEYWORD", help="Take a term for a keyword."
)
@click.option("--dry-run", is_flag=True, help="Only show what would change.")
def import_keywords(
    folder: Path,
    file: Path | None,
    format: str | None,
    min_score: float | None,
    splits: bool,
    sidecars: bool,
    folder_names: bool,
    complete: bool | None,
    boxes: bool,
    column: str | None,
    separator: str | None,
    language: str | None,
    mapped: Sequence[str],
    dry_run: bool,
    directory: Path | None,
    as_json: bool,
) -> None:
    """Bring in keywords from a file, whose format is recognised, or from the pictures."""
    if (file is not None) + sidecars + folder_names != 1:
        raise TagfieldError("Give one of PATH, --sidecars and --folder-names.")
    with Project(folder, directory) as project:
        with progress_bar() as progress:
            if file is not None:
                plan = importing.plan_file(
                    project,
                    file,
                    column=column,
                    separator=separator,
                    language=language,
                    format=format,
                    min_score=min_score,
                    progress=progress,
                )
            elif sidecars:
                plan = importing.plan_sidecars(project, progress)
            else:
                plan = importing.plan_folder_names(project, progress)
            if mapped:
                plan = importing.map_terms(project, plan, dict(map(_term_and_keyword, mapped)))
            if complete is not None:
                plan = replace(plan, complete=complete)
            if not splits:
                plan = replace(plan, splits={})
            if boxes:
                plan = with_boxes(project, plan)
            if not dry_run:
                importing.apply_import(project, plan, progress)
        warn_about(project, plan, limit=None if dry_run else WARNINGS_SHOWN)
        if as_json:
            _emit_plan(project, plan, dry_run)
        else:
            _print_plan(project, plan, dry_run)


@click.command()
@on_project
@click.option("--format", metavar="F", help=f"One of {', '.join(exporting.FORMATS)}.")
@click.option(
    "--output", "-o", type=PATH, help="The file; for sidecars, a folder other than FOLDER."
)
@click.option("--search", "query", help="Only what this finds.")
@click.option("--image", multiple=True, help="Only this picture.")
@click.option("--bulk/--no-bulk", default=True, help="Take along what was accepted in bulk.")
@click.option("--suggestions", is_flag=True, help="Add suggestions.")
@click.option("--since", metavar="FILE", help="For changes: the import to start from.")
@click.option(
    "--update-date", is_flag=True, help="Let embedding change a file's date, for backups."
)
@click.option("--or-sidecar", is_flag=True, help="Write a sidecar where embedding would do harm.")
@click.option("--aliases", is_flag=True, help="Give sidecars and pictures the aliases too.")
@click.option("--group", metavar="KEYWORD", help="For class folders: a “one of” group.")
def export(
    folder: Path,
    format: str | None,
    output: Path | None,
    query: str | None,
    image: Sequence[str],
    bulk: bool,
    suggestions: bool,
    since: str | None,
    update_date: bool,
    or_sidecar: bool,
    aliases: bool,
    group: str | None,
    directory: Path | None,
    as_json: bool,
) -> None:
    """Write the confirmed keywords to a file, to sidecars, or into the pictures."""
    with Project(folder, directory) as project, progress_bar() as progress:
        pictures = [project.picture(name).id for name in image] if image else None
        if query is not None:
            pictures = [*(pictures or ()), *search(project, query, rescore=True).tolist()]
        report = exporting.export(
            project,
            format.lower() if format else _format_of(output),
            output,
            pictures=pictures,
            bulk=bulk,
            suggestions=suggestions,
            since=since,
            update_date=update_date,
            or_sidecar=or_sidecar,
            aliases=aliases,
            group=group,
            progress=progress,
        )
    for note in report.notes:
        warn(note)
    if report.refused:
        warn("Add --or-sidecar to put their keywords into an XMP sidecar instead.")
    if as_json:
        emit({"pictures": report.pictures, "failures": report.failures, "notes": report.notes})
    else:
        print(report.summary())
    if report.failures:
        sys.exit(1)


def warn_about(project: Project, plan: ImportPlan, limit: int | None = WARNINGS_SHOWN) -> None:
    """Tell what an import leaves out."""
    _warn_each(plan.notes, limit)
    entries = plan.listing.entries
    if any(each.suggestions for each in entries) and not any(each.accepted for each in entries):
        warn("`import --min-score P` accepts in bulk the guesses that score at least P.")
    if apart := sum(split != Split.TRAIN for split in plan.splits.values()):
        warn(f"Its validation and test pictures ({apart:,}) teach nothing. See --no-splits.")
    _warn_each(map(_unknown, plan.unknown), limit)
    if plan.unknown:
        warn("The vocabulary is locked. To take a term for a keyword, add --map TERM=KEYWORD.")
    _warn_each((f"Not matched: “{name}”: {why}." for name, why in plan.unmatched), limit)
    _warn_each(
        (
            f"Conflict: {project.pictures[picture].path}, “{keyword}”: {why}."
            for picture, keyword, why, *_ in plan.conflicts
        ),
        limit,
    )
    if plan.conflicts:
        warn("After the import, `tagfield-cli disagreements` lists and settles the conflicts.")


def _unknown(each: Unknown) -> str:
    nearest = ", ".join(f"“{path}”" for path in each.nearest)
    return f"Unknown term “{each.term}”. " + (
        f"Nearest: {nearest}." if nearest else "None is near."
    )


def _term_and_keyword(text: str) -> tuple[str, str]:
    term, sign, keyword = text.partition("=")
    if not sign:
        raise TagfieldError(f"Write --map TERM=KEYWORD, not “{text}”.")
    return term, keyword


def _warn_each(messages: Iterable[str], limit: int | None) -> None:
    messages = list(messages)
    for message in messages[:limit]:
        warn(message)
    if limit is not None and len(messages) > limit:
        warn(f"… and {len(messages) - limit:,} more. `import --dry-run` lists them all.")


def _format_of(output: Path | None) -> str:
    ending = output.suffix.lower().removeprefix(".") if output else ""
    if ending in ("ttl", "rdf"):
        return "skos"
    if ending not in (*TABLES, "jsonl", "parquet"):
        raise TagfieldError(f"Give --format: one of {', '.join(exporting.FORMATS)}.")
    return ending


def _print_plan(project: Project, plan: ImportPlan, dry_run: bool) -> None:
    if dry_run:
        for picture, keyword, state in plan.additions:
            print(f"{project.pictures[picture].path}: {_SIGNS[state]} {keyword}")
    print(f"{'Would import' if dry_run else 'Imported'} {plan.source}: {plan.summary()}")
    if plan.complete and plan.pictures:
        print("The pictures count as done for these keywords; --partial leaves them open.")
        if plan.left_open:
            print(f"{len(plan.left_open):,} stay open, since a keyword of theirs is left unknown.")


def _emit_plan(project: Project, plan: ImportPlan, dry_run: bool) -> None:
    row = {
        "format": plan.format,
        "dry_run": dry_run,
        "complete": plan.complete,
        "pictures": plan.pictures,
        "added": sum(bool(each.state) for each in plan.additions),
        "removed": sum(not each.state for each in plan.additions),
        "unchanged": plan.unchanged,
        "splits": Counter(plan.splits.values()),
        "new_keywords": plan.new_keywords,
        "conflicts": [
            {
                "image": project.pictures[picture].path,
                "keyword": keyword,
                "reason": reason,
                "kind": kind,
            }
            for picture, keyword, reason, kind, *_ in plan.conflicts
        ],
        "unmatched": [each._asdict() for each in plan.unmatched],
        "unknown": [each._asdict() for each in plan.unknown],
        "notes": plan.notes,
    }
    emit(row)
