"""Writing keywords into a picture: a draft, which replaces the file only if all else is equal."""

import io
import struct
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from tagfield.formats import iptc, windows_tags, xmp
from tagfield.formats.containers import Container, container_of, jpeg
from tagfield.formats.containers.blocks import Payload, Segment, Unsafe
from tagfield.formats.embedded import read_embedded
from tagfield.formats.revision import Revision, key, uncovered
from tagfield.imaging import files
from tagfield.runtime.atomic import amending, overwrite

WRITABLE = files.JPEG | {".png", ".tif", ".tiff", ".webp"}


def embed(path: Path, revision: Revision, *, keep_date: bool = True) -> None:
    """Raises `Unsafe`, or `NotAmendable`, and leaves the file alone if it would come to harm."""
    if files.suffix(path) not in WRITABLE:
        raise Unsafe("Only JPEG, PNG, TIFF and WebP take keywords.")
    with amending(path, keep_date=keep_date) as draft:
        original = path.read_bytes()
        if (container := container_of(original[:12])) is None:
            raise Unsafe("It is not the kind of file that its name says.")
        try:
            blocks = list(container.blocks(io.BytesIO(original)))
            changed = list(_changed(blocks, revision, with_iptc=container is jpeg))
            overwrite(draft, container.rewritten(original, changed))
            is_harmless = _all_else(container, draft.read_bytes()) == _all_else(container, original)
        except (struct.error, zlib.error, LookupError, ValueError, SyntaxError) as error:
            raise Unsafe("Its structure is damaged, or of a kind that is not known.") from error
        if not is_harmless:
            raise Unsafe("Writing would have changed its pages, its other metadata or a trailer.")
        if not _holds(draft, revision.after):
            raise Unsafe("It keeps keywords in a place that cannot be rewritten.")


def _changed(
    blocks: Sequence[Segment], revision: Revision, *, with_iptc: bool
) -> Iterator[Segment]:
    """Every file gains XMP. A JPEG gains IPTC as well, for programs that read nothing else."""
    wanted = (Payload.XMP, Payload.IPTC) if with_iptc else (Payload.XMP,)
    new = [Segment(kind, b"") for kind in wanted if all(block.kind != kind for block in blocks)]
    for block in (*blocks, *new):
        match block.kind:
            case Payload.XMP:
                data = xmp.revised(block.data, revision)
            case Payload.IPTC:
                data = iptc.revised(block.data, revision, create=with_iptc)
            case Payload.WINDOWS_TAGS:
                data = windows_tags.revised(block.data, revision)
            case Payload.EXIF:
                data = windows_tags.within_exif(
                    block.data, lambda v: windows_tags.revised(v, revision)
                )
            case _:
                continue
        if data != block.data:
            yield block._replace(data=data)


def _all_else(container: Container, data: bytes) -> list[object]:
    """All that a file holds but its keywords."""
    rest = [container.remainder(data)]
    for block in sorted(container.blocks(io.BytesIO(data)), key=lambda each: each.kind.value):
        match block.kind:
            case Payload.XMP:
                rest += xmp.without_keywords(block.data)
            case Payload.IPTC:
                rest += iptc.without_keywords(block.data)
            case Payload.EXIF:
                rest.append(windows_tags.within_exif(block.data, lambda value: bytes(len(value))))
            case Payload.EXTENDED_XMP:
                rest.append(block.data)
    return rest


def _holds(draft: Path, keywords: Sequence[str]) -> bool:
    held = read_embedded(draft).keywords
    return not uncovered(keywords, held) and set(map(key, held)) <= set(map(key, keywords))
