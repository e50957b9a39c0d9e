"""Texts as unit vectors in the space of SigLIP 2's pictures. Each is computed once and kept."""

import hashlib
import threading
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from tagfield.arrays import Floats
from tagfield.features.backbones.weights import SIGLIP2, TENSORS, Weights
from tagfield.progress import Progress, silent
from tagfield.runtime.atomic import replacing
from tagfield.runtime.directories import cache_directory
from tagfield.runtime.foreground import politely
from tagfield.runtime.parallel import in_parallel

_SIZE = 768
_EDITION = 3
"""Raise this when the text tower gives other vectors, so that those kept are not used."""


class _Encoder:
    def __init__(self, weights: Weights, progress: Progress) -> None:
        # Imported late, since vectors that are kept need no tower.
        from tagfield.features.backbones import siglip2
        from tagfield.features.backbones.checkpoint import Checkpoint
        from tagfield.features.backbones.runtime import Tower
        from tagfield.features.backbones.tokens import TokenizerProcess

        vocabulary = weights.fetch("tokenizer.json", progress)
        self._tokenizer = TokenizerProcess(vocabulary, siglip2.TEXT_TOKENS)
        self._tower = Tower("siglip2-texts", siglip2.build_texts, weights, progress)
        self._rows = partial(Checkpoint(weights.fetch(TENSORS, progress)).rows, siglip2.TOKEN_TABLE)

    def __call__(self, text: str) -> Floats:
        rows = self._rows(self._tokenizer.encode(text))
        return self._tower({"rows": rows[None]})


_encoders: dict[Weights, _Encoder] = {}
_loading = threading.Lock()


def embed_texts(
    texts: Sequence[str], progress: Progress = silent, weights: Path | None = None
) -> Floats:
    """Unit vectors (texts, 768) of whole prompts, in lower case as the model was trained."""
    source = Weights.locate(SIGLIP2, weights)
    directory, lowered = _directory(source), [text.lower() for text in texts]
    files = {text: directory / _file_name(text) for text in lowered}
    if new := {text: file for text, file in files.items() if not _is_whole(file)}:
        directory.mkdir(exist_ok=True)
        _compute(new, source, progress)
    stored = bytearray().join(files[text].read_bytes() for text in lowered)
    return np.frombuffer(stored, "<f4").reshape(len(texts), _SIZE)


def keeps_texts(texts: Sequence[str], weights: Path | None = None) -> list[bool]:
    directory = _directory(Weights.locate(SIGLIP2, weights))
    return [_is_whole(directory / _file_name(text.lower())) for text in politely(texts)]


def _directory(source: Weights) -> Path:
    return cache_directory() / f"texts-{source.stamp()}-{_EDITION}"


def _file_name(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def _is_whole(file: Path) -> bool:
    return file.is_file() and file.stat().st_size == 4 * _SIZE


def _compute(files: dict[str, Path], source: Weights, progress: Progress) -> None:
    with _loading:
        if source not in _encoders:
            _encoders[source] = _Encoder(source, progress)

    def store(text: str) -> None:
        vector = _encoders[source](text)
        with replacing(files[text]) as draft:
            draft.write_bytes(vector.astype("<f4").tobytes())

    in_parallel(store, list(files), progress, "Reading keywords")
