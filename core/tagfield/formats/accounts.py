"""What each kind of metadata says of a picture: EXIF, IPTC, XMP and a video's tags."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from PIL.ExifTags import GPS, Base

from tagfield import times
from tagfield.errors import TagfieldError
from tagfield.formats import iptc, reconyx, xmp
from tagfield.formats.text import decode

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


class Account(NamedTuple):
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


def first_said(texts: Iterable[str]) -> str:
    return next((text[:LONGEST_TEXT] for text in texts if not _FILLER.fullmatch(text)), "")


def from_packets(packets: Iterable[bytes]) -> Iterator[Account]:
    for packet in packets:
        with suppress(TagfieldError):
            yield _from_xmp(xmp.property_reader(packet))


def _from_xmp(values: Callable[[str, str], list[str]]) -> Account:
    def text(*names: tuple[str, str]) -> str:
        """Among translations, the default comes first."""
        return next((text for name in names for text in values(*name)), "")

    def degrees(name: str) -> float:
        """Written as `51,30.5N` or `51,30,30N`, or as a plain number."""
        written = text((_EXIF, name))
        return _degrees(written.rstrip("NSEW").split(","), written[-1:])

    return Account(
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


def from_iptc(datasets: Sequence[iptc.Dataset]) -> Account:
    values = {each.key[1]: _text(each.value) for each in datasets if each.key[0] == 2}
    day = "-".join(re.findall(r"^\d{4}|\d\d", values.get(55, ""))).replace("-00", "")
    clock = re.sub(r"^(\d\d)(\d\d)", r" \1:\2:", values.get(60, ""))
    return Account(
        taken=times.normalised(day + clock) or day,
        title=values.get(5) or values.get(105, ""),
        caption=values.get(120, ""),
    )


def from_exif(tags: Mapping[int, Any], gps: Mapping[int, Any]) -> Account:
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
    return Account(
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
        caption=first_said(captions),
    )


def from_video(tags: Mapping[str, str]) -> Account:
    def text(*names: str) -> str:
        return next((tags[name] for name in names if name in tags), "")

    place = re.match(r"([+-][\d.]+)([+-][\d.]+)", text("location.ISO6709", "©xyz", "location"))
    return Account(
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
