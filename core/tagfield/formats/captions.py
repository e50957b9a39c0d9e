"""`.txt` captions, as TagGUI and kohya keep them: tags with commas between them."""

import re
from collections.abc import Collection
from pathlib import Path

from tagfield.errors import TagfieldError
from tagfield.formats.revision import Revision
from tagfield.formats.text import MAX_SIDECAR_BYTES, decode, read_bytes
from tagfield.names import LEVEL_SEPARATOR, fold

NOT_IN_CAPTIONS = re.compile("[,\r\n]")
_BROKEN_BAR = "¦"
"""Stands in a keyword for a bar that parts no levels, as in the face `:|`."""
_YOLO_BOX = re.compile(r"\d+(\s+[\d.eE+-]+){4,}")
_BRACKETS = re.compile(r"\(.*?\)")
_SENTENCE_END = re.compile(r"[^\W_]{4}\.(\s|$)|\w \w+ \w+[.!?](\s|$)|\w[。！？]")
_LONG_TAG_WORDS, _MOST_TAG_WORDS = 5, 12


class NotTags(TagfieldError):
    """A text file beside a picture that is something other than a list of tags."""


def read_caption(path: Path, written: Collection[str] = ()) -> list[str]:
    """The keywords. Those that are known to have been `written` there are never taken for prose."""
    text = _text(path)
    tags = _tags(text)
    if tags and all(map(_YOLO_BOX.fullmatch, tags)):
        raise NotTags("It holds YOLO boxes, not keywords.")
    if "\0" in text or _is_prose(text, [t for t in tags if _as_keyword(t) not in written]):
        raise NotTags("It holds prose, not a list of keywords.")
    return list(map(_as_keyword, tags))


def revised(path: Path, revision: Revision) -> bytes:
    """The caption at `path`, if any, in which the tags that stay keep their spelling and order."""
    text = _text(path)
    kept = [tag for tag in _tags(text) if _as_keyword(tag) not in revision.removed]
    known = {fold(_as_keyword(tag)) for tag in kept}
    gained = [_as_tag(keyword) for keyword in revision.after if fold(keyword) not in known]
    is_by_line = "," not in text and "\n" in text.strip()
    if kept and not revision.removed:
        kept = [text.rstrip().removesuffix(",")]
    return ("\n" if is_by_line else ", ").join([*kept, *gained]).encode()


def _text(path: Path) -> str:
    return decode(read_bytes(path, MAX_SIDECAR_BYTES)) if path.exists() else ""


def _tags(text: str) -> list[str]:
    return [tag for part in NOT_IN_CAPTIONS.split(text) if (tag := part.strip())]


def _is_prose(text: str, tags: list[str]) -> bool:
    """Titles make long tags and abbreviations make full stops, so a few of either prove nothing."""
    bare = [_BRACKETS.sub("", tag).rpartition(LEVEL_SEPARATOR)[2] for tag in tags]
    words = [len(tag.split()) for tag in bare]
    long = sum(count >= _LONG_TAG_WORDS for count in words)
    in_sentences = sum(len(tag.split()) for tag in bare if _SENTENCE_END.search(tag))
    if not long and not in_sentences:
        return False
    has_paragraphs = bool(re.search(r"\n[ \t\r]*\n", text.strip()))
    return (
        has_paragraphs
        or max(words) > _MOST_TAG_WORDS
        or 2 * long >= len(tags)
        or 3 * in_sentences >= sum(words)
    )


def _as_keyword(tag: str) -> str:
    levels = [level.strip() for level in tag.split(LEVEL_SEPARATOR)]
    is_path = all(any(map(str.isalnum, level)) or not level.isascii() for level in levels)
    return LEVEL_SEPARATOR.join(levels) if is_path else tag.replace(LEVEL_SEPARATOR, _BROKEN_BAR)


def _as_tag(keyword: str) -> str:
    tag = keyword.replace(_BROKEN_BAR, LEVEL_SEPARATOR)
    return tag if _as_keyword(tag) == keyword else keyword
