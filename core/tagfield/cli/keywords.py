"""`keywords`: the vocabulary and its rules."""

from collections.abc import Iterable
from typing import Annotated

import typer

from tagfield.cli.console import emit, print_result, print_table, warn
from tagfield.cli.options import Folder, Json, KeywordName, ProjectDirectory
from tagfield.editing import keywords, merging
from tagfield.errors import TagfieldError
from tagfield.names import natural
from tagfield.project import Project
from tagfield.store.records import Rule, RuleKind, State
from tagfield.wording import counted
from tagfield_resources import starter_vocabulary

app = typer.Typer(help="Tend the vocabulary.", no_args_is_help=True, rich_markup_mode=None)

Names = Annotated[list[str], typer.Argument(metavar="KEYWORD...")]


@app.command()
def add(
    folder: Folder,
    names: Annotated[list[str] | None, typer.Argument(metavar="KEYWORD...")] = None,
    starter: Annotated[bool, typer.Option("--starter", help="Add the starter vocabulary.")] = False,
    directory: ProjectDirectory = None,
    as_json: Json = False,
) -> None:
    """Add keywords: `heron`, `Animals|Birds|heron` or `jet: a military aircraft`."""
    groups = starter_vocabulary().values() if starter else ()
    lines = [*(names or ()), *(line for group in groups for line in group)]
    if not lines:
        raise TagfieldError("Name a keyword to add, or give --starter.")
    with Project(folder, directory) as project:
        _show(project, dict.fromkeys(keywords.add_keywords(project, lines)), as_json)


@app.command("list")
def list_all(folder: Folder, directory: ProjectDirectory = None, as_json: Json = False) -> None:
    """List the keywords with their counts."""
    with Project(folder, directory) as project:
        paths = project.vocabulary.paths()
        _show(project, sorted(paths, key=lambda keyword: natural(paths[keyword])), as_json)


@app.command()
def rename(
    folder: Folder,
    name: KeywordName,
    new_name: Annotated[str, typer.Argument(metavar="NEW")],
    directory: ProjectDirectory = None,
    as_json: Json = False,
) -> None:
    """Rename a keyword. A path as the new name also moves it."""
    with Project(folder, directory) as project:
        keyword = project.vocabulary.require(name)
        keywords.rename(project, keyword, new_name)
        _show(project, [keyword], as_json)


@app.command()
def merge(
    folder: Folder, names: Names, directory: ProjectDirectory = None, as_json: Json = False
) -> None:
    """Merge keywords into the last one named. Their names become its aliases."""
    if len(names) < 2:
        raise TagfieldError("Name the keywords to merge, and last the one to merge them into.")
    with Project(folder, directory) as project:
        *merged, into = (project.vocabulary.require(name) for name in names)
        merging.merge(project, merged, into)
        _show(project, [into], as_json)


@app.command()
def remove(
    folder: Folder, names: Names, directory: ProjectDirectory = None, as_json: Json = False
) -> None:
    """Remove keywords and the decisions about them. Their children move up a level."""
    with Project(folder, directory) as project:
        removed = {k: project.vocabulary.path(k) for k in map(project.vocabulary.require, names)}
        merging.remove(project, list(removed))
    paths = list(removed.values())
    print_result({"removed": paths}, f"Removed {', '.join(paths)}", as_json)


@app.command()
def edit(
    folder: Folder,
    name: KeywordName,
    description: Annotated[str | None, typer.Option(help="What the keyword means.")] = None,
    alias: Annotated[list[str] | None, typer.Option(help="Add another name for it.")] = None,
    suggest: Annotated[bool | None, typer.Option("--suggest/--never-suggest")] = None,
    branch: Annotated[
        bool, typer.Option("--branch", help="Suggest, or never, also all under it.")
    ] = False,
    category: Annotated[
        bool | None, typer.Option("--category/--no-category", help="It only files other keywords.")
    ] = None,
    private: Annotated[
        bool | None,
        typer.Option("--private/--public", help="No sidecar, picture or model gets it."),
    ] = None,
    one_of: Annotated[
        bool | None, typer.Option("--one-of/--any-of", help="At most one child holds on a picture.")
    ] = None,
    directory: ProjectDirectory = None,
    as_json: Json = False,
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
def lock(folder: Folder, directory: ProjectDirectory = None, as_json: Json = False) -> None:
    """Let neither typing nor importing make a keyword."""
    with Project(folder, directory) as project:
        keywords.lock(project)
    print_result({"locked": True}, "The vocabulary is locked.", as_json)


@app.command()
def unlock(folder: Folder, directory: ProjectDirectory = None, as_json: Json = False) -> None:
    """Take new keywords again."""
    with Project(folder, directory) as project:
        keywords.lock(project, False)
    print_result({"locked": False}, "The vocabulary takes new keywords.", as_json)


@app.command()
def rule(
    folder: Folder,
    name: KeywordName,
    kind: RuleKind,
    other: Annotated[str, typer.Argument(metavar="OTHER")],
    withdraw: Annotated[bool, typer.Option("--remove", help="Remove the rule.")] = False,
    directory: ProjectDirectory = None,
    as_json: Json = False,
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
