"""What has changed since an import, by the history."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from tagfield.errors import TagfieldError
from tagfield.exchange.former_keywords import rewind, steps_taken
from tagfield.names import fold
from tagfield.project import Project
from tagfield.store.records import Row, Source, State, Step, StepKind


def changes_since_import(
    project: Project, since: str | None, bulk: bool
) -> Iterator[tuple[int, str, str]]:
    """(picture, keyword, change) since the latest import, or the latest of the file `since`."""
    then = project.vocabulary.without_aliases()
    replaced: defaultdict[int, dict[int, Row | None]] = defaultdict(dict)
    for step in _back_to_import(project, since):
        changes = project.journal.changes(step.id)
        rewind(then, changes)
        for table, key, old, _ in changes:
            if table == "decisions":
                replaced[key[0]][key[1]] = old
    paths_then, paths_now = then.paths(), project.vocabulary.paths()
    for picture in sorted(project.pictures, key=lambda each: each.path):
        decisions = project.catalog.decisions_on(picture.id)
        before = _states({**decisions, **replaced.get(picture.id, {})}, paths_then, bulk)
        after = _states(decisions, paths_now, bulk)
        for path in sorted(before.keys() | after.keys()):
            if name := _change_name(before.get(path), after.get(path)):
                yield picture.id, path, name


def _back_to_import(project: Project, since: str | None) -> list[Step]:
    """The steps after that import, newest first."""
    later: list[Step] = []
    for step in reversed(steps_taken(project)):
        wanted = since is None or fold(step.subject) == fold(since)
        if step.kind == StepKind.IMPORT and wanted:
            return later
        later.append(step)
    raise TagfieldError(f"The history has no import{f' of {since}' if since else ''}.")


def _states(
    decisions: Mapping[int, Row | None], paths: Mapping[int, str], bulk: bool
) -> dict[str, State]:
    stored = ((keyword, *decision[:2]) for keyword, decision in decisions.items() if decision)
    return {paths[k]: State(state) for k, state, source in stored if bulk or source != Source.BULK}


def _change_name(before: State | None, after: State | None) -> str:
    if before == after:
        return ""
    if after == State.CONFIRMED:
        return "added"
    if before == State.CONFIRMED:
        return "removed"
    return "rejected" if after == State.REJECTED else ""
