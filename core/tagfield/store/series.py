"""What a file's name says of its place in a series, such as `IMG_0412.jpg`."""

import re

_NUMBER = re.compile(r"[0-9]{1,15}")
_YEAR = re.compile(r"(18|19|20)\d\d")
_HASH = re.compile(r"[0-9a-f-]{16,}", re.IGNORECASE)


def series_of(name: str) -> tuple[str, int, str]:
    """A file's series, its number there or -1, and the rest of its name, which may hold keywords.

    The number is the last of three digits or more, so that `DSC_0412-2` stands beside `DSC_0413`.
    A keyframe's is its second.
    """
    file, keyframe, seconds = name.partition("#t=")
    stem = file.rpartition(".")[0] or file
    if _HASH.fullmatch(stem) and any(map(str.isalpha, stem)):
        stem = ""
    if keyframe and (second := _NUMBER.match(seconds)):
        return file, int(second[0]), stem
    numbers = list(_NUMBER.finditer(stem))
    if not numbers:
        return stem, -1, stem
    number = max(reversed(numbers), key=lambda found: len(found[0]) >= 3)
    series = stem[: number.start()]
    counts = len(number[0]) >= 3 and not _YEAR.fullmatch(number[0])
    return series, int(number[0]), f"{series} {stem[number.end() :]}" if counts else stem
