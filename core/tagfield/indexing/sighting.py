"""Learning what the relinking rule needs of the files that changed, by reading as few as it can."""

from collections import Counter
from contextlib import suppress

from tagfield.imaging.digest import digest_of
from tagfield.imaging.files import Found, Unreadable
from tagfield.imaging.nodes import node_of
from tagfield.indexing.links import Record, Sighting
from tagfield.progress import Progress
from tagfield.project import Project
from tagfield.runtime.foreground import politely
from tagfield.runtime.parallel import in_parallel

_BATCH = 2000
_MOST_TOUCHED = 500
"""Files. When more than this were touched but kept their name, size and time, the folder has been
copied, mounted anew or given other permissions."""


def sight(
    project: Project, files: list[Found], records: list[Record], progress: Progress
) -> list[Sighting]:
    """A file is read for its digest only where a picture is sought by one."""
    digests = trusted = _taken_on_trust(files, records)
    if any(record.digest for record in records):
        unread = [file.name for file in files if file.name not in digests]
        digests = trusted | _digests(project, unread, progress)
    sightings: list[Sighting] = []
    for file in politely(files):
        if len(sightings) % _BATCH == 0:
            progress("Checking pictures", len(sightings), len(files))
        node = node_of(project.file(file.name))
        digest, (root, _) = digests.get(file.name, ""), project.folders.split(file.name)
        sightings.append(Sighting(*file, node, digest, file.name in trusted, root))
    return sightings


def _taken_on_trust(files: list[Found], records: list[Record]) -> dict[str, str]:
    """Digests by name. In a folder that was touched as a whole, only a file that shares its size
    and time with another can be mistaken for it."""
    recorded = {(r.name, *r.size_and_time): r.digest for r in records if not r.was_missing}
    touched = [file for file in files if file[:3] in recorded]
    if len(touched) <= _MOST_TOUCHED:
        return {}
    stamps = Counter([*(file[1:3] for file in files), *(r.size_and_time for r in records)])
    return {file.name: recorded[file[:3]] for file in touched if stamps[file[1:3]] == 2}


def _digests(project: Project, names: list[str], progress: Progress) -> dict[str, str]:
    digests: dict[str, str] = {}

    def read(name: str) -> None:
        with suppress(Unreadable):
            digests[name] = digest_of(project.file(name))

    for start in range(0, len(names), _BATCH):
        in_parallel(
            read,
            names[start : start + _BATCH],
            lambda stage, *_: progress(stage, len(digests), len(names)),
            "Looking for moved pictures",
        )
    return digests
