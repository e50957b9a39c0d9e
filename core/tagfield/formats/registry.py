"""Every format of keyword files. A new one is a module with `FORMATS`, and its name here."""

from importlib import import_module

from tagfield.formats.source import Format

_MODULES = (
    "parquet",
    "workbook",
    "skos_files",
    "yolo",
    "voc",
    "cvat",
    "lossless",
    "coco",
    "data_frames",
    "fiftyone",
    "label_studio",
    "jsonl",
    "class_list",
    "table_files",
    "vocabulary_files",
)
"""In the order in which they are asked whether a file is theirs: the more particular first."""

FILE_FORMATS: dict[str, Format] = {
    each.name: each for name in _MODULES for each in import_module(f"{__package__}.{name}").FORMATS
}
IMPORT_FORMATS = {name: each for name, each in FILE_FORMATS.items() if each.read}
SUFFIXES = sorted({suffix for each in IMPORT_FORMATS.values() for suffix in each.suffixes})
