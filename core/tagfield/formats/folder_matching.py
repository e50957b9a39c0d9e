"""Finding the pictures that a keyword file names, among those of several folders."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

from tagfield.folders import FIRST, Folders, prefix
from tagfield.formats.matching import Match, Matcher, as_served


class FolderMatcher:
    """A name that says which folder it is in is sought there alone, and any other in them all."""

    def __init__(self, pictures: Mapping[str, int], folders: Folders) -> None:
        self._pictures, self._folders = pictures, folders
        inner: dict[str, dict[str, int]] = {root: {} for root, _ in folders}
        for name, picture in pictures.items():
            root, path = folders.split(name)
            inner[root][path] = picture
        self._matchers = {root: Matcher(each) for root, each in inner.items()}

    def knows(self, name: str) -> bool:
        path = self._placed(name)[1]
        return any(matcher.knows(path) for matcher in self._matchers.values())

    def match(self, names: Iterable[str]) -> dict[str, Match]:
        placed = {name: self._placed(name) for name in names}
        if not self._folders.further:
            return self._matchers[FIRST].match(placed)
        found: defaultdict[str, dict[str, Match]] = defaultdict(dict)
        for root, matcher in self._matchers.items():
            sought = {name: path for name, (at, path) in placed.items() if at in (root, None)}
            matches = matcher.match(sought.values())
            for name, path in sought.items():
                found[name][root] = matches[path]
        return {name: self._best(name, found[name]) for name in placed}

    def _placed(self, name: str) -> tuple[str | None, str]:
        """The folder that a name is in, if it says so, and its path there."""
        folders, served = self._folders, as_served(name).strip()
        if not folders.further:
            return None, name
        for spelling in (served, served.replace("/", ":", 1)):  # CVAT's are `N/path`.
            if spelling in self._pictures:
                return folders.split(spelling)
        if own := folders.name_of(Path(served)):
            return folders.split(own)
        start, colon, path = served.partition(":")
        root = folders.find(start) if colon and not path.startswith(("/", "\\")) else None
        return (root, path) if root else (None, name)

    def _best(self, name: str, matches: dict[str, Match]) -> Match:
        """Of several, that in the folder which the name leads through, or else in the first if it
        is the very path there, as in the project's own exports.
        """
        hits = {root: match for root, match in matches.items() if match.picture is not None}
        through = {root: match for root, match in hits.items() if self._leads(match, root)}
        is_ambiguous = any(m.picture is None and len(m.candidates) > 1 for m in matches.values())
        if len(through) == 1 or (len(hits) == 1 and not is_ambiguous):
            return next(iter((through or hits).values()))
        if (first := hits.get(FIRST)) and not first.root and self._is_whole(name, first):
            return first
        candidates = [prefix(r) + path for r, match in matches.items() for path in match.candidates]
        return Match(None, tuple(candidates[:5]))

    def _leads(self, match: Match, root: str) -> bool:
        names = {root.casefold(), self._folders[root].name.casefold()}
        return bool(match.root) and match.root[-1] in names

    @staticmethod
    def _is_whole(name: str, match: Match) -> bool:
        paths = (path.count("/") for path in match.candidates)
        return name.replace("\\", "/").count("/") in paths
