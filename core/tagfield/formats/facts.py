"""When, where and with what a picture was taken, and what its author says of it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tagfield import times
from tagfield.errors import TagfieldError
from tagfield.formats.accounts import (
    Account,
    first_said,
    from_exif,
    from_iptc,
    from_packets,
    from_video,
)
from tagfield.formats.containers import read_metadata
from tagfield.formats.text import MAX_SIDECAR_BYTES, read_bytes
from tagfield.imaging.files import RAW, suffix

EDITION = 1
"""Raise this when more is read, so that each project reads its files again."""


class Facts(NamedTuple):
    """Its fields are those of `Picture`."""

    taken: str = ""
    latitude: float | None = None
    longitude: float | None = None
    camera: str = ""
    lens: str = ""
    rating: int = 0
    title: str = ""
    caption: str = ""


def read_facts(file: Path, sidecars: Sequence[Path] = ()) -> Facts:
    """Sidecars go first. Within the file, what a camera records is taken from EXIF first, and what
    a person writes from XMP and IPTC. What is damaged says nothing."""
    metadata = read_metadata(file)
    beside = list(from_packets(_packets_in(sidecars)))
    written = [*from_packets(metadata.xmp), from_iptc(metadata.iptc)]
    recorded = [from_exif(metadata.exif, metadata.gps), from_video(metadata.video)]
    by_camera, by_person = [*beside, *recorded, *written], [*beside, *written, *recorded]
    place = next((a.position for a in by_camera if a.position and _is_place(*a.position)), None)
    return Facts(
        _time(by_camera) or (_time_by_libraw(file) if suffix(file) in RAW else ""),
        latitude=place[0] if place else None,
        longitude=place[1] if place else None,
        camera=_camera(
            first_said(a.make for a in by_camera), first_said(a.model for a in by_camera)
        ),
        lens=first_said(each.lens for each in by_camera),
        rating=_stars(each.rating for each in by_person),
        title=first_said(each.title for each in by_person),
        caption=first_said(each.caption for each in by_person),
    )


def _time(accounts: Sequence[Account]) -> str:
    """The first, or a later one that adds a fraction or a zone to the same second."""
    texts = [getattr(each, name) for name in ("taken", "made", "changed") for each in accounts]
    found = [time for time in map(times.normalised, texts) if time] or [""]
    same = (
        time for time in found if time[: times.TO_THE_SECOND] == found[0][: times.TO_THE_SECOND]
    )
    return max(same, key=len)


def _time_by_libraw(file: Path) -> str:
    """Older RAW formats have no EXIF."""
    import rawpy

    with (
        suppress(rawpy.LibRawError, OSError),
        file.open("rb") as stream,
        rawpy.imread(stream) as raw,
    ):
        moment = raw.other.timestamp
        return moment.isoformat() if moment and moment.year > 1970 else ""
    return ""


def _camera(make: str, model: str) -> str:
    """Canon's and Nikon's models name their maker already."""
    is_named = make and make.split()[0].lower() in model.lower()
    return model if is_named else f"{make} {model}".strip()


def _stars(texts: Iterable[str]) -> int:
    for text in texts:
        with suppress(ValueError):
            if -1 <= float(text) <= 5:
                return round(float(text))
    return 0


def _is_place(latitude: float, longitude: float) -> bool:
    """Cameras without a fix write zeros."""
    return abs(latitude) <= 90 and abs(longitude) <= 180 and (latitude, longitude) != (0, 0)


def _packets_in(sidecars: Sequence[Path]) -> Iterator[bytes]:
    for sidecar in sidecars:
        with suppress(OSError, TagfieldError):
            yield read_bytes(sidecar, MAX_SIDECAR_BYTES)
