"""`keywords`: the vocabulary and its rules."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import click

from tagfield.cli.commands import Listed
from tagfield.cli.console import emit, print_result, print_table, warn
from tagfield.cli.options import on_project
from tagfield.editing import keywords, merging
from tagfield.errors import TagfieldError
from tagfield.names import natural
from tagfield.project import Project
from tagfield.store.records import Rule, RuleKind, State
from tagfield.wording import counted
from tagfield_resources import starter_vocabulary

app = Listed(help="Tend the vocabulary.")

_names_argument = click.argument("names", nargs=-1, required=True, metavar="KEYWORD...")


@app.command()
@on_project
@click.argument("names", nargs=-1, metavar="[KEYWORD]...")
@click.option("--starter", is_flag=True, help="Add the starter vocabulary.")
def add(
    folder: Path, names: Sequence[str], starter: bool, directory: Path | None, as_json: bool
) -> None:
    """Add keywords: `heron`, `Animals|Birds|heron` or `jet: a military aircraft`."""
    groups = starter_vocabulary().values() if starter else ()
    lines = [*names, *(line for group in groups for line in group)]
    if not lines:
        raise TagfieldError("Name a keyword to add, or give --starter.")
    with Project(folder, directory) as project:
        _show(project, dict.fromkeys(keywords.add_keywords(project, lines)), as_json)


@app.command("list")
@on_project
def list_all(folder: Path, directory: Path | None, as_json: bool) -> None:
    """List the keywords with their counts."""
    with Project(folder, directory) as project:
        paths = project.vocabulary.paths()
        _show(project, sorted(paths, key=lambda keyword: natural(paths[keyword])), as_json)


@app.command()
@on_project
@click.argument("name", metavar="KEYWORD")
@click.argument("new_name", metavar="NEW")
def rename(folder: Path, name: str, new_name: str, directory: Path | None, as_json: bool) -> None:
    """Rename a keyword. A path as the new name also moves it."""
    with Project(folder, directory) as project:
        keyword = project.vocabulary.require(name)
        keywords.rename(project, keyword, new_name)
        _show(project, [keyword], as_json)


@app.command()
@on_project
@_names_argument
def merge(folder: Path, names: Sequence[str], directory: Path | None, as_json: bool) -> None:
    """Merge keywords into the last one named. Their names become its aliases."""
    if len(names) < 2:
        raise TagfieldError("Name the keywords to merge, and last the one to merge them into.")
    with Project(folder, directory) as project:
        *merged, into = (project.vocabulary.require(name) for name in names)
        merging.merge(project, merged, into)
        _show(project, [into], as_json)


@app.command()
@on_project
@_names_argument
def remove(folder: Path, names: Sequence[str], directory: Path | None, as_json: bool) -> None:
    """Remove keywords and the decisions about them. Their children move up a level."""
    with Project(folder, directory) as project:
        removed = {k: project.vocabulary.path(k) for k in map(project.vocabulary.require, names)}
        merging.remove(project, list(removed))
    paths = list(removed.values())
    print_result({"removed": paths}, f"Removed {', '.join(paths)}", as_json)


@app.command()
@on_project
@click.argument("name", metavar="KEYWORD")
@click.option("--description", help="What the keyword means.")
@click.option("--alias", multiple=True, help="Add another name for it.")
@click.option("--suggest/--never-suggest", default=None)
@click.option("--branch", is_flag=True, help="Suggest, or never, also all under it.")
@click.option("--category/--no-category", default=None, help="It only files other keywords.")
@click.option("--private/--public", default=None, help="No sidecar, picture or model gets it.")
@click.option("--one-of/--any-of", default=None, help="At most one child holds on a picture.")
def edit(
    folder: Path,
    name: str,
    description: str | None,
    alias: Sequence[str],
    suggest: bool | None,
    branch: bool,
    category: bool | None,
    private: bool | None,
    one_of: bool | None,
    directory: Path | None,
    as_json: bool,
) -> None:
    """Describe a keyword, give it aliases, or say how it is suggested and written."""
    if branch and suggest is None:
        raise TagfieldError("--branch goes with --never-suggest or --suggest.")
    with Project(folder, directory) as project:
        keyword = project.vocabulary.require(name)
        aliases = [*project.vocabulary.aliases(keyword), *alias] if alias else None
        keywords.update(
            project,
            keyword,
            description=description,
            suggestible=suggest,
            aliases=aliases,
            suggestible_below=suggest if branch else None,
            category=category,
            private=private,
            one_of=one_of,
        )
        if several := keywords.with_several(project, keyword):
            names = ", ".join(project.pictures[picture].path for picture in several[:20])
            count = counted(len(several), "picture")
            warn(f"More than one holds on {count}, until you confirm one of them: {names}")
        _show(project, [keyword], as_json)


@app.command()
@on_project
def lock(folder: Path, directory: Path | None, as_json: bool) -> None:
    """Let neither typing nor importing make a keyword."""
    with Project(folder, directory) as project:
        keywords.lock(project)
    print_result({"locked": True}, "The vocabulary is locked.", as_json)


@app.command()
@on_project
def unlock(folder: Path, directory: Path | None, as_json: bool) -> None:
    """Take new keywords again."""
    with Project(folder, directory) as project:
        keywords.lock(project, False)
    print_result({"locked": False}, "The vocabulary takes new keywords.", as_json)


@app.command()
@on_project
@click.argument("name", metavar="KEYWORD")
@click.argument("kind", type=click.Choice(RuleKind, case_sensitive=False))
@click.argument("other")
@click.option("--remove", "withdraw", is_flag=True, help="Remove the rule.")
def rule(
    folder: Path,
    name: str,
    kind: RuleKind,
    other: str,
    withdraw: bool,
    directory: Path | None,
    as_json: bool,
) -> None:
    """State that a keyword implies or excludes another, or mute the edge between them."""
    with Project(folder, directory) as project:
        vocabulary = project.vocabulary
        stated = Rule(kind, vocabulary.require(name), vocabulary.require(other))
        if withdraw:
            keywords.remove_rule(project, stated)
        else:
            keywords.add_rule(project, *stated)
        path = vocabulary.path
        for each in project.catalog.rules():
            row = {"keyword": path(each.keyword), "rule": each.kind, "other": path(each.other)}
            print_result(row, keywords.describe_rule(vocabulary, each), as_json)


def _show(project: Project, listed: Iterable[int], as_json: bool) -> None:
    vocabulary = project.vocabulary
    rows = []
    for keyword in listed:
        states = [decision.state for decision in project.catalog.decisions_about(keyword).values()]
        rows.append(
            {
                "keyword": vocabulary.path(keyword),
                "confirmed": states.count(State.CONFIRMED),
                "rejected": states.count(State.REJECTED),
                "description": vocabulary[keyword].description,
                "aliases": vocabulary.aliases(keyword),
                "suggestible": vocabulary.is_suggestible(keyword),
                "category": vocabulary[keyword].category,
                "private": vocabulary.is_private(keyword),
                "one_of": vocabulary[keyword].one_of,
                "uri": vocabulary[keyword].uri,
            }
        )
    if as_json:
        for row in rows:
            emit(row)
    else:
        columns = ("keyword", "confirmed", "rejected", "description")
        print_table(columns, ([row[column] for column in columns] for row in rows))
