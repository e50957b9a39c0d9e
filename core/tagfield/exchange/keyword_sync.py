"""Exports that keep up files which other programs also write: sidecars, and the pictures."""

import errno
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, nullcontext
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tagfield.errors import DiskFull, TagfieldError
from tagfield.exchange.disclosure import Disclosure
from tagfield.exchange.former_keywords import Past
from tagfield.exchange.keyword_merge import merge
from tagfield.folders import Folders
from tagfield.formats import captions, xmp
from tagfield.formats.containers.blocks import Unsafe
from tagfield.formats.embedded import read_embedded
from tagfield.formats.embedding import WRITABLE, embed
from tagfield.formats.matching import without_extension
from tagfield.formats.revision import Held, Revision
from tagfield.formats.sidecars import Sidecars, read_packet, write_sidecar
from tagfield.imaging.digest import digest_of
from tagfield.imaging.files import split_name, suffix
from tagfield.imaging.nodes import node_of
from tagfield.indexing.outside_edits import Watch
from tagfield.indexing.stacking import pictures_by_path
from tagfield.names import fold
from tagfield.progress import Progress
from tagfield.project import Project
from tagfield.runtime.atomic import NotAmendable, remove_abandoned_drafts
from tagfield.store.exported import Difference, Ledger
from tagfield.store.records import Picture
from tagfield.wording import counted


class Embedding(NamedTuple):
    update_date: bool = False
    or_sidecar: bool = False


@dataclass
class SyncResult:
    pictures: set[int] = field(default_factory=set)
    """Those that have keywords in the files."""
    notes: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    refused: list[int] = field(default_factory=list)


class _Source(NamedTuple):
    """The keywords that a file has or, if it is new, inherits, and our part in them."""

    held: Held
    earlier: Difference
    is_inherited: bool = False


