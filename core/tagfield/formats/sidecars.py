"""The files beside a picture: which belong to it, and the keywords that they and it hold."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from tagfield.errors import TagfieldError
from tagfield.folders import Folders
from tagfield.formats import xmp
from tagfield.formats.captions import read_caption
from tagfield.formats.embedded import read_embedded
from tagfield.formats.matching import without_extension
from tagfield.formats.revision import Held
from tagfield.formats.text import MAX_SIDECAR_BYTES, read_bytes
from tagfield.imaging import files
from tagfield.names import fold
from tagfield.runtime.atomic import NotAmendable, amending, overwrite, replacing

_XMP_OR_TXT = "*.[xXtT][mMxX][pPtT]"


class Sidecars:
    """Names are relative to `folder`. Each directory is listed once."""

    def __init__(self, folder: Path | Folders, pictures: Mapping[str, int]) -> None:
        """`pictures` has ids by path. The files of a stack share one id."""
        self._folder = folder
        # A video has sidecars too, and goes by the id of one of its keyframes.
        videos = {files.split_name(name)[0]: picture for name, picture in pictures.items()}
        self._pictures = {**videos, **pictures}
        self._listings: dict[Path, dict[str, list[str]]] = {}
        self._namesakes: defaultdict[str, list[str]] = defaultdict(list)
        for name in self._pictures:
            self._namesakes[fold(without_extension(name))].append(name)

    def find(self, name: str) -> str | None:
        """The file of this name as it is spelt on disk, where `.XMP` is as good as `.xmp`."""
        path = self._folder / name
        directory, leaf = path.parent, path.name
        if directory not in self._listings:
            self._listings[directory] = self._list(directory)
        found = self._listings[directory].get(fold(leaf), [])
        if leaf in found:
            return name
        return name.removesuffix(leaf) + found[0] if found else None

    def rivals(self, picture: str, suffix: str) -> list[str]:
        """The other pictures with a claim to the sidecar that is named after this one's stem.

        Lightroom keeps `IMG.xmp` for the RAW file alone, so that has no rival in its JPEG. Nor
        has a still in the clip that a phone saved with it.
        """
        others = [
            other
            for other in self._namesakes[fold(without_extension(picture))]
            if self._pictures[other] != self._pictures[picture]
        ]
        if files.suffix(picture) not in files.VIDEOS:
            others = [other for other in others if files.suffix(other) not in files.VIDEOS]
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
        picture, _ = files.split_name(picture)
        for suffix in (".xmp", ".txt"):
            rivals = self.rivals(picture, suffix)
            sidecar = rivals and self.find(without_extension(picture) + suffix)
            if sidecar and not self.find(picture + suffix):
                yield sidecar, rivals

    def metadata(self, picture: str) -> tuple[str, Held]:
        """The first sidecar with a keyword field, or else the picture's file, with its keywords.

        A keyframe without a sidecar of its own has the keywords of its video.
        """
        file, _ = files.split_name(picture)
        for name in dict.fromkeys((picture, file)):
            for sidecar in self.existing(name, ".xmp"):
                with _naming(sidecar):
                    held = xmp.read_keywords(read_packet(self._folder / sidecar))
                if held is not None:
                    return sidecar, held
        with _naming(file):
            return file, read_embedded(self._folder / file)

    def metadata_keywords(self, picture: str) -> Sequence[str] | None:
        """None if there is neither a sidecar nor a keyword."""
        file, held = self.metadata(picture)
        return held.keywords if held.keywords or files.suffix(file) == ".xmp" else None

    def caption_keywords(self, picture: str) -> Sequence[str] | None:
        for name in dict.fromkeys((picture, files.split_name(picture)[0])):
            for sidecar in self.existing(name, ".txt"):
                with _naming(sidecar):
                    return read_caption(self._folder / sidecar)
        return None

    @staticmethod
    def _list(directory: Path) -> dict[str, list[str]]:
        names = defaultdict(list)
        for path in sorted(directory.glob(_XMP_OR_TXT)):
            names[fold(path.name)].append(path.name)
        return dict(names)


def read_packet(path: Path) -> bytes:
    return read_bytes(path, MAX_SIDECAR_BYTES)


def write_sidecar(path: Path, data: bytes) -> None:
    """Its date moves on, since photo tools go by that to read it again."""
    if files.suffix(real := path.resolve()) != files.suffix(path):
        raise TagfieldError(f"{path.name} is a link to {real}, which is no sidecar.")
    try:
        if path.exists():
            with amending(path, keep_date=False) as draft:
                overwrite(draft, data)
        else:
            with replacing(path) as draft:
                draft.write_bytes(data)
    except NotAmendable as error:
        raise TagfieldError(f"{path.name}: {error}") from error


@contextmanager
def _naming(file: str) -> Iterator[None]:
    """Put the file's name before the cause of a failure."""
    try:
        yield
    except TagfieldError as error:
        raise TagfieldError(f"{file}: {error}") from error
    except OSError as error:
        raise TagfieldError(f"{file}: {error.strerror}.") from error
