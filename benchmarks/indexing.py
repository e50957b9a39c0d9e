"""Indexing 12-megapixel JPEGs with `dinov2`, against Pillow, `transformers` and PyTorch.

    python -m benchmarks.indexing [FOLDER] [--pictures N]

FOLDER holds a camera's JPEGs and is only read. Without it, grainy pictures of that size are made.
Both sides write a thumbnail for each picture. Tagfield's time is the whole of `index` on a new
project, with loading its model; the baseline's model is loaded beforehand.
"""

import argparse
import io
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps

from benchmarks.backbone import BATCH, Reference
from tagfield.features.backbones import dinov2
from tagfield.features.backbones.weights import DINOV2
from tagfield.imaging.thumbnails import THUMBNAIL_SIDE
from tagfield.indexing import index
from tagfield.progress import silent
from tagfield.project import Project

SIZE = (4000, 3000)
GRAIN = 4
"""With quality 92, this gives files as large as a phone's."""


def make_photographs(folder: Path, count: int) -> None:
    random = np.random.default_rng(0)
    grain = random.normal(0, GRAIN, (SIZE[1], SIZE[0], 1)).astype(np.int16)
    for number in range(count):
        blotches = random.integers(20, 236, (30, 40, 3), np.int16)
        pixels = (cv2.resize(blotches, SIZE) + grain).astype(np.uint8)
        Image.fromarray(pixels).save(folder / f"{number:04}.jpg", quality=92)


def tagfield(folder: Path, scratch: Path) -> tuple[float, list[Path]]:
    dinov2.picture_tower(None, silent)  # The download and the conversion happen once for a machine.
    start = time.perf_counter()
    with Project(folder, scratch / "project") as project:
        index(project, "dinov2")
        paths = [folder / picture.path for picture in project.pictures if picture.content]
    return time.perf_counter() - start, paths


def plain(paths: list[Path]) -> float:
    reference = Reference(DINOV2)
    start = time.perf_counter()
    for at in range(0, len(paths), BATCH):
        images = [ImageOps.exif_transpose(Image.open(path)) for path in paths[at : at + BATCH]]
        reference.embed(reference.prepare(images))
        for image in images:
            image.thumbnail((THUMBNAIL_SIDE, THUMBNAIL_SIDE))
            image.save(io.BytesIO(), "JPEG")
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--pictures", type=int, default=96, help="how many to make")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.folder or Path(scratch)
        if not arguments.folder:
            make_photographs(folder, arguments.pictures)
        ours, paths = tagfield(folder, Path(scratch))
        baseline = plain(paths)
        megabytes = np.mean([path.stat().st_size for path in paths]) / 1e6
    print(f"{len(paths):,} pictures of {megabytes:.1f} MB")
    print(f"Tagfield {len(paths) / ours:6.1f} pictures/s")
    print(f"baseline {len(paths) / baseline:6.1f} pictures/s")
    print(f"{baseline / ours:.1f} times as fast")


if __name__ == "__main__":
    main()
