"""Running a tower on ONNX Runtime, from a graph that is built once and then kept."""

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from safetensors import SafetensorError

from tagfield.arrays import Floats
from tagfield.errors import TagfieldError
from tagfield.features.backbones.checkpoint import Checkpoint
from tagfield.features.backbones.devices import PROCESSOR, device_name, gpu_provider
from tagfield.features.backbones.weights import TENSORS, Weights
from tagfield.progress import Progress
from tagfield.runtime.atomic import replacing
from tagfield.runtime.directories import cache_directory

GRAPH_VERSION = 5
"""Raise this when a builder changes, so that graphs kept from before are not used."""

Builder = Callable[[Checkpoint, bool], bytes]


class Tower:
    """Maps one input to one unit vector. Threads may share it, and each call takes one core.

    Inputs are never batched: the scales of 8-bit activations would then depend on the neighbours
    in the batch, and on a processor a batch is no faster.
    """

    def __init__(self, name: str, build: Builder, weights: Weights, progress: Progress) -> None:
        self._name, self._build, self._weights = name, build, weights
        self._session = self._on_gpu(progress) or self._open(PROCESSOR, progress)
        provider = self._session.get_providers()[0]
        self.device = device_name(provider)
        # Not every GPU provider allows calls at the same time.
        self._turn: AbstractContextManager[Any] = (
            nullcontext() if provider == PROCESSOR else threading.Lock()
        )

    def __call__(self, inputs: dict[str, np.ndarray]) -> Floats:
        return self.outputs(inputs)[0]

    def outputs(self, inputs: dict[str, np.ndarray]) -> list[Floats]:
        """The vector and, from a picture's tower, the patch tokens (1, patches, width)."""
        with self._turn:
            return list(self._session.run(None, inputs))

    def _on_gpu(self, progress: Progress) -> onnxruntime.InferenceSession | None:
        """None also where a provider is installed but its driver or card is absent."""
        provider = gpu_provider()
        if provider is None:
            return None
        session = self._open(provider, progress)
        return session if session.get_providers()[0] == provider else None

    def _open(self, provider: str, progress: Progress) -> onnxruntime.InferenceSession:
        quantised = provider == PROCESSOR
        precision = "int8" if quantised else "float"
        name = f"{self._name}-{self._weights.stamp()}-{precision}-{GRAPH_VERSION}.onnx"
        path = cache_directory() / "backbones" / name
        # A graph that is absent or damaged is built again. The runtime's errors share no base.
        with suppress(Exception):
            return _session(path, provider)
        self._convert(path, quantised, progress)
        return _session(path, provider)

    def _convert(self, path: Path, quantised: bool, progress: Progress) -> None:
        publication = self._weights.publication
        source = self._weights.fetch(TENSORS, progress)
        progress(f"Preparing {publication.title}", 0, 0)
        try:
            model = self._build(Checkpoint(source), quantised)
        except SafetensorError as error:
            raise TagfieldError(
                f"{source} is damaged, or is not from {publication.repository} ({error})."
            ) from error
        path.parent.mkdir(exist_ok=True)
        with replacing(path) as draft:
            draft.write_bytes(model)


def session_options() -> onnxruntime.SessionOptions:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    # DirectML requires this, and elsewhere it only plans memory for shapes that vary anyway.
    options.enable_mem_pattern = False
    return options


def _session(path: Path, provider: str) -> onnxruntime.InferenceSession:
    providers = list(dict.fromkeys([provider, PROCESSOR]))
    return onnxruntime.InferenceSession(path, session_options(), providers=providers)
