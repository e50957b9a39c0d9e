"""A tokenizer in a process of its own.

Loading a vocabulary of 256,000 tokens holds the GIL for seconds, which would freeze the window.
"""

import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from tagfield.errors import TagfieldError
from tagfield.runtime.child import Child, Crashed


class TokenizerProcess:
    """Loads in the background. Threads may share it."""

    def __init__(self, path: Path, length: int) -> None:
        self._path, self._length = path, length
        self._turn = threading.Lock()
        self._start()

    def encode(self, text: str) -> list[int]:
        """Exactly `length` ids."""
        with self._turn:
            with suppress(Crashed):
                return self._ask(text)
            self._start()  # It may have been ended for lack of memory, so it gets one more try.
            return self._ask(text)

    def _start(self) -> None:
        self._child = Child("splits keywords into tokens")
        self._loading = self._child.submit(_token_ids, self._path, self._length, "")

    def _ask(self, text: str) -> list[int]:
        self._loading.exception()  # Waits, so that the vocabulary is not loaded twice at once.
        return self._child.submit(_token_ids, self._path, self._length, text).result()


def _token_ids(path: Path, length: int, text: str) -> list[int]:
    try:
        return list(_encoder(path, length)(text).ids)
    except Exception as error:  # Before its version 1, the library raises this very class.
        cause = f"{type(error).__name__}: {error}"
        raise TagfieldError(f"The tokenizer {path} cannot be used ({cause}).") from error


@cache
def _encoder(path: Path, length: int) -> Callable[[str], Any]:
    import tokenizers

    library: Any = tokenizers  # Its interface is not the same in the two versions.
    tokenizer = library.Tokenizer.from_file(str(path))
    if library.__version__.startswith("0."):
        tokenizer.enable_padding(length=length)
        tokenizer.enable_truncation(length)
        return tokenizer.encode
    tokenizer.padding = library.Padding(length=length)
    tokenizer.truncation = library.Truncation(length)
    return tokenizer.compile().encode
