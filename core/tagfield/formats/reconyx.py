"""The time in the maker note of a Reconyx camera trap, which may write it nowhere else."""

import struct
from contextlib import suppress

_LAYOUTS = {
    b"\x01\xf1": (0x16, "<6H", "{5}-{3}-{4} {2}:{1:02}:{0:02}"),  # HyperFire
    b"RECONYXH2\0": (0x3E, "<6H", "{5}-{4}-{3} {2}:{1:02}:{0:02}"),  # HyperFire 2
    b"RECONYXUF\0": (0x3B, "<5BH", "{5}-{4}-{3} {2}:{1:02}:{0:02}"),  # UltraFire
}
"""By how the note starts: where the numbers are, how they are packed, and their order."""


def time_in(maker_note: object) -> str:
    """Empty for any other maker's note."""
    for start, (offset, packing, order) in _LAYOUTS.items():
        if isinstance(maker_note, bytes) and maker_note.startswith(start):
            with suppress(struct.error):
                return order.format(*struct.unpack_from(packing, maker_note, offset))
    return ""
