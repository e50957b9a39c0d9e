"""The keywords inside a picture or a video, from all the fields that hold any."""

from contextlib import suppress
from pathlib import Path

from tagfield.errors import TagfieldError
from tagfield.formats import iptc, windows_tags, xmp
from tagfield.formats.containers import Metadata, read_metadata
from tagfield.formats.containers.tiff import WINDOWS_TAGS
from tagfield.formats.revision import Held, distinct, uncovered


def read_embedded(path: Path) -> Held:
    return keywords_in(read_metadata(path))


def keywords_in(metadata: Metadata) -> Held:
    """Those of XMP come first, and the other fields add what it lacks."""
    found = [xmp.read_keywords(packet) for packet in metadata.xmp[:1]]
    for packet in metadata.xmp[1:]:
        # Phones extend the XMP with whole depth maps, which may be past the parser's limits.
        with suppress(TagfieldError):
            found.append(xmp.read_keywords(packet))
    keywords = [keyword for held in found if held for keyword in held.keywords]
    tags = metadata.exif.get(WINDOWS_TAGS)
    flat = windows_tags.read_keywords(tags) if isinstance(tags, bytes) else []
    flat += [keyword.strip("\0 ") for keyword in metadata.video_keywords]
    keywords += uncovered(flat, [*keywords, *windows_tags.pieces(keywords)])
    keywords += uncovered(iptc.read_keywords(metadata.iptc, keywords), keywords)
    unlisted = frozenset(level for held in found if held for level in held.unlisted)
    return Held(distinct(keywords), unlisted)
