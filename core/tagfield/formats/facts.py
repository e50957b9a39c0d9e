"""When, where and with what a picture was taken, and what its author says of it."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from PIL.ExifTags import GPS, Base

from tagfield import times
from tagfield.errors import TagfieldError
from tagfield.formats import iptc, reconyx, xmp
from tagfield.formats.containers import read_metadata
from tagfield.formats.text import MAX_SIDECAR_BYTES, decode, read_bytes
from tagfield.imaging.files import RAW, suffix

EDITION = 1
"""Raise this when more is read, so that each project reads its files again."""
LONGEST_TEXT = 2000

_DC, _XMP = "http://purl.org/dc/elements/1.1/", "http://ns.adobe.com/xap/1.0/"
_EXIF, _TIFF = "http://ns.adobe.com/exif/1.0/", "http://ns.adobe.com/tiff/1.0/"
_AUX, _EXIF_EX = "http://ns.adobe.com/exif/1.0/aux/", "http://cipa.jp/exif/1.0/"
_PHOTOSHOP = "http://ns.adobe.com/photoshop/1.0/"
_FILLER = re.compile(
    r".* DIGITAL CAMERA|SONY DSC|SAMSUNG|DCIM\\.*|default|Exif_JPEG_\w+|[-_ 0]*", re.IGNORECASE
)
"""What cameras write where a person has written nothing."""

Position = tuple[float, float]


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


class _Account(NamedTuple):
    """What one source says, as it says it."""

    taken: str = ""
    made: str = ""
    """When the file was made, which for a scan is long after."""
    changed: str = ""
    position: Position | None = None
    make: str = ""
    model: str = ""
    lens: str = ""
    rating: str = ""
    title: str = ""
    caption: str = ""


def read_facts(file: Path, sidecars: Sequence[Path] = ()) -> Facts:
    """Sidecars go first. Within the file, what a camera records is taken from EXIF first, and what
    a person writes from XMP and IPTC. What is damaged says nothing."""
    metadata = read_metadata(file)
    beside = list(_from_packets(_packets_in(sidecars)))
    written = [*_from_packets(metadata.xmp), _from_iptc(metadata.iptc)]
    recorded = [_from_exif(metadata.exif, metadata.gps), _from_video(metadata.video)]
    by_camera, by_person = [*beside, *recorded, *written], [*beside, *written, *recorded]
    place = next((a.position for a in by_camera if a.position and _is_place(*a.position)), None)
    return Facts(
        _time(by_camera) or (_time_by_libraw(file) if suffix(file) in RAW else ""),
        latitude=place[0] if place else None,
        longitude=place[1] if place else None,
        camera=_camera(_first(a.make for a in by_camera), _first(a.model for a in by_camera)),
        lens=_first(each.lens for each in by_camera),
        rating=_stars(each.rating for each in by_person),
        title=_first(each.title for each in by_person),
        caption=_first(each.caption for each in by_person),
    )


def _time(accounts: Sequence[_Account]) -> str:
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


def _first(texts: Iterable[str]) -> str:
    return next((text[:LONGEST_TEXT] for text in texts if not _FILLER.fullmatch(text)), "")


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


def _from_packets(packets: Iterable[bytes]) -> Iterator[_Account]:
    for packet in packets:
        with suppress(TagfieldError):
            yield _from_xmp(xmp.property_reader(packet))


def _from_xmp(values: Callable[[str, str], list[str]]) -> _Account:
    def text(*names: tuple[str, str]) -> str:
        """Among translations, the default comes first."""
        return next((text for name in names for text in values(*name)), "")

    def degrees(name: str) -> float:
        """Written as `51,30.5N` or `51,30,30N`, or as a plain number."""
        written = text((_EXIF, name))
        return _degrees(written.rstrip("NSEW").split(","), written[-1:])

    return _Account(
        taken=text((_EXIF, "DateTimeOriginal"), (_PHOTOSHOP, "DateCreated")),
        made=text((_XMP, "CreateDate"), (_EXIF, "DateTimeDigitized")),
        position=(degrees("GPSLatitude"), degrees("GPSLongitude")),
        make=text((_TIFF, "Make")),
        model=text((_TIFF, "Model")),
        lens=text((_EXIF_EX, "LensModel"), (_AUX, "Lens")),
        rating=text((_XMP, "Rating")),
        title=text((_DC, "title"), (_PHOTOSHOP, "Headline")),
        caption=text((_DC, "description"), (_TIFF, "ImageDescription"), (_EXIF, "UserComment")),
    )


def _from_iptc(datasets: Sequence[iptc.Dataset]) -> _Account:
    values = {each.key[1]: _text(each.value) for each in datasets if each.key[0] == 2}
    day = "-".join(re.findall(r"^\d{4}|\d\d", values.get(55, ""))).replace("-00", "")
    clock = re.sub(r"^(\d\d)(\d\d)", r" \1:\2:", values.get(60, ""))
    return _Account(
        taken=times.normalised(day + clock) or day,
        title=values.get(5) or values.get(105, ""),
        caption=values.get(120, ""),
    )


def _from_exif(tags: Mapping[int, Any], gps: Mapping[int, Any]) -> _Account:
    def text(tag: int) -> str:
        return _text(tags.get(tag, ""))

    def time(tag: int, fraction: int, zone: int) -> str:
        digits = f".{text(fraction)}" if text(fraction).isdigit() else ""
        forms = (text(tag) + digits + text(zone), text(tag) + digits, text(tag))
        return next(filter(None, map(times.normalised, forms)), "")

    def windows_text(tag: int) -> str:
        with suppress(TypeError, ValueError):
            return bytes(tags.get(tag, b"")).decode("utf-16-le").strip("\0 ")
        return ""

    def degrees(tag: int, side: int) -> float:
        parts = gps.get(tag, "")
        return _degrees(parts if isinstance(parts, tuple) else [parts], _text(gps.get(side, "")))

    captions = [text(Base.ImageDescription), windows_text(Base.XPComment)]
    return _Account(
        taken=time(Base.DateTimeOriginal, Base.SubsecTimeOriginal, Base.OffsetTimeOriginal)
        or reconyx.time_in(tags.get(Base.MakerNote)),
        made=time(Base.DateTimeDigitized, Base.SubsecTimeDigitized, Base.OffsetTimeDigitized),
        changed=time(Base.DateTime, Base.SubsecTime, Base.OffsetTime),
        position=(
            degrees(GPS.GPSLatitude, GPS.GPSLatitudeRef),
            degrees(GPS.GPSLongitude, GPS.GPSLongitudeRef),
        ),
        make=text(Base.Make),
        model=text(Base.Model),
        lens=text(Base.LensModel),
        rating=text(Base.Rating),
        title=windows_text(Base.XPTitle),
        caption=_first(captions),
    )


def _from_video(tags: Mapping[str, str]) -> _Account:
    def text(*names: str) -> str:
        return next((tags[name] for name in names if name in tags), "")

    place = re.match(r"([+-][\d.]+)([+-][\d.]+)", text("location.ISO6709", "©xyz", "location"))
    return _Account(
        taken=text("creationdate", "©day", "date"),
        made=text("created"),
        position=(_degrees([place[1]], ""), _degrees([place[2]], "")) if place else None,
        make=text("make", "©mak", "manufacturer"),
        model=text("model", "©mod"),
        lens=text("camera.lens_model"),
        rating=text("rating.user"),
        title=text("title", "©nam"),
        caption=text("description", "desc", "©des", "comment", "©cmt"),
    )


def _degrees(parts: Sequence[Any], side: str) -> float:
    """From degrees, minutes and seconds. NaN if they are no numbers."""
    with suppress(TypeError, ValueError, ZeroDivisionError):
        value = sum(float(part) / 60**place for place, part in enumerate(parts))
        return -value if side.upper() in ("S", "W") else value
    return math.nan


def _text(value: object) -> str:
    """Pillow reads EXIF's text as Latin-1, though most programs write UTF-8."""
    data = value if isinstance(value, bytes) else str(value).encode("latin-1", "replace")
    with suppress(TagfieldError):
        return decode(data.partition(b"\0")[0]).strip()
    return ""
