"""Does the installed Tagfield find pictures by a typed keyword, with no example, with SigLIP 2?"""

import json
import shutil
import subprocess
import sys
import tempfile
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

import tagfield
from tagfield_datasets.sample import SAMPLE_LABELS, SAMPLE_PICTURES

KEYWORDS = ("fruit", "house", "bird")
EACH = 6


def pictures_of(keyword: str) -> list[str]:
    rows = map(json.loads, SAMPLE_LABELS.read_text(encoding="utf-8").splitlines())
    having = (row for row in rows if any(k.split("|")[-1] == keyword for k in row["keywords"]))
    return [row["file_name"] for row in having][:EACH]


def main(folder: Path) -> None:
    subprocess.run(["tagfield-cli", "--version"], check=True)
    import_module("tagfield_gui.application")
    print(f"From {Path(tagfield.__file__).parent}, with tokenizers {version('tokenizers')}")
    truth = {name: keyword for keyword in KEYWORDS for name in pictures_of(keyword)}
    for name in truth:
        shutil.copy(SAMPLE_PICTURES / name, folder)
    with tagfield.open_project(folder) as pictures:
        pictures.index("siglip2")
        pictures.add_keywords(*KEYWORDS)
        best = {name: pictures.suggest(name)[0] for name in truth}
    right = sum(best[name].keyword == keyword for name, keyword in truth.items())
    suggested = sum(best[name].keyword == truth[name] and best[name].suggested for name in truth)
    print(f"Of {len(truth)} pictures, {right} rank their keyword first and {suggested} suggest it")
    if right < 0.8 * len(KEYWORDS) * EACH or suggested < right / 2:
        sys.exit("That is too few.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
