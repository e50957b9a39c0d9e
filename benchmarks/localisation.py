"""How often a map's peak is in a true box, and what pointing gains over only confirming.

    python -m benchmarks.localisation FOLDER [--features F]

FOLDER has `pictures` and `labels.jsonl`, whose lines have `split` and `boxes` too. Each share is
averaged by keyword, then over keywords, on the true keywords of the first 300 test pictures.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.projects import indexed, keyword_ids
from benchmarks.scoring import answers_of
from tagfield.cli.console import print_table
from tagfield.editing import point
from tagfield.exchange.boxes import with_boxes
from tagfield.exchange.importing import apply_import, plan_file
from tagfield.learning import locate
from tagfield.learning.training import train
from tagfield.project import Project
from tagfield.regions import Spot
from tagfield_datasets.listed import load_listed

Line = dict[str, Any]

SCORED = 300
POINTED = 5


def peaks_in_boxes(project: Project, lines: list[Line]) -> tuple[float, float]:
    """The share for the maps' peaks, and that for the pictures' centres."""
    boxes: defaultdict[str, defaultdict[int, list[list[float]]]]
    boxes = defaultdict(lambda: defaultdict(list))
    for line in [line for line in lines if line["split"] == "test"][:SCORED]:
        picture = project.picture(line["file_name"])
        for keyword, *box in line["boxes"]:
            boxes[keyword][picture.id].append(np.divide(box, (picture.width, picture.height) * 2))

    def is_inside(x: float, y: float, own: list[list[float]]) -> bool:
        return any(left <= x <= right and top <= y <= bottom for left, top, right, bottom in own)

    shares = []
    for keyword, own in boxes.items():
        found = locate(project, list(own), project.vocabulary.require(keyword))
        hits = [[is_inside(*xy, own[f.picture]) for xy in (f.peak, (0.5, 0.5))] for f in found]
        shares.append(np.mean(hits, axis=0))
    peak, centre = np.mean(shares, axis=0)
    return peak, centre


def first_few(lines: list[Line]) -> Iterator[Line]:
    """Each keyword, with its boxes, on its first pictures alone."""
    seen: defaultdict[str, int] = defaultdict(int)
    for line in lines:
        keywords = [keyword for keyword in line["keywords"] if seen[keyword] < POINTED]
        for keyword in keywords:
            seen[keyword] += 1
        if keywords:
            boxes = [box for box in line["boxes"] if box[0] in keywords]
            yield line | {"keywords": keywords, "boxes": boxes}


def bring_in(project: Project, lines: list[Line], complete: bool, boxes: bool = False) -> None:
    path = project.directory / "labels.jsonl"
    kept = ({key: line[key] for key in ("file_name", "keywords", "boxes")} for line in lines)
    path.write_text("\n".join(map(json.dumps, kept)), encoding="utf-8")
    plan = replace(plan_file(project, path), complete=complete)
    apply_import(project, with_boxes(project, plan) if boxes else plan)


def click_instead(project: Project) -> None:
    for keyword, spots in project.catalog.spots().items():
        for picture, (left, top, right, bottom) in spots.items():
            point(project, picture, keyword, Spot.checked((left + right) / 2, (top + bottom) / 2))


def run(folder: Path, features: str, done: int, few: str = "") -> list[str]:
    """`done` pictures have all their keywords; `few` is what is done to five of each keyword."""
    collection = load_listed(folder)
    text = (folder / "labels.jsonl").read_text(encoding="utf-8")
    lines = [json.loads(line) for line in text.splitlines()]
    training = [line for line in lines if line["split"] == "train"]
    with indexed(collection, features) as project:
        keyword_ids(project, collection)
        if done:
            bring_in(project, training[:done], complete=True)
        if few:
            bring_in(project, list(first_few(training)), complete=False, boxes=few != "confirmed")
        if few == "clicked":
            click_instead(project)
        train(project)
        peak, centre = peaks_in_boxes(project, lines)
        precision = answers_of(project, collection).figures()[0]
    return [f"{done:,}", few, precision, f"{peak:.3f}", f"{centre:.3f}"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--features", default="dinov2")
    arguments = parser.parse_args()
    cases = [(0, "")] * (arguments.features == "siglip2")
    cases += [
        (0, "confirmed"),
        (0, "clicked"),
        (0, "boxed"),
        (100, ""),
        (1000, ""),
        (1000, "boxed"),
    ]
    print_table(
        ("done", "five of each", "mAP", "peak in a box", "centre in a box"),
        [run(arguments.folder, arguments.features, *case) for case in cases],
    )
