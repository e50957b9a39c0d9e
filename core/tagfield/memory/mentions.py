"""Finding keywords in captions and in the names of files and folders."""

import re
from collections import defaultdict
from collections.abc import Iterable

from tagfield.names import fold

_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
"""Chinese and Japanese put no spaces between words, so each character is taken as one."""
_WORD = re.compile(rf"[{_UNSPACED}]|\d+|[^\W\d_{_UNSPACED}]+")
_LEAST_DIGITS = 4
"""A shorter number is far more often a count, a month or a copy than the keyword."""

Words = tuple[str, ...]


def words(text: str) -> Words:
    """`NewYork_2024` has three."""
    return tuple(_WORD.findall(fold(_HUMP.sub(" ", text))))


class TextIndex:
    """Distinct texts under their words. Text 0 is the empty one."""

    def __init__(self) -> None:
        self._ids = {"": 0}
        self._words: list[Words] = [()]
        self._holding: defaultdict[str, list[int]] = defaultdict(list)

    def __len__(self) -> int:
        return len(self._words)

    def add(self, text: str) -> int:
        if text not in self._ids:
            self._ids[text] = len(self._words)
            self._words.append(words(text))
            for word in set(self._words[-1]):
                self._holding[word].append(self._ids[text])
        return self._ids[text]

    def mentioning(self, terms: Iterable[str]) -> set[int]:
        """The texts that have one of the terms as whole words, in the singular or the plural."""
        found = set()
        for phrase in (phrase for term in terms for phrase in _phrases(term)):
            rarest = min((self._holding.get(word, []) for word in phrase), key=len)
            found |= {text for text in rarest if _holds(self._words[text], phrase)}
        return found


def _phrases(term: str) -> set[Words]:
    parts = words(term)
    joined = "".join(parts)
    if not parts or (joined.isascii() and len(joined) < (_LEAST_DIGITS if joined.isdigit() else 2)):
        return set()
    *first, last = parts
    endings = {last, f"{last}s"}
    if last.endswith(("s", "x", "ch", "sh", "o")):
        endings.add(f"{last}es")
    if last.endswith("y"):
        endings.add(f"{last[:-1]}ies")
    if last.endswith("s") and not last.endswith("ss") and len(last) > 3:
        endings.add(last[:-1])
    return {(joined,), *((*first, ending) for ending in endings)}


def _holds(text: Words, phrase: Words) -> bool:
    return any(text[at : at + len(phrase)] == phrase for at in range(len(text)))
