"""Projects in the earlier formats, to be killed while they are migrated."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from safetensors.numpy import save_file

from benchmarks.faults.archive import check_database, require
from tagfield.project import DATABASE_NAME, Project
from tagfield.store.schema import FORMAT_VERSION

OLD, MIGRATING = "old", "migrating"
"""Where the originals and a copy of one lie in the archive's directory."""

_FIXTURES = Path(__file__).parents[2] / "tests" / "store"
_SIDE_FILE = "distinct-keywords.safetensors"
_NOT_SYNONYMS = {"outline": '{"fields": {"pairs": [[6, 5]]}}', "checksum": "1758541358"}
_MORE = """
WITH RECURSIVE more (id) AS (VALUES (100) UNION ALL SELECT id + 1 FROM more WHERE id < 599)
INSERT INTO pictures (id, path, status, size, modified, content, width, height, taken, problem)
SELECT id, id || '.jpg', 'missing', id, id, hex(id), 24, 16, '', '' FROM more;
INSERT INTO decisions (picture, keyword, state, source)
SELECT id, 5 + id % 3, 1, 'hand' FROM pictures WHERE id >= 100;
PRAGMA journal_mode = WAL;
"""


def make_old_projects(directory: Path) -> None:
    """The tests' populated fixtures, with 500 more pictures and what lay beside format 1."""
    for version in range(1, FORMAT_VERSION):
        (project := directory / OLD / str(version)).mkdir(parents=True)
        with closing(sqlite3.connect(project / DATABASE_NAME)) as connection:
            connection.executescript((_FIXTURES / f"format-{version}.sql").read_text("utf-8"))
            connection.executescript(_MORE)
    save_file({}, directory / OLD / "1" / _SIDE_FILE, _NOT_SYNONYMS)


def copy_old_project(directory: Path, version: int) -> Path:
    """It is there whole or not at all, like the one before it."""
    draft, place = directory / "draft", directory / MIGRATING / str(version)
    shutil.rmtree(draft, ignore_errors=True)
    if place.exists():
        shutil.rmtree(place.rename(draft))
    place.parent.mkdir(exist_ok=True)
    return shutil.copytree(directory / OLD / str(version), draft).rename(place)


def check_old_projects(directory: Path) -> bool:
    """Opens what was being migrated. True if a kill fell between the backup and the commit."""
    was_halfway = False
    for place in directory.glob(f"{MIGRATING}/*"):
        original = directory / OLD / place.name
        with Project(directory, place) as project:
            check_database(project)
            backups = project.backups.files()
            was_halfway |= len(backups) > 1
            require(backups, "There is no backup from before the migration.")
            for table, (columns, rows) in (before := _tables(original / DATABASE_NAME)).items():
                now = set(project.database.rows(f"SELECT {columns} FROM {table}"))
                require(rows <= now, f"The migration lost rows of {table}.")
            require(_tables(backups[-1][1]) == before, "The backup is not the earlier project.")
            require(project.catalog.distinct_pairs(), "The migration lost “Not synonyms”.")
            require(project.journal.undo(), "The migration lost the history.")
        for file in original.glob(_SIDE_FILE):
            require((place / file.name).read_bytes() == file.read_bytes(), f"{file.name} changed.")
        shutil.rmtree(place)
    return was_halfway


def _tables(database: Path) -> dict[str, tuple[str, set[Any]]]:
    """The columns and the rows of each."""
    with closing(sqlite3.connect(database)) as connection:
        names = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        read = {name: connection.execute(f"SELECT * FROM {name}") for (name,) in names}
        return {
            name: (", ".join(column for column, *_ in rows.description), set(rows))
            for name, rows in read.items()
        }
