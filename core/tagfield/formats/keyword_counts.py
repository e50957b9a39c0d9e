"""In how many of a file's fields each of its keywords stands."""

from collections.abc import Sequence
from pathlib import Path

from tagfield.formats import iptc, xmp
from tagfield.formats.containers import read_metadata
from tagfield.formats.embedded import keywords_in
from tagfield.formats.revision import key, worth_keeping
from tagfield.formats.sidecars import read_packet
from tagfield.imaging.files import SIDECAR, suffix
from tagfield.names import LEVEL_SEPARATOR


def count_keywords(path: Path) -> dict[str, int]:
    """Of a picture or an XMP sidecar. The count falls if a keyword leaves only one field."""
    fields: list[Sequence[str]] = []
    if suffix(path) == SIDECAR:
        packets = [read_packet(path)]
        held = xmp.read_keywords(packets[0])
    else:
        metadata = read_metadata(path)
        packets, held = list(metadata.xmp[:1]), keywords_in(metadata)
        fields.append(iptc.read_keywords(metadata.iptc, held.keywords))
    if not held or not held.keywords:
        return {}
    fields += [items for packet in packets for items in xmp.main_fields(packet)]
    keys = [set(map(key, items)) for items in fields]

    def count(keyword: str) -> int:
        forms = {key(keyword), key(keyword.rpartition(LEVEL_SEPARATOR)[2])}
        return max(1, sum(not forms.isdisjoint(each) for each in keys))

    return {keyword: count(keyword) for keyword in worth_keeping(held.keywords)}
