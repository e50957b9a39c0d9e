"""A collection's times, places and names, and other ones made up for the same pictures."""

import hashlib
import json
import posixpath
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
from pathlib import Path
from typing import Self

import numpy as np

from tagfield.arrays import Bools
from tagfield.project import Project
from tagfield.store.records import Status
from tagfield_datasets.collection import LabelledCollection
from tagfield_datasets.listed import load_listed

LEAST_PICTURES = 10
_DEGREES_A_DAY = 0.05
"""How far the made-up photographer strays in a day: some five kilometres."""


@dataclass(frozen=True)
class Circumstances:
    """Each list follows `collection.pictures`."""

    collection: LabelledCollection
    names: list[str]
    times: list[str]
    positions: list[tuple[float, float]] | None = None

    @classmethod
    def of(cls, collection: LabelledCollection) -> Self:
        return cls(collection, list(collection.pictures), [""] * len(collection.pictures))

    def imposed_on(self, project: Project) -> LabelledCollection:
        """Change a project's records, not its files. Pictures that are not listed go missing."""
        own, records = {name: at for at, name in enumerate(self.collection.pictures)}, []
        for picture in project.pictures:
            if (at := own.get(picture.path)) is None:
                records.append(picture._replace(status=Status.MISSING, content="", taken=""))
            else:
                north, east = self.positions[at] if self.positions else (None, None)
                picture = picture._replace(path=self.names[at], taken=self.times[at])
                records.append(picture._replace(latitude=north, longitude=east))
        project.pictures.save(records)
        return replace(self.collection, pictures=tuple(self.names))

    def part(self, keep: Bools) -> "Circumstances":
        """Some pictures, with the keywords that are on enough of them."""
        whole = self.collection
        common = whole.labels[keep].sum(axis=0) >= LEAST_PICTURES
        pictures, keywords = compress(whole.pictures, keep), compress(whole.keywords, common)
        labels, is_test = whole.labels[keep][:, common], whole.is_test[keep]
        part = LabelledCollection(whole.root, tuple(pictures), tuple(keywords), labels, is_test)
        return Circumstances(part, [*compress(self.names, keep)], [*compress(self.times, keep)])

    def shuffled(self, rng: np.random.Generator) -> Self:
        order = rng.permutation(len(self.names))
        names, times = ([each[at] for at in order] for each in (self.names, self.times))
        return replace(self, names=names, times=times)

    def undated(self) -> Self:
        return replace(self, times=[""] * len(self.times))

    def unnumbered(self) -> Self:
        digests = (hashlib.sha1(name.encode()).hexdigest() for name in self.names)
        hashed = replace(self, names=[f"{digest}.jpg" for digest in digests])
        return hashed.in_folders([posixpath.dirname(name) for name in self.names])

    def in_folders(self, folders: Sequence[str]) -> Self:
        files = map(posixpath.basename, self.names)
        return replace(self, names=list(map(posixpath.join, folders, files)))

    def in_day_folders(self) -> Self:
        """Named without the year, which is a keyword."""
        return self.in_folders([time[2:10].replace("-", "") for time in self.times])

    def wandering(self, rng: np.random.Generator) -> Self:
        """Positions along a random walk in time. They know nothing of the keywords."""
        days = np.array(self.times, "datetime64[s]").astype(float) / 86400
        order = np.argsort(days)
        strides = _DEGREES_A_DAY * np.sqrt(np.diff(days[order], prepend=days.min()))
        walk = (strides[:, None] * rng.normal(size=(len(days), 2))).cumsum(axis=0)
        return replace(self, positions=[(40 + y, x) for y, x in walk[order.argsort()].tolist()])


def load_archive(folder: Path) -> Circumstances:
    """The pictures of the photo archive that have a time."""
    collection = load_listed(folder)
    lines = (folder / "labels.jsonl").read_text(encoding="utf-8").splitlines()
    times = [json.loads(line)["taken"] or "" for line in lines if line.strip()]
    archive = Circumstances(collection, list(collection.pictures), times)
    return archive.part(np.array(times) != "")
