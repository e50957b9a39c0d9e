"""The stretches of a file that hold metadata, whatever the container."""

from collections.abc import Iterable
from enum import Enum, auto
from typing import BinaryIO, NamedTuple

from tagfield.errors import TagfieldError
from tagfield.formats.text import MAX_SIDECAR_BYTES, check_size


class Payload(Enum):
    XMP = auto()
    EXTENDED_XMP = auto()
    """What did not fit into a JPEG's first packet. It is only read."""
    IPTC = auto()
    """Bare datasets, or Photoshop's resources, of which they are one."""
    EXIF = auto()
    GPS = auto()
    """A CR3 has EXIF's directories apart, each as a TIFF of its own."""
    WINDOWS_TAGS = auto()
    """A TIFF's `XPKeywords`. Other containers have it within their EXIF."""
    VIDEO_KEYWORD = auto()
    VIDEO_TAG = auto()
    """Any other item of a video: its name, a zero byte and its text."""


class Segment(NamedTuple):
    kind: Payload
    data: bytes
    start: int = 0
    end: int = 0
    """The block lies from `start` to `end`, with its headers. Both are 0 for a new one."""


class Unsafe(TagfieldError):
    """A file that cannot take keywords without other harm, though a sidecar could."""


SIGNED = "Writing would void its Content Credentials."


def video_tag(name: bytes, text: bytes) -> Segment:
    return Segment(Payload.VIDEO_TAG, name + b"\0" + text)


def read_at(stream: BinaryIO, start: int, size: int) -> bytes:
    check_size(size, MAX_SIDECAR_BYTES)
    stream.seek(start)
    return stream.read(max(size, 0))


def spliced(data: bytes, edits: Iterable[tuple[int, int, bytes]]) -> bytes:
    """`data` with each (start, end, replacement) applied. No two overlap."""
    parts, done = [], 0
    for start, end, replacement in sorted(edits, key=lambda edit: edit[:2]):
        parts += [data[done:start], replacement]
        done = end
    return b"".join([*parts, data[done:]])


def outside(data: bytes, blocks: Iterable[Segment]) -> bytes:
    return spliced(data, ((block.start, block.end, b"") for block in blocks if block.end))
