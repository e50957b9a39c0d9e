"""A folder with `pictures` and `labels.jsonl`, whose lines have `file_name` and `keywords`."""

import json
from pathlib import Path

import numpy as np

from tagfield.errors import TagfieldError
from tagfield_datasets.collection import LabelledCollection


def load_listed(directory: Path) -> LabelledCollection:
    """In the order of the lines. Those whose `split` is "test" are the test pictures."""
    if not (listing := directory / "labels.jsonl").is_file():
        raise TagfieldError(f"{directory} has no labels.jsonl.")
    lines = listing.read_text(encoding="utf-8").splitlines()
    records = [json.loads(line) for line in lines if line.strip()]
    by_picture = {record["file_name"]: set(record["keywords"]) for record in records}
    keywords = sorted(set().union(*by_picture.values()))
    is_test = np.array([record.get("split") == "test" for record in records])
    return LabelledCollection.from_keywords(directory / "pictures", by_picture, keywords, is_test)
