"""Loads an image folder, Parquet and class folders with `datasets`, and writes class ids back."""

import json
import sys
from pathlib import Path

from datasets import ClassLabel, Image, List, load_dataset

pictures, out, back = map(Path, sys.argv[1:])
folder = load_dataset("imagefolder", data_dir=str(pictures))
assert all(row["image"].size for part in folder.values() for row in part)
folder = folder.cast_column("image", Image(decode=False))
rows = [(split, row) for split, part in folder.items() for row in part]
table = load_dataset("parquet", data_files=str(out / "table.parquet"), split="train")
names = sorted({keyword for keywords in table["keywords"] for keyword in keywords or ()})
back.mkdir()
table.cast_column("keywords", List(ClassLabel(names=names))).to_parquet(back / "ids.parquet")
classes = load_dataset("imagefolder", data_dir=str(out / "classes"))
said = {
    "folder": {
        Path(row["image"]["path"]).relative_to(pictures).as_posix(): [split, row["keywords"]]
        for split, row in rows
    },
    "classes": {
        split: part.features["label"].int2str(part["label"]) for split, part in classes.items()
    },
}
print(json.dumps(said))
