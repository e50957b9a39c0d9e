"""Projects to measure on. A collection is indexed once, and each measurement gets a copy."""

import json
import os
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from operator import attrgetter
from pathlib import Path

import numpy as np
from PIL import Image

from tagfield.arrays import Bools, Floats, Ints
from tagfield.cli.console import progress_bar
from tagfield.editing.keywords import add_keywords
from tagfield.exchange.importing import apply_import, plan_file
from tagfield.indexing import index, scan
from tagfield.indexing.noting import facts_stamp
from tagfield.indexing.outside_edits import STAMPED, keywords_stamp
from tagfield.learning.evidence import project_vectors
from tagfield.project import Project
from tagfield.runtime.directories import cache_directory
from tagfield.store.records import Picture, Source, State
from tagfield_datasets.collection import LabelledCollection

LARGE_KEYWORDS = 500
LARGE_LABELLED_SHARE = 0.2
_PERTURBATION = 0.35
_FILES = 64
_PER_FOLDER = 1000


@contextmanager
def indexed(
    collection: LabelledCollection, features: str, context: bool = False
) -> Iterator[Project]:
    """A throwaway project on the collection, with features and no keywords.

    Context is off unless asked for: Corel5k's numbers tell the CD, which the papers did not use.
    """
    name = f"{zlib.crc32(str(collection.root.resolve()).encode()):08x}-{features}"
    kept = cache_directory() / "benchmarks" / name
    if not (kept / "complete").exists():
        kept.parent.mkdir(parents=True, exist_ok=True)
        with Project(collection.root, kept) as project, progress_bar() as progress:
            index(project, features, progress)
        (kept / "complete").touch()
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(kept, Path(scratch, "p"), ignore=shutil.ignore_patterns("thumb*"))
        with Project(collection.root, copy) as project:
            project.configure(context=context)
            yield project


def picture_ids(project: Project, collection: LabelledCollection) -> Ints:
    return np.array([project.picture(name).id for name in collection.pictures])


def vectors_of(project: Project, collection: LabelledCollection) -> Floats:
    space = project_vectors(project).space
    return space.block(space.names[0], picture_ids(project, collection))


def keyword_ids(project: Project, collection: LabelledCollection) -> Ints:
    """Adds the collection's keywords by name, where they are not there yet."""
    return np.array(add_keywords(project, collection.keywords))


def import_labels(
    project: Project,
    collection: LabelledCollection,
    rows: Ints,
    labels: Bools | None = None,
    complete: bool = True,
) -> None:
    """Import the keywords of some pictures from JSON Lines, as a person would."""
    labels = collection.labels if labels is None else labels
    names, path = np.array(collection.keywords), project.directory / "labels.jsonl"
    lines = (
        json.dumps({"file_name": collection.pictures[row], "keywords": names[labels[row]].tolist()})
        for row in rows
    )
    path.write_text("\n".join(lines), encoding="utf-8")
    apply_import(project, replace(plan_file(project, path), complete=complete))


def large_project(
    folder: Path, pictures: int, collection: LabelledCollection, done: int | None = None
) -> None:
    """Make a project of any size in `folder`: small generated files that carry perturbed copies of
    the collection's DINOv2 features, and 500 keywords, with `done` pictures labelled, or a fifth.

    The copies follow the collection's order and have times, so that neighbours say something.
    """
    with indexed(collection, "dinov2") as source:
        vectors = vectors_of(source, collection)
        regions = source.regions.current(project_vectors(source))
        assert regions is not None
        records = regions.read(picture_ids(source, collection))
    rng = np.random.default_rng(0)
    names, labels = _widened(collection, vectors, rng)
    originals = np.resize(np.argsort([Path(name).name for name in collection.pictures]), pictures)
    folder.mkdir(parents=True)
    with Project(folder) as project:
        _make_files(folder, pictures, rng)
        scan(project)  # Without the scan's own stamps, the next one would read every file.
        found = sorted(project.pictures, key=lambda picture: picture.path)
        made = project.pictures.save(
            _as_read(picture, rng.bytes(16).hex(), taken)
            for picture, taken in zip(found, _times(pictures, rng), strict=True)
        )
        with project.database.transaction() as connection:
            stamps = ((p.id, keywords_stamp(*attrgetter(*STAMPED)(p))) for p in made)
            connection.executemany(
                """INSERT INTO last_read VALUES (?, ?, '{"inside": {}}')""", stamps
            )
        for start in range(0, pictures, 10_000):
            some = slice(start, start + 10_000)
            copies = _perturbed(vectors[originals[some]], rng)
            contents = [picture.content for picture in made[some]]
            own = (records[original].tobytes() for original in originals[some])
            project.cache.regions.put("dinov2", zip(contents, own, strict=True))
            project.cache.put_vectors("dinov2", zip(contents, copies, strict=True))
        project.configure(features="dinov2")
        labelled = rng.permutation(pictures)[: done or int(LARGE_LABELLED_SHARE * pictures)]
        with project.edit("Import") as edit:
            keywords = [edit.keyword(name) for name in names]
            for at, column in zip(*np.nonzero(labels[originals[labelled]]), strict=True):
                picture = made[labelled[at]].id
                edit.decide(picture, keywords[column], State.CONFIRMED, Source.IMPORTED)
            edit.mark_done((made[at].id for at in labelled), keywords)


def _widened(
    collection: LabelledCollection, vectors: Floats, rng: np.random.Generator
) -> tuple[list[str], Bools]:
    """Further keywords are halves of the frequent ones, cut by a random plane."""
    halved = collection.most_frequent(LARGE_KEYWORDS - len(collection.keywords))
    sides = (vectors - vectors.mean(axis=0)) @ rng.normal(size=(vectors.shape[1], len(halved))) > 0
    names = [*collection.keywords, *(f"{collection.keywords[k]} 2" for k in halved)]
    return names, np.hstack([collection.labels, collection.labels[:, halved] & sides])


def _perturbed(vectors: Floats, rng: np.random.Generator) -> Floats:
    noise = rng.standard_normal(vectors.shape, np.float32) / np.sqrt(vectors.shape[1])
    copies = vectors + _PERTURBATION * noise
    return copies / np.linalg.norm(copies, axis=1, keepdims=True)


def _as_read(picture: Picture, content: str, taken: str) -> Picture:
    noted = facts_stamp(picture.size, picture.modified, picture.sidecar)
    return picture._replace(content=content, width=192, height=128, taken=taken, noted=noted)


def _times(count: int, rng: np.random.Generator) -> list[str]:
    """Half a minute apart, with a day's pause after about a hundred."""
    gaps = rng.exponential(np.where(rng.random(count) < 0.01, 86_400, 30)).astype("m8[s]")
    return (np.datetime64("1995-01-01T09:00:00") + gaps.cumsum()).astype(str).tolist()


def _make_files(folder: Path, count: int, rng: np.random.Generator) -> None:
    """Hard links to a few files, so that a million take no room."""
    for number in range(count):
        name = f"{number // _PER_FOLDER:03}/{number:06}.jpg"
        (folder / name).parent.mkdir(exist_ok=True)
        if number < _FILES:
            blotches = Image.fromarray(rng.integers(0, 256, (3, 4, 3), np.uint8))
            blotches.resize((192, 128), Image.Resampling.BICUBIC).save(folder / name)
        else:
            os.link(folder / f"000/{number % _FILES:06}.jpg", folder / name)
