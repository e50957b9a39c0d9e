"""Small real picture files with made-up features of their own, so that no backbone is needed."""

import numpy as np
from PIL import Image

import tagfield
from tests.scenes import scenes

KEYWORDS = ("Birds|heron", "marsh", "Birds|gull", "sea", "People|Zebedee", "boat")
VECTORS, TRUTH = scenes(120)
TRAINING, OTHERS = range(80), range(80, 120)


def name(number):
    return f"outing/p{number:03}.png"


def save_pictures(folder, numbers):
    """Returns the table of their features."""
    (folder / "outing").mkdir(parents=True, exist_ok=True)
    for number in numbers:
        pixels = np.random.default_rng(number).integers(0, 256, (24, 24, 3), np.uint8)
        Image.fromarray(pixels).save(folder / name(number))
    table = folder.with_name(f"{folder.name}-{numbers[0]}.npz")
    np.savez(table, names=[name(number) for number in numbers], vectors=VECTORS[numbers])
    return table


def keywords_of(number):
    return [keyword for keyword, on in zip(KEYWORDS, TRUTH[number], strict=True) if on]


def make_aviary(folder):
    """An open collection whose `TRAINING` pictures are done, and `OTHERS` untagged."""
    table = save_pictures(folder, range(120))
    collection = tagfield.open_project(folder)
    collection.import_features(table)
    collection.add_keywords(*KEYWORDS)
    for number in TRAINING:
        collection.tag(name(number), add=keywords_of(number), done=True)
    return collection
