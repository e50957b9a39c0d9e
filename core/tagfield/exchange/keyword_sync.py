"""Exports that keep up files which other programs also write: sidecars, and the pictures."""

import errno
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from tagfield.errors import TagfieldError
from tagfield.exchange.former_keywords import Past
from tagfield.exchange.picture_files import pictures_by_path
from tagfield.formats import embedded, xmp
from tagfield.formats.captions import write_caption
from tagfield.formats.matching import without_extension
from tagfield.formats.sidecars import Sidecars, read_packet
from tagfield.formats.text import write_bytes
from tagfield.imaging.files import suffix
from tagfield.names import fold
from tagfield.progress import Progress
from tagfield.project import Project
from tagfield.store.exported import read_exported, write_exported


class Beside:
    """Each public method but `run` brings the keywords of one picture file up to date."""

    def __init__(self, project: Project, root: Path, keywords: Mapping[int, Sequence[str]]) -> None:
        """Sidecars go under `root`, which mirrors the project's folder."""
        self._project, self._root, self._keywords = project, root, keywords
        self._pictures = pictures_by_path(project, missing=False)
        self._originals = Sidecars(project.folder, self._pictures)
        self._sidecars = Sidecars(root, self._pictures)
        self._past = Past(project)
        self._added = read_exported(project.database)
        self._adding: dict[str, list[str]] = {}
        """What the picture in hand adds to its files. It counts only once they are written."""

    def run(
        self, update: "Callable[[Beside, str], bool]", progress: Progress
    ) -> tuple[int, list[str]]:
        """How many pictures have keywords in the files, and why others were left out."""
        names = [name for name, picture in self._pictures.items() if picture in self._keywords]
        pictures, failures, added = set(), [], {}
        try:
            for number, name in enumerate(names):
                progress("Writing keywords", number, len(names))
                self._adding.clear()
                try:
                    if update(self, name):
                        pictures.add(self._pictures[name])
                    added.update(self._adding)
                except TagfieldError as error:
                    failures.append(f"{name} was left out. {error}")
                except OSError as error:
                    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EROFS):
                        raise
                    failures.append(f"{name} was left out. {error.strerror}.")
        finally:
            write_exported(self._project.database, added)
        return len(pictures), failures

    def xmp(self, name: str) -> bool:
        """Into the sidecars that exist, under either name, or else a new `IMG.jpg.xmp`."""
        return self._write_xmp(name, self._sidecars.existing(name, ".xmp") or [f"{name}.xmp"])

    def lightroom_xmp(self, name: str) -> bool:
        """Into `IMG.xmp`, and `IMG.jpg.xmp` if that exists, since it is read first."""
        files = [*self._sidecars.existing(name, ".xmp"), *self._by_stem(name, ".xmp")]
        return self._write_xmp(name, list(dict.fromkeys(files)))

    def caption(self, name: str) -> bool:
        keywords: list[str] = []
        for file in self._sidecars.existing(name, ".txt")[:1] or self._by_stem(name, ".txt"):
            present = self._sidecars.caption_keywords(name)
            inherited = self._originals.caption_keywords(name) if present is None else present
            keywords = self._merged(name, file, inherited or [])
            if keywords != (present or []):
                write_caption(self._prepared(file), keywords)
        return bool(keywords)

    def embed(self, name: str) -> bool:
        path = self._project.folder / name
        if suffix(name) not in embedded.WRITABLE:
            if self._keywords[self._pictures[name]]:
                raise TagfieldError("Only JPEG, PNG, TIFF and WebP take keywords. Use a sidecar.")
            return False
        present = embedded.read_embedded(path)
        keywords = self._merged(name, name, present)
        if set(keywords) != set(present):
            if not os.access(path, os.W_OK):
                raise TagfieldError("It is read-only.")
            self._embed(name)
        return bool(keywords)

    def _embed(self, name: str) -> None:
        """The index is told the new size and time, so that it does not read the picture again."""
        path = self._project.folder / name
        before = path.stat()
        embedded.write_embedded(path, lambda present: self._merged(name, name, present))
        picture, after = self._project.pictures.at(name), path.stat()
        if picture and (picture.size, picture.modified) == (before.st_size, before.st_mtime_ns):
            rewritten = picture._replace(size=after.st_size, modified=after.st_mtime_ns)
            self._project.pictures.save([rewritten])

    def _write_xmp(self, name: str, files: Sequence[str]) -> bool:
        keywords: list[str] = []
        for file in files:
            packet = self._packet(name, file)
            present = xmp.read_keywords(packet)
            # A sidecar hides the keywords inside its picture, so it starts with them.
            inherited = self._originals.metadata_keywords(name) if present is None else present
            keywords = self._merged(name, file, inherited or [])
            is_new = present is None or not (self._root / file).exists()
            if set(keywords) != set(inherited or ()) or (is_new and self._own(name)):
                write_bytes(self._prepared(file), xmp.with_keywords(packet, keywords))
        return bool(self._own(name))

    def _packet(self, name: str, file: str) -> bytes:
        """A new sidecar starts from the one that the picture has, with its ratings and edits."""
        originals = (self._project.folder / each for each in self._originals.existing(name, ".xmp"))
        path = next(filter(Path.exists, [self._root / file, *originals]), None)
        return read_packet(path) if path else xmp.EMPTY_PACKET

    def _merged(self, name: str, file: str, present: Sequence[str]) -> list[str]:
        """Ours, and those of the file's that we neither put there nor have since withdrawn."""
        key = file if self._root == self._project.folder else (self._root / file).as_posix()
        added = set(map(fold, self._added.get(key, ())))
        theirs = [keyword for keyword in present if fold(keyword) not in added]
        kept = self._past.revise(self._pictures[name], theirs)
        known = set(map(fold, kept))
        ours = [keyword for keyword in self._own(name) if fold(keyword) not in known]
        if ours or added:
            self._adding[key] = ours
        return xmp.distinct([*kept, *ours])

    def _own(self, name: str) -> Sequence[str]:
        return self._keywords[self._pictures[name]]

    def _by_stem(self, name: str, ending: str) -> list[str]:
        file = without_extension(name) + ending
        if not (rivals := self._sidecars.rivals(name, ending)):
            return [self._sidecars.find(file) or file]
        if self._own(name):
            raise TagfieldError(f"It would share {file} with {' and '.join(rivals)}.")
        return []

    def _prepared(self, file: str) -> Path:
        path = self._root / file
        path.parent.mkdir(parents=True, exist_ok=True)
        return path
