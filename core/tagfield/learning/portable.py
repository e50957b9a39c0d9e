"""Running a model file on pictures, with no project."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path

import numpy as np

from tagfield.arrays import Floats
from tagfield.errors import TagfieldError
from tagfield.features.extraction import described_frame
from tagfield.features.kind import Describer, Description
from tagfield.features.kinds import Backbone, Own
from tagfield.features.workers import extract_all, local_workers
from tagfield.imaging.digest import digest_of
from tagfield.imaging.files import keyframe_name, split_name
from tagfield.indexing.sources import source_of
from tagfield.learning.suggesting import Chance, ranked_chances
from tagfield.memory.model_file import ModelFile
from tagfield.memory.trainer import MODELS
from tagfield.memory.vectors import content_stamp
from tagfield.models.field import Evidence, Field
from tagfield.models.labels import Labels
from tagfield.models.predictor import Predictor
from tagfield.progress import Progress, silent
from tagfield.runtime.parallel import BLOCK

Described = tuple[str, Description]
"""A picture's content, and its features."""


class PortableModel:
    def __init__(
        self, path: Path, weights: Path | None = None, progress: Progress = silent
    ) -> None:
        self.path, self._weights, self._progress = path, weights, progress
        self.file = ModelFile.read(path)
        self.paths = {concept.id: concept.path for concept in self.file.vocabulary}

    def suggest(self, picture: Path, top: int | None, vector: Floats | None = None) -> list[Chance]:
        """`vector` stands for the picture's pixels, where the features are a person's own."""
        name, seconds = split_name(str(picture))
        frame = described_frame(Path(name), seconds, self._describer_for(vector is not None))
        content = keyframe_name(digest_of(Path(name)), seconds)
        own = frame.vector if vector is None else self._taken(vector[None])[0]
        return self._ranked([(content, Description(own, frame.regions))], top)[0]

    def suggest_all(
        self,
        files: Mapping[str, Path],
        top: int | None,
        problems: dict[str, str],
        vectors: Mapping[str, Floats] | None = None,
    ) -> Iterator[tuple[str, list[Chance]]]:
        """For each picture in `files`, by name. `problems` gets the cause for the others."""
        describer, names, done = self._describer_for(vectors is not None), iter(sorted(files)), 0
        with local_workers(describer) as workers:
            while batch := list(islice(names, BLOCK)):
                found: dict[str, Described] = {}
                for finished in extract_all(
                    workers, files.__getitem__, iter(batch), lambda _: None
                ):
                    self._progress("Reading pictures", done := done + len(finished), len(files))
                    for name, read in finished.items():
                        problems |= {name: read.problem} if read.problem else {}
                        for frame in read.frames:
                            content = keyframe_name(read.digest, frame.seconds)
                            description = Description(frame.vector, frame.regions)
                            found[keyframe_name(name, frame.seconds)] = content, description
                if vectors is not None:
                    problems |= dict.fromkeys(found.keys() - vectors, "the table has no row for it")
                    found = {
                        name: (content, Description(self._taken(vectors[name][None])[0]))
                        for name, (content, _) in found.items()
                        if name in vectors
                    }
                if listed := sorted(found):
                    yield from zip(
                        listed, self._ranked([found[n] for n in listed], top), strict=True
                    )

    def _ranked(self, pictures: Sequence[Described], top: int | None) -> list[list[Chance]]:
        file, rows = self.file, np.arange(len(pictures))
        # Rounded as a project's cache rounds them.
        vectors = np.array([each.vector for _, each in pictures], np.float16)
        evidence = Evidence(
            file.features.space(vectors),
            Labels.untagged(file.examples.keywords.tolist(), len(rows)),
            rows,
            np.array([content_stamp(content) for content, _ in pictures], np.uint64),
            file.texts,
            regions=file.features.regions(b"".join(each.regions for _, each in pictures)),
        )
        model = Predictor(self._field, evidence, file.rules, file.eagerness)
        ruling, offered = model.predict(rows), model.policy.suggestible
        each = zip(ruling.probability, ruling.suggested, strict=True)
        return [ranked_chances(model.keywords, *own, offered, top) for own in each]

    def _taken(self, vectors: Floats) -> Floats:
        kind = self.file.features.kind
        assert isinstance(kind, Own)
        if vectors.shape[1:] != (kind.size,):
            raise TagfieldError(
                f"{self.path} is for vectors of {kind.size} values, not of {vectors[0].size}."
            )
        return kind.comparable(vectors, ["the picture"])

    def _describer_for(self, has_vectors: bool) -> Describer:
        features = self.file.features
        if has_vectors != isinstance(features.kind, Own):
            how = "takes no others" if has_vectors else "needs each picture's vector"
            raise TagfieldError(f"{self.path} is for {features.name} features, and {how}.")
        return self._describer

    @cached_property
    def _describer(self) -> Describer:
        features, kind = self.file.features, self.file.features.kind
        describer = kind.load(features.codebook, self._weights, self._progress)
        source = source_of(kind, self._weights) if isinstance(kind, Backbone) else ""
        if why := features.difference(kind.name, source):
            raise TagfieldError(f"{self.path} {why}.")
        return describer

    @cached_property
    def _field(self) -> Field:
        file = self.file
        return file.field or MODELS[file.model].fit(
            file.evidence(), file.parameters, self._progress
        )
