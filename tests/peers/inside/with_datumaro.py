"""Reads CVAT, COCO and class folders with Datumaro, and writes the first two back."""

import json
import sys
from pathlib import Path

from datumaro import AnnotationType, Dataset

out, back = map(Path, sys.argv[1:])
(out / "images").mkdir()
for name, place in (("all", ""), ("train", "train"), ("test", "test")):  # Where it looks for them.
    (out / "images" / name).symlink_to(out / "my pictures" / place)
said = {}
for name, path, format in (
    ("cvat", "cvat.xml", "cvat"),
    ("coco", "annotations/instances_all.json", "coco_instances"),
    ("classes", "classes", "imagenet_with_subset_dirs"),
):
    dataset = Dataset.import_from(str(out / path), format)
    labels = dataset.categories()[AnnotationType.label]
    said[name] = [
        [item.id, item.subset, sorted(labels[each.label].name for each in item.annotations)]
        for item in dataset
    ]
    if name != "classes":
        dataset.export(str(back / name), format)
print(json.dumps(said))
