"""Finding the pictures that a keyword file names. An ambiguous name is never guessed."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

from tagfield.names import fold, unaccented

Parts = tuple[str, ...]

_EXTENSION = re.compile(r"\.[A-Za-z]\w{1,4}$")
_ABSOLUTE = re.compile(r"[/\\]|[A-Za-z][\w+]*:[/\\]")
_LOCAL_FILE = re.compile(r".*/data/local-files/?\?d=")
_URL_QUERY = re.compile(r"^(\w+://[^?]*)\?.*")
_UPLOAD_PREFIX = re.compile(r"^(\d+-)?[0-9a-f]{8}-")
_ROBOFLOW_SUFFIX = re.compile(r"_([A-Za-z]{3,4})\.rf\.\w+\.\w+$")


class Match(NamedTuple):
    picture: int | None
    candidates: tuple[str, ...] = ()
    """The paths that a name without a picture could mean."""
    root: Parts = ()
    """The folders at the start of the name that had to be ignored."""


class Matcher:
    def __init__(self, pictures: Mapping[str, int]) -> None:
        """`pictures` has ids by path. The files of a stack share one id."""
        self._pictures = pictures
        self._tails: dict[str, dict[Parts, list[str]]] = {}

    def knows(self, name: str) -> bool:
        """Whether some picture has this file name, in any folder."""
        return name in self._pictures or any(p[-1] in self._leaves for _, p in _spellings(name))

    def match(self, names: Iterable[str]) -> dict[str, Match]:
        """Match the names of one file together, since they tell where its old root was."""
        names = list(dict.fromkeys(names))
        flat = self._is_flat(list(map(as_served, names)))
        matches = {name: self._match(name, flat) for name in names}
        roots: defaultdict[int | None, set[Parts]] = defaultdict(set)
        for match in matches.values():
            roots[match.picture].add(match.root)
        # `2019/a.jpg` and `2020/a.jpg` cannot both be the project's `a.jpg`.
        return {
            name: match._replace(picture=None)
            if match.root and len(roots[match.picture]) > 1
            else match
            for name, match in matches.items()
        }

    def _match(self, name: str, flat: bool) -> Match:
        if (exact := as_served(name)) in self._pictures:
            return Match(self._pictures[exact])
        for spelling, parts in _spellings(name):
            if parts[-1] not in self._leaves:
                continue
            tails = self._tails_of(parts[-1])
            start = next(i for i in range(len(parts)) if parts[i:] in tails)
            depth, paths = len(parts) - start, tails[parts[start:]]
            whole = [path for path in paths if path.count("/") + 1 == depth]
            paths = _closest(spelling, whole or paths, depth)
            other_folder = start > 0 and not whole and not flat
            if other_folder or len({self._pictures[path] for path in paths}) > 1:
                return Match(None, tuple(paths[:5]))
            return Match(self._pictures[paths[0]], (paths[0],), parts[:start])
        return self._match_upload(name)

    def _match_upload(self, name: str) -> Match:
        """Label Studio keeps no folder, adds a prefix, and replaces spaces and punctuation."""
        leaf = _loose(unquote(name)).rpartition("/")[2]
        if not _UPLOAD_PREFIX.match(leaf):
            return Match(None)
        paths = self._uploads.get(_as_uploaded(_UPLOAD_PREFIX.sub("", leaf)), [])
        unique = len({self._pictures[path] for path in paths}) == 1
        return Match(self._pictures[paths[0]] if unique else None, tuple(paths[:5]))

    def _is_flat(self, names: list[str]) -> bool:
        """Whether all the names lie in one folder that is not here, and so is the old root."""
        if not names or (len(names) == 1 and not _ABSOLUTE.match(names[0])):
            return False
        folder = _parts(names[0])[:-1]
        if not folder or any(_parts(name)[:-1] != folder for name in names):
            return False
        here = {path.rpartition("/")[0] for path in self._pictures}
        return folder not in map(_parts, here)

    @cached_property
    def _leaves(self) -> dict[str, list[str]]:
        """Paths by file name, with and without the extension."""
        leaves = defaultdict(list)
        for path in self._pictures:
            leaf = _loose(path.rpartition("/")[2])
            for key in {leaf, without_extension(leaf)}:
                leaves[key].append(path)
        return dict(leaves)

    @cached_property
    def _uploads(self) -> dict[str, list[str]]:
        uploads = defaultdict(list)
        for path in self._pictures:
            uploads[_as_uploaded(_loose(path.rpartition("/")[2]))].append(path)
        return dict(uploads)

    def _tails_of(self, leaf: str) -> dict[Parts, list[str]]:
        """The paths with this file name by each of their endings. Cameras reuse names."""
        if leaf not in self._tails:
            tails = self._tails[leaf] = {}
            for path in self._leaves[leaf]:
                parts = (*_parts(path)[:-1], leaf)
                for start in range(len(parts)):
                    tails.setdefault(parts[start:], []).append(path)
        return self._tails[leaf]


def without_extension(name: str) -> str:
    return _EXTENSION.sub("", name)


def as_served(name: str) -> str:
    """The path in a URL of Label Studio's local files, or else the name itself."""
    return unquote(name[found.end() :]) if (found := _LOCAL_FILE.match(name)) else name


def _spellings(name: str) -> Iterator[tuple[str, Parts]]:
    """The name as it stands, then as it was before a web tool changed it."""
    name = as_served(name)
    decoded = unquote(_URL_QUERY.sub(r"\1", name))
    for spelling in dict.fromkeys((name, decoded, _ROBOFLOW_SUFFIX.sub(r".\1", decoded))):
        if parts := _parts(spelling):
            yield spelling, parts


def _closest(name: str, paths: list[str], depth: int) -> list[str]:
    """Of paths that differ only in case or accents, those that are spelt like the name."""
    if len(paths) == 1:
        return paths
    tail = "/".join(name.replace("\\", "/").split("/")[-depth:])
    for form in (_composed, fold):
        wanted = form(tail)
        same = [p for p in paths if wanted in (form(p), form(without_extension(p)))]
        if same:
            return same
    return paths


def _parts(name: str) -> Parts:
    return tuple(part for part in _loose(name).split("/") if part not in ("", "."))


def _loose(name: str) -> str:
    return unaccented(name.strip().replace("\\", "/").casefold())


def _composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)


def _as_uploaded(leaf: str) -> str:
    return re.sub(r"[^-\w.]", "", leaf.replace(" ", "_"))
