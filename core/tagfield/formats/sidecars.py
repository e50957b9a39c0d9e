"""The files beside a picture: which belong to it, and the keywords that they and it hold."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from tagfield.errors import TagfieldError
from tagfield.formats import xmp
from tagfield.formats.captions import read_caption
from tagfield.formats.embedded import read_embedded
from tagfield.formats.matching import without_extension
from tagfield.formats.text import MAX_SIDECAR_BYTES, read_bytes
from tagfield.imaging import files
from tagfield.names import fold

_YOLO_BOX = re.compile(r"\d+(\s+[\d.eE+-]+){4,}")
_XMP_OR_TXT = "*.[xXtT][mMxX][pPtT]"


class Sidecars:
    """Names are relative to `folder`. Each directory is listed once."""

    def __init__(self, folder: Path, pictures: Mapping[str, int]) -> None:
        """`pictures` has ids by path. The files of a stack share one id."""
        self._folder = folder
        self._pictures = pictures
        self._listings: dict[str, dict[str, list[str]]] = {}
        self._namesakes: defaultdict[str, list[str]] = defaultdict(list)
        for name in pictures:
            self._namesakes[fold(without_extension(name))].append(name)

    def find(self, name: str) -> str | None:
        """The file of this name as it is spelt on disk, where `.XMP` is as good as `.xmp`."""
        directory, slash, leaf = name.rpartition("/")
        if directory not in self._listings:
            self._listings[directory] = self._list(self._folder / directory)
        found = self._listings[directory].get(fold(leaf), [])
        if leaf in found:
            return name
        return directory + slash + found[0] if found else None

    def rivals(self, picture: str, suffix: str) -> list[str]:
        """The other pictures with a claim to the sidecar that is named after this one's stem.

        Lightroom keeps `IMG.xmp` for the RAW file alone, so that has no rival in its JPEG.
        """
        others = [
            other
            for other in self._namesakes[fold(without_extension(picture))]
            if self._pictures[other] != self._pictures[picture]
        ]
        if suffix == ".xmp" and files.suffix(picture) in files.RAW:
            return [other for other in others if files.suffix(other) in files.RAW]
        return others

    def existing(self, picture: str, suffix: str) -> list[str]:
        """`IMG.jpg.xmp`, then `IMG.xmp` unless that is shared."""
        names = [picture + suffix]
        if not self.rivals(picture, suffix):
            names.append(without_extension(picture) + suffix)
        found = filter(None, map(self.find, dict.fromkeys(names)))
        # Where letter case tells two pictures apart, it tells their sidecars apart too.
        owners = {sidecar: self._pictures.get(sidecar[: -len(suffix)]) for sidecar in found}
        return [name for name, owner in owners.items() if owner in (None, self._pictures[picture])]

    def shared(self, picture: str) -> Iterator[tuple[str, list[str]]]:
        """The sidecars that this picture goes without, each with its rivals."""
        for suffix in (".xmp", ".txt"):
            rivals = self.rivals(picture, suffix)
            sidecar = rivals and self.find(without_extension(picture) + suffix)
            if sidecar and not self.find(picture + suffix):
                yield sidecar, rivals

    def metadata_keywords(self, picture: str) -> list[str] | None:
        """Those of the first sidecar with a keyword field, else the embedded ones, else None."""
        for sidecar in self.existing(picture, ".xmp"):
            with _naming(sidecar):
                keywords = xmp.read_keywords(read_packet(self._folder / sidecar))
            if keywords is not None:
                return keywords
        with _naming(picture):
            return read_embedded(self._folder / picture) or None

    def caption_keywords(self, picture: str) -> list[str] | None:
        for sidecar in self.existing(picture, ".txt"):
            with _naming(sidecar):
                keywords = read_caption(self._folder / sidecar)
                if keywords and all(map(_YOLO_BOX.fullmatch, keywords)):
                    raise TagfieldError("It holds YOLO boxes, not keywords.")
            return keywords
        return None

    @staticmethod
    def _list(directory: Path) -> dict[str, list[str]]:
        names = defaultdict(list)
        for path in sorted(directory.glob(_XMP_OR_TXT)):
            names[fold(path.name)].append(path.name)
        return dict(names)


def read_packet(path: Path) -> bytes:
    return read_bytes(path, MAX_SIDECAR_BYTES).strip() or xmp.EMPTY_PACKET


@contextmanager
def _naming(file: str) -> Iterator[None]:
    """Put the file's name before the cause of a failure."""
    try:
        yield
    except TagfieldError as error:
        raise TagfieldError(f"{file}: {error}") from error
    except OSError as error:
        raise TagfieldError(f"{file}: {error.strerror}.") from error
