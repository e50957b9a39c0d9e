"""The XMP, IPTC and EXIF of a picture or a video, wherever its kind of file keeps them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, Protocol

from PIL import ExifTags, Image

from tagfield.formats import iptc
from tagfield.formats.containers import (
    boxes,
    camera_raw,
    jpeg,
    matroska,
    png,
    riff,
    tiff,
    tiff_draft,
)
from tagfield.formats.containers.blocks import Payload, Segment
from tagfield.imaging.header import open_image

_BOXES = (b"ftyp", b"JXL ", b"moov", b"mdat", b"wide", b"free", b"skip")


class Metadata(NamedTuple):
    xmp: Sequence[bytes]
    """The packets, of which there is usually one."""
    iptc: Sequence[iptc.Dataset]
    exif: Mapping[int, Any]
    """The tags of the first directory and of its EXIF directory, by number."""
    gps: Mapping[int, Any]
    video_keywords: Sequence[str]
    """Those in Apple's and Windows' own boxes."""
    video: Mapping[str, str]
    """A video's other tags, by their names without the maker's prefix."""


class Container(Protocol):
    """A kind of file whose blocks can be replaced. Each is a module."""

    def blocks(self, stream: BinaryIO) -> Iterator[Segment]: ...

    def rewritten(self, data: bytes, changed: Sequence[Segment]) -> bytes: ...

    def remainder(self, data: bytes) -> object:
        """What the file holds outside its blocks, in a form that writing must leave equal."""


def container_of(head: bytes) -> Container | None:
    """Goes by a file's first 12 bytes, not by its extension."""
    if head.startswith(b"\xff\xd8"):
        return jpeg
    if head.startswith(b"\x89PNG"):
        return png
    if head.startswith(b"RIFF"):
        return riff
    return tiff_draft if head.startswith((b"II", b"MM")) else None


def read_metadata(path: Path) -> Metadata:
    """Reads no pixels. A damaged file gives what comes before the damage: indexing reports it."""
    found: list[Segment] = []
    exif: dict[int, Any] = {}
    gps: dict[int, Any] = {}
    # Damaged files make the parsers raise errors of every kind.
    with suppress(Exception), path.open("rb") as stream:
        head = stream.read(12)
        with suppress(Exception):
            found.extend(_blocks(path, stream, head))
        tags = Image.Exif()
        first, *others = list(_data(found, Payload.EXIF)) or [b""]
        if is_tiff := container_of(head) is tiff_draft and not head.startswith(camera_raw.STARTS):
            stream.seek(0)
            tags.load_from_fp(stream)
        else:
            tags.load(first)
        exif.update({tag: tags[tag] for tag in tags if tag not in tiff.KINDS or not is_tiff})
        for block in others:
            exif = _directory(block) | exif
        gps.update(*map(_directory, _data(found, Payload.GPS)))
        exif.update(tags.get_ifd(ExifTags.IFD.Exif))
        gps.update(tags.get_ifd(ExifTags.IFD.GPSInfo))
    exif.update((tiff.WINDOWS_TAGS, value) for value in _data(found, Payload.WINDOWS_TAGS))
    return Metadata(
        xmp=list(_data(found, Payload.XMP, Payload.EXTENDED_XMP)),
        iptc=[dataset for block in _data(found, Payload.IPTC) for dataset in iptc.datasets(block)],
        exif=exif,
        gps=gps,
        video_keywords=[
            each.decode(errors="replace") for each in _data(found, Payload.VIDEO_KEYWORD)
        ],
        video=dict(map(_video_tag, _data(found, Payload.VIDEO_TAG))),
    )


def _blocks(path: Path, stream: BinaryIO, head: bytes) -> Iterator[Segment]:
    if head.startswith(camera_raw.STARTS):
        yield from camera_raw.blocks(stream)
    elif head.startswith(matroska.START):
        yield from matroska.blocks(stream)
    elif container := container_of(head):
        yield from container.blocks(stream)
    elif head[4:8] in _BOXES and (found := list(boxes.blocks(stream))):
        yield from found
    else:
        # HEIC and AVIF keep them among the pixels, where their decoders find them.
        with open_image(path) as image:
            yield Segment(Payload.XMP, image.info.get("xmp") or b"")
            yield Segment(Payload.EXIF, image.info.get("exif") or b"")


def _directory(block: bytes) -> dict[int, Any]:
    (tags := Image.Exif()).load(block)
    return dict(tags)


def _video_tag(data: bytes) -> tuple[str, str]:
    name, _, text = data.partition(b"\0")
    return name.decode("latin-1"), text.decode(errors="replace").strip("\0 ")


def _data(blocks: Iterable[Segment], *kinds: Payload) -> Iterator[bytes]:
    return (block.data for block in blocks if block.kind in kinds and block.data.strip(b"\0 \r\n"))