class KeywordSync:
    """A `name` is a picture's path, and a `file` that of the picture or a sidecar under a root."""

    def __init__(
        self,
        project: Project,
        ledger: Ledger,
        root: Folders,
        keywords: Mapping[int, Sequence[str]],
        options: Embedding,
        disclosure: Disclosure,
    ) -> None:
        """Sidecars go under `root`, which mirrors the project's folders."""
        self._project, self._ledger, self._root = project, ledger, root
        self._keywords, self._options = keywords, options
        self._pictures = pictures_by_path(project, missing=False)
        self._originals = Sidecars(project.folders, self._pictures)
        self._sidecars = Sidecars(root, self._pictures)
        self._past, self._disclosure = Past(project), disclosure
        self._outcome, self._watch = SyncResult(), Watch(project)

    def run(self, format: str, progress: Progress) -> SyncResult:
        with closing(self._watch):
            self._run(format, progress)
        if noticed := self._watch.noticed:
            changed = counted(noticed, "keyword")
            self._outcome.notes.append(f"Another program had changed {changed}. See Disagreements.")
        return self._outcome

    def _run(self, format: str, progress: Progress) -> None:
        update = {
            "xmp": self._xmp,
            "xmp-lightroom": self._lightroom_xmp,
            "embedded": self._embedded,
            "txt": self._caption,
        }[format]
        names = [name for name, picture in self._pictures.items() if picture in self._keywords]
        for directory in {self._picture(name).directory for name in names}:
            remove_abandoned_drafts(self._root / directory)
        for number, name in enumerate(names):
            progress("Writing keywords", number, len(names))
            try:
                if update(name):
                    self._outcome.pictures.add(self._pictures[name])
            except DiskFull:
                raise
            except TagfieldError as error:
                self._outcome.failures.append(f"{name} was left out. {error}")
            except OSError as error:
                if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EROFS):
                    raise
                self._outcome.failures.append(f"{name} was left out. {error.strerror or error}.")

    def _xmp(self, name: str) -> bool:
        """Into the sidecars that exist, under either name, or else a new `IMG.jpg.xmp`."""
        for file in self._sidecars.existing(name, ".xmp") or [f"{name}.xmp"]:
            self._update_xmp(name, file)
        return bool(self._own(name))

    def _lightroom_xmp(self, name: str) -> bool:
        """Into `IMG.xmp`, and `IMG.jpg.xmp` if that exists, since it is read first."""
        files = [*self._sidecars.existing(name, ".xmp"), *self._by_stem(name, ".xmp")]
        for file in dict.fromkeys(files):
            self._update_xmp(name, file)
        return bool(self._own(name))

    def _update_xmp(self, name: str, file: str) -> None:
        """A new sidecar starts from the picture's own, with its ratings and edits, and with the
        keywords inside the picture, which it would hide."""
        path, folder = self._root / file, self._project.folders
        originals = (folder / each for each in self._originals.existing(name, ".xmp"))
        start = next(filter(Path.exists, [path, *originals]), None)
        packet = read_packet(start) if start else b""
        if start == path and (held := xmp.read_keywords(packet)) is not None:
            source = _Source(held, self._earlier(name, self._root, file))
        else:
            origin, held = self._originals.metadata(name)
            source = _Source(held, self._earlier(name, folder, origin), is_inherited=True)
        self._update(name, file, source, lambda r: self._write(name, file, xmp.revised(packet, r)))

    def _caption(self, name: str) -> bool:
        owners = (name, split_name(name)[0])
        originals = [file for each in owners for file in self._originals.existing(each, ".txt")]
        for file in self._sidecars.existing(name, ".txt")[:1] or self._by_stem(name, ".txt"):
            places = [(self._root, file), *((self._project.folders, each) for each in originals)]
            root, origin = next((p for p in places if (p[0] / p[1]).exists()), places[0])
            start, earlier = root / origin, self._earlier(name, root, origin)
            if not (self._own(name) or any(earlier) or self._past.is_decided(self._pictures[name])):
                return False
            try:
                held = Held(captions.read_caption(start, earlier.added))
            except captions.NotTags as error:
                if not self._own(name):
                    return False
                raise TagfieldError(f"{origin}: {error}") from error
            source = _Source(held, earlier, is_inherited=start != self._root / file)
            self._update(name, file, source, partial(self._write_caption, name, file, start))
        return bool(self._own(name))

    def _write_caption(self, name: str, file: str, start: Path, revision: Revision) -> None:
        """Without keywords there is no file, since kohya fails on an empty one."""
        if revision.after:
            self._write(name, file, captions.revised(start, revision))
        else:
            (self._root / file).unlink(missing_ok=True)

    def _embedded(self, name: str) -> bool:
        file, _ = split_name(name)
        path = self._project.file(file)
        source = _Source(read_embedded(path), self._earlier(name, self._root, file))
        try:
            self._update(name, file, source, partial(self._embed, name, path))
        except (Unsafe, NotAmendable) as error:
            if not self._options.or_sidecar:
                if self._pictures[name] not in self._outcome.refused:
                    self._outcome.refused.append(self._pictures[name])
                raise TagfieldError(f"{error} Use a sidecar.") from error
            self._xmp(name)
            self._outcome.notes.append(f"{name} has its keywords in a sidecar. {error}")
        return bool(self._own(name))

    def _embed(self, name: str, path: Path, revision: Revision) -> None:
        """The index is told of the new file, so that it takes that for the same picture."""
        picture, before = self._picture(name), path.stat()
        known = (picture.size, picture.modified, picture.node)
        is_as_indexed = known == (before.st_size, before.st_mtime_ns, node_of(path))
        is_writable = suffix(path) in WRITABLE
        if is_writable and not is_as_indexed and picture.content not in ("", digest_of(path)):
            raise TagfieldError("It has changed, and may be another picture. Index the folder.")
        embed(path, revision, keep_date=not self._options.update_date)
        if is_as_indexed:
            after = path.stat()
            picture = picture._replace(size=after.st_size, modified=after.st_mtime_ns)
            self._project.pictures.save([picture._replace(node=node_of(path))])

    def _update(
        self, name: str, file: str, source: _Source, write: Callable[[Revision], None]
    ) -> None:
        picture, place = self._picture(name), self._place(name, self._root, file)

        def follow(theirs: Sequence[str]) -> list[str]:
            return self._disclosure.public(self._past.revise(self._pictures[name], theirs))

        after, difference = merge(source.held.keywords, source.earlier, self._own(name), follow)
        revision = self._disclosure.revision(source.held, after)
        differs = set(after) != set(source.held.keywords) or revision.lists_category
        if differs or (source.is_inherited and self._own(name)):
            is_watched = self._root == self._project.folders and suffix(file) != ".txt"
            changed = *revision.added, *revision.removed
            with (
                self._watch.writing(picture, file, changed) if is_watched else nullcontext(),
                self._ledger.writing(picture, place, source.earlier, difference),
            ):
                write(revision)
        elif not source.is_inherited and (any(difference) or any(source.earlier)):
            self._ledger.put(picture, place, difference)

    def _write(self, name: str, file: str, data: bytes) -> None:
        if self._root != self._project.folders:
            (self._root / file).parent.mkdir(parents=True, exist_ok=True)
        elif not self._project.file(split_name(name)[0]).exists():
            raise TagfieldError("It is not there. Is its drive plugged in?")
        write_sidecar(self._root / file, data)

    def _earlier(self, name: str, root: Folders, file: str) -> Difference:
        by_name = file if root == self._project.folders else (root / file).as_posix()
        return self._ledger.get(self._picture(name), self._place(name, root, file), by_name)

    def _place(self, name: str, root: Folders, file: str) -> str:
        """Which of the picture's files it is, in words that outlast a renaming or a move."""
        if file == split_name(name)[0]:
            return "inside"
        form = "NAME" if fold(file) == fold(name + suffix(file)) else "STEM"
        folders = self._project.folders
        top, home = (each[folders.split(name)[0]] for each in (root, folders))
        where = top.relative_to(home) if top.is_relative_to(home) else top
        return (where / (form + suffix(file))).as_posix()

    def _picture(self, name: str) -> Picture:
        return self._project.pictures.at(name) or self._project.pictures[self._pictures[name]]

    def _own(self, name: str) -> Sequence[str]:
        return self._keywords[self._pictures[name]]

    def _by_stem(self, name: str, ending: str) -> list[str]:
        file = without_extension(name) + ending
        if not (rivals := self._sidecars.rivals(name, ending)):
            return [self._sidecars.find(file) or file]
        if self._own(name):
            raise TagfieldError(f"It would share {file} with {' and '.join(rivals)}.")
        return []
