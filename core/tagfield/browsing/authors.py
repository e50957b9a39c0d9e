"""Who decided what, and when, as plain records."""

from typing import Any

from tagfield.project import Project
from tagfield.store.records import Signature
from tagfield.wording import time_text


def decision_records(project: Project, picture: int) -> list[dict[str, Any]]:
    """A picture's decisions, the oldest first, and then its done mark, which has no keyword."""
    catalog = project.catalog
    rows: list[tuple[str | None, str, str | None, Signature]] = [
        (catalog.vocabulary.path(k), each.state.name.lower(), each.source.value, each.signature)
        for k, each in sorted(
            catalog.decisions_on(picture).items(), key=lambda x: (x[1].time, x[0])
        )
    ]
    if done := catalog.done_by(picture):
        rows.append((None, "done", None, done))
    return [
        {"keyword": keyword, "state": state, "source": source}
        | {"author": by.author or None, "time": time_text(by.time)}
        for keyword, state, source, by in rows
    ]


def step_records(project: Project) -> list[dict[str, Any]]:
    """The history, the oldest step first."""
    return [
        {"step": s.label, "author": s.author or None, "time": time_text(s.time), "undone": s.undone}
        for s in project.journal.steps()
    ]
