"""A project whose regions are made up, so that where each keyword is, is known exactly.

A "bird" is one region, and leaves no trace in the picture's vector. "dusk" shows only in that
vector. "twig" is a region that is beside every bird, and in no other picture.
"""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from tagfield.editing.tagging import tag
from tagfield.features.kinds import KINDS
from tagfield.imaging.digest import digest_of
from tagfield.indexing import scan
from tagfield.project import Project
from tagfield.regions import Spot, packed

PICTURES, DONE = 90, 60
ROWS, COLUMNS, COUNT, SIZE = 4, 6, 24, 384
LAYOUT = np.arange(COUNT).reshape(ROWS, COLUMNS).repeat(3, axis=0).repeat(3, axis=1)


def unit(vectors):
    return (vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)).astype(np.float32)


def place_of(region):
    row, column = divmod(int(region), COLUMNS)
    return Spot(column / COLUMNS, row / ROWS, (column + 1) / COLUMNS, (row + 1) / ROWS)


def is_within(point, spot):
    return spot.left <= point[0] <= spot.right and spot.top <= point[1] <= spot.bottom


def made_up_regions(twig=0.0):
    """The records, which pictures have a bird, and its region. The twig's is 12 further on."""
    rng = np.random.default_rng(0)
    looks, vectors = (
        unit(rng.normal(size=(2, SIZE))),
        unit(rng.normal(size=(PICTURES, COUNT, SIZE))),
    )
    has_bird, places = np.arange(PICTURES) % 3 == 0, rng.integers(COUNT, size=PICTURES)
    vectors[has_bird, places[has_bird]] += 2 * looks[0]
    vectors[has_bird, (places[has_bird] + 12) % COUNT] += twig * looks[1]
    return np.stack([packed(each, LAYOUT) for each in vectors]), has_bird, places


@dataclass
class Garden:
    project: Project
    records: np.ndarray
    has_bird: np.ndarray
    places: np.ndarray

    def id(self, number):
        return self.project.picture(name(number)).id

    def keyword(self, text):
        return self.project.vocabulary.require(text)

    def store_regions(self, numbers=range(PICTURES)):
        """As indexing does: the regions, and then the vector once more."""
        cache = self.project.cache
        contents = {n: self.project.picture(name(n)).content for n in numbers}
        cache.regions.put("dinov2", [(c, self.records[n].tobytes()) for n, c in contents.items()])
        cache.put_vectors("dinov2", [(c, _vector(n)) for n, c in contents.items()])


def name(number):
    return f"{number:02}.png"


def make_garden(folder, twig=0.0, regions=True):
    folder.mkdir(exist_ok=True)
    for number in range(PICTURES):
        Image.new("RGB", (72, 48), (100 + number, 200, 150)).save(folder / name(number))
    project = Project(folder)
    scan(project)
    read = [p._replace(content=digest_of(folder / p.path)) for p in project.pictures]
    project.pictures.save(picture._replace(width=72, height=48) for picture in read)
    garden = Garden(project, *made_up_regions(twig))
    contents = [project.picture(name(number)).content for number in range(PICTURES)]
    project.cache.put_vectors("dinov2", zip(contents, map(_vector, range(PICTURES)), strict=True))
    if regions:
        garden.store_regions()
    project.configure(features="dinov2", context=False)
    tag(project, [garden.id(n) for n in range(0, DONE, 3)], confirm=["bird"])
    tag(project, [garden.id(n) for n in range(DONE) if _is_dusk(n)], confirm=["dusk"])
    tag(project, [garden.id(n) for n in range(DONE)], done=True)
    return garden


def _is_dusk(number):
    return number % 4 == 1


def _vector(number):
    vector = unit(np.random.default_rng(1 + number).normal(size=KINDS["dinov2"].size))
    vector[0] += _is_dusk(number)
    return unit(vector)
