"""The size of a JPEG XL picture, from its header (ISO/IEC 18181-1, `SizeHeader`)."""

CODESTREAM, CONTAINER = b"\xff\x0a", b"\0\0\0\x0cJXL "

_LENGTHS = (9, 13, 18, 30)
_RATIOS = ((1, 1), (12, 10), (4, 3), (3, 2), (16, 9), (5, 4), (2, 1))


def size_of(data: bytes) -> tuple[int, int]:
    start = _codestream_start(data) + len(CODESTREAM)
    bits = int.from_bytes(data[start : start + 12], "little")

    def take(count: int) -> int:
        nonlocal bits
        bits, value = divmod(bits, 1 << count)
        return value

    def side() -> int:
        return 8 * (take(5) + 1) if is_small else take(_LENGTHS[take(2)]) + 1

    is_small = take(1)
    height, ratio = side(), take(3)
    if not ratio:
        return side(), height
    across, down = _RATIOS[ratio - 1]
    return height * across // down, height


def _codestream_start(data: bytes) -> int:
    at = 0
    while data.startswith(CONTAINER) and at < len(data):
        size, name, content = int.from_bytes(data[at : at + 4]), data[at + 4 : at + 8], at + 8
        if size == 1:
            size, content = int.from_bytes(data[content : content + 8]), content + 8
        if name in (b"jxlc", b"jxlp"):
            return content + 4 * (name == b"jxlp")
        at += size or len(data)
    return at
