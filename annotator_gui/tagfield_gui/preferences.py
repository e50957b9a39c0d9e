"""What the window remembers from one run to the next, whichever project is open."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Self

from tagfield.runtime import directories
from tagfield.runtime.atomic import replacing

_MOST_RECENT = 8


@dataclass
class Preferences:
    theme: str = "system"
    live: bool = True
    thumbnail_width: int = 168
    geometry: str = ""
    splitters: dict[str, list[int]] = field(default_factory=dict)
    recent: list[list[str]] = field(default_factory=list)
    """Each a folder and its project directory, the latest first."""

    @classmethod
    def load(cls) -> Self:
        try:
            stored = json.loads(_path().read_bytes())
            return cls(**{f.name: stored[f.name] for f in fields(cls) if f.name in stored})
        except (OSError, ValueError, TypeError):
            return cls()

    def save(self) -> None:
        # A full disk must not keep the window from closing.
        with suppress(OSError), replacing(_path()) as draft:
            draft.write_text(json.dumps(asdict(self), indent=1))

    def remember(self, folder: Path, directory: Path) -> None:
        entry = [str(folder), str(directory)]
        self.recent = [entry, *(other for other in self.recent if other != entry)][:_MOST_RECENT]


def _path() -> Path:
    return directories.data_directory() / "window.json"
