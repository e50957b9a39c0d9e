"""Reads with FiftyOne's importers and writes with its exporters, which need no database."""

import json
import os
import sys
from pathlib import Path

import fiftyone as fo
from fiftyone.utils import coco, cvat, data, voc, yolo

pictures, out, back = map(Path, sys.argv[1:])


def read(importer, labels, **options):
    with importer(data_path=str(pictures), labels_path=str(out / labels), **options) as samples:
        return {path: label for path, _, label in samples}


def words(label):
    if isinstance(label, dict):
        return [word for each in label.values() for word in words(each)]
    parts = "classifications" if isinstance(label, fo.Classifications) else "detections"
    return sorted(each.label for each in label[parts]) if label else []


def write(exporter, name, samples, **options):
    folder = str(back / name)
    with exporter(export_dir=folder, rel_dir=str(pictures), **options) as writer:
        for path, label in samples.items():
            writer.export_sample(path, label)


found = {
    "fiftyone": read(data.FiftyOneImageClassificationDatasetImporter, "fiftyone.json"),
    "coco": read(
        coco.COCODetectionDatasetImporter,
        "annotations/instances_all.json",
        label_types="detections",
    ),
}
boxes = {path: label or fo.Detections() for path, label in found["coco"].items()}
plain = {path: k for path, k in boxes.items() if "&" not in f"{path}{words(k)}"}
classes = sorted({word for label in boxes.values() for word in words(label)})
write(data.FiftyOneImageClassificationDatasetExporter, "fiftyone", found["fiftyone"])
write(coco.COCODetectionDatasetExporter, "coco", boxes, classes=classes)
write(voc.VOCDetectionDatasetExporter, "voc", plain)
write(cvat.CVATImageDatasetExporter, "cvat", plain)
write(yolo.YOLOv5DatasetExporter, "yolo", boxes, classes=classes, split="train")
said = {
    name: {os.path.relpath(path, pictures): words(k) for path, k in samples.items()}
    for name, samples in found.items()
}
print(json.dumps(said))
