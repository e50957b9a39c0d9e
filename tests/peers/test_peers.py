"""The real programs read our exports, and we read what they write. Run by `make test-peers`."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from tagfield.editing import keywords
from tagfield.editing.splitting import split_by_folders
from tagfield.editing.tagging import tag
from tagfield.exchange.exporting import export
from tagfield.exchange.importing import apply_import, plan_file
from tagfield.formats.cvat import label_for
from tagfield.indexing import add_folder, scan
from tagfield.project import Project
from tests.folders import confirmed, make_pictures, scanned

PEERS = os.environ.get("TAGFIELD_PEERS")
pytestmark = pytest.mark.skipif(not PEERS, reason="`make test-peers` installs the other programs")

LONG = "Places|Europe|France|Auvergne-Rhône-Alpes|Métropole de Lyon|Croix-Rousse"
TRUTH = {
    "train/été 2024/a, b.jpg": ["Animals|heron", "Paris, Texas"],
    "train/été 2024/#1 & 2+3.jpg": ["Animals|élan", LONG],
    "train/plain.jpg": [],
    "test/sub/c.jpg": ["Animals|heron", "東京 & <co>"],
    "test/sub/d.jpg": ["Animals|élan"],
}
SPLITS = {name: name.partition("/")[0] for name in TRUTH}
QUIET = {
    "COLLECT_ANALYTICS": "false",
    "DO_NOT_TRACK": "1",
    "FIFTYONE_DISABLE_SERVICES": "1",
    "FIFTYONE_DO_NOT_TRACK": "true",
    "FRONTEND_SENTRY_DSN": "",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_HUB_OFFLINE": "1",
    "LATEST_VERSION_CHECK": "false",
    "SENTRY_DSN": "",
}
"""No telemetry, no look for updates, and no download."""
FILES = {
    "label-studio": "tasks.json",
    "fiftyone": "fiftyone.json",
    "coco": "annotations/instances_all.json",
    "cvat": "cvat.xml",
    "parquet": "table.parquet",
    "class-folders": "classes",
}


@pytest.fixture
def out(tmp_path):
    """Every export, beside the folder `my pictures`."""
    with scanned(tmp_path / "my pictures", TRUTH) as project:
        for name, words in TRUTH.items():
            tag(project, [project.picture(name).id], confirm=words, done=True)
        keywords.update(project, project.vocabulary.require("Animals"), one_of=True)
        split_by_folders(project, [picture.id for picture in project.pictures])
        for format, name in FILES.items():
            export(project, format, tmp_path / name)
        export(project, "jsonl", project.folder / "metadata.jsonl")
    return tmp_path


@pytest.fixture
def further(out):
    """The same, with one more picture in a folder that does not lie beside the first."""
    with Project(out / "my pictures") as project:
        add_folder(project, make_pictures(out / "drives" / "one", ["sub/e.jpg"]), "N")
        scan(project)
        tag(project, [project.picture("N:sub/e.jpg").id], confirm=["far"])
        for format in ("label-studio", "fiftyone", "coco"):
            export(project, format, out / FILES[format])
    return out


def run(peer, out, *paths):
    script = Path(__file__).parent / "inside" / f"with_{peer.replace('-', '_')}.py"
    (home := out / "home").mkdir(exist_ok=True)
    done = subprocess.run(
        [Path(PEERS, peer, "bin", "python"), script, *(out / path for path in paths)],
        env={"HOME": str(home), "PATH": os.defpath, "PYTHONUTF8": "1", **QUIET},
        cwd=home,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr[-3000:]
    return json.loads(done.stdout.splitlines()[-1])


def assert_comes_back(out, path, splits=None, lost=()):
    """Into a new project, which knows only the one keyword that CVAT cannot spell out."""
    kept = {name: set(words) for name, words in TRUTH.items() if name not in lost}
    with Project(out / "my pictures", out / f"{path.replace('/', ' ')} project") as project:
        keywords.add_keywords(project, [LONG])
        apply_import(project, plan_file(project, out / path))
        assert confirmed(project) == {name: words for name, words in kept.items() if words}, path
        assert {project.pictures[p].path for p in project.catalog.done} == set(kept), path
        found = {project.pictures[p].path: split for p, split in project.catalog.splits.items()}
        assert splits is None or found == splits


def test_label_studio(out):
    paths = ("tasks.json", "tasks.labeling-config.xml", "back.json", "my pictures")
    said = run("label-studio", out, *paths)
    assert said["statuses"] == [200] * len(TRUTH)
    assert set(said["choices"]) >= {word for words in TRUTH.values() for word in words}
    assert_comes_back(out, "back.json", SPLITS)


def test_fiftyone(out):
    assert run("fiftyone", out, "my pictures", "", "back") == {"fiftyone": TRUTH, "coco": TRUTH}
    # It writes null for no keywords, and leaves "&" bare in XML, so those are kept from it.
    bare = [name for name, words in TRUTH.items() if "&" in f"{name}{words}"]
    lost = {"fiftyone": ["train/plain.jpg"], "voc": bare, "cvat": bare, "coco": (), "yolo": ()}
    for folder, names in lost.items():
        assert_comes_back(out, f"back/{folder}", lost=names)


def test_a_further_folder(further):
    paths = ("tasks.json", "tasks.labeling-config.xml", "back.json", "my pictures", "drives/one")
    assert run("label-studio", further, *paths)["statuses"] == [200] * (len(TRUTH) + 1)
    truth = TRUTH | {"../drives/one/sub/e.jpg": ["far"]}
    assert run("fiftyone", further, "my pictures", "", "back") == {"fiftyone": truth, "coco": truth}


def test_datumaro(out):
    said, stems = run("datumaro", out, "", "back"), {n.removesuffix(".jpg"): n for n in TRUTH}
    assert {stems[stem]: words for stem, _, words in said["coco"]} == TRUTH
    assert {stems[stem]: (split, words) for stem, split, words in said["cvat"]} == {
        name: (SPLITS[name], sorted(map(label_for, words))) for name, words in TRUTH.items()
    }
    assert sorted((split, *words) for _, split, words in said["classes"]) == [
        (split, animal) for split in ("test", "train") for animal in ("heron", "élan")
    ]
    assert_comes_back(out, "back/cvat", SPLITS)
    assert_comes_back(out, "back/coco")


def test_pycocotools(out):
    assert run("pycocotools", out, FILES["coco"]) == TRUTH


def test_datasets(out):
    said = run("datasets", out, "my pictures", "", "back")
    assert {name: (split, sorted(words)) for name, (split, words) in said["folder"].items()} == {
        name: (SPLITS[name], words) for name, words in TRUTH.items()
    }
    assert said["classes"] == {"train": ["heron", "élan"], "test": ["heron", "élan"]}
    assert_comes_back(out, "back/ids.parquet", SPLITS)
