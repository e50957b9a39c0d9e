"""`import` and `export`."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from tagfield.cli.console import emit, progress_bar, warn
from tagfield.cli.options import Folder, Json, ProjectDirectory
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


def import_keywords(
    folder: Folder,
    file: Annotated[
        Path | None,
        typer.Argument(metavar="[PATH]", help="A keyword file, a folder of them, or YOLO's YAML."),
    ] = None,
    format: Annotated[
        str | None,
        typer.Option(metavar="F", help=f"What PATH is: {', '.join(sorted(importing.IMPORTS))}."),
    ] = None,
    min_score: Annotated[
        float | None,
        typer.Option(metavar="P", help="Accept in bulk the guesses that score at least this."),
    ] = None,
    splits: Annotated[
        bool, typer.Option("--splits/--no-splits", help="Take its train, validation and test.")
    ] = True,
    sidecars: Annotated[
        bool, typer.Option("--sidecars", help="Read XMP, IPTC and .txt in and beside the pictures.")
    ] = False,
    folder_names: Annotated[
        bool, typer.Option("--folder-names", help="Take each picture's folder as its keyword.")
    ] = False,
    complete: Annotated[
        bool | None,
        typer.Option("--complete/--partial", help="Whether the pictures have all their keywords."),
    ] = None,
    boxes: Annotated[
        bool, typer.Option("--boxes", help="Take the file's boxes as where its keywords are.")
    ] = False,
    column: Annotated[str | None, typer.Option(help="The heading of a table's keywords.")] = None,
    separator: Annotated[str | None, typer.Option(help="What parts keywords in a cell.")] = None,
    language: Annotated[
        str | None, typer.Option(metavar="TAG", help="Of a SKOS thesaurus's names: en.")
    ] = None,
    mapped: Annotated[
        list[str] | None,
        typer.Option("--map", metavar="TERM=KEYWORD", help="Take a term for a keyword."),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only show what would change.")
    ] = False,
    directory: ProjectDirectory = None,
    as_json: Json = False,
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


def export(
    folder: Folder,
    format: Annotated[
        str | None,
        typer.Option("--format", metavar="F", help=f"One of {', '.join(exporting.FORMATS)}."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="The file; for sidecars, a folder other than FOLDER."),
    ] = None,
    query: Annotated[str | None, typer.Option("--search", help="Only what this finds.")] = None,
    image: Annotated[list[str] | None, typer.Option(help="Only this picture.")] = None,
    bulk: Annotated[
        bool, typer.Option("--bulk/--no-bulk", help="Take along what was accepted in bulk.")
    ] = True,
    suggestions: Annotated[bool, typer.Option("--suggestions", help="Add suggestions.")] = False,
    since: Annotated[
        str | None, typer.Option(metavar="FILE", help="For changes: the import to start from.")
    ] = None,
    update_date: Annotated[
        bool,
        typer.Option("--update-date", help="Let embedding change a file's date, for backups."),
    ] = False,
    or_sidecar: Annotated[
        bool,
        typer.Option("--or-sidecar", help="Write a sidecar where embedding would do harm."),
    ] = False,
    aliases: Annotated[
        bool, typer.Option("--aliases", help="Give sidecars and pictures the aliases too.")
    ] = False,
    group: Annotated[
        str | None, typer.Option(metavar="KEYWORD", help="For class folders: a “one of” group.")
    ] = None,
    directory: ProjectDirectory = None,
    as_json: Json = False,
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
        raise typer.Exit(1)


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
