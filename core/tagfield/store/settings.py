"""What a project remembers besides decisions. Changing a setting is not a step in the history."""

import json
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any

from tagfield.store.database import Database


@dataclass(frozen=True)
class Settings:
    features: str = ""
    """The kind of features; empty until the first index."""
    model: str = "fused"
    eagerness: float = 0.5
    """From 0, fewer and surer suggestions, to 1, more and rarer ones."""
    parameters: dict[str, float] = field(default_factory=dict)
    """The model's parameters that differ from their defaults."""
    weights: str = ""
    """A folder with the backbone's weights, to use instead of the hub."""
    stack: bool = False
    """Whether files that differ only in extension are one picture."""
    context: bool = True
    """Whether `fused` goes by time, place, folder, names and captions too, or by pixels alone."""


def read_settings(database: Database) -> Settings:
    stored = dict(database.rows("SELECT name, value FROM settings"))
    return Settings(
        **{f.name: json.loads(stored[f.name]) for f in fields(Settings) if f.name in stored}
    )


def write_settings(database: Database, **changes: Any) -> Settings:
    with database.transaction() as connection:
        settings = replace(read_settings(database), **changes)
        connection.executemany(
            "INSERT OR REPLACE INTO settings VALUES (?, ?)",
            [(name, json.dumps(value)) for name, value in asdict(settings).items()],
        )
    return settings
