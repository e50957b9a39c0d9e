"""Data sets as their tools leave them: layouts, class ids, guesses and splits."""

import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tagfield.editing.tagging import tag
from tagfield.errors import TagfieldError
from tagfield.exchange.boxes import with_boxes
from tagfield.exchange.importing import apply_import, plan_file, plan_folder_names
from tagfield.store.records import Source, State
from tests.folders import confirmed, import_text, scanned

A, B, C = "train/a.jpg", "test/a.jpg", "test/c d.jpg"
TRUTH = {A: {"tiger"}, B: {"red deer"}}
SPLITS = {A: "train", B: "test"}


def voc(name, *keywords):
    box = "<bndbox><xmin>0</xmin><ymin>0</ymin><xmax>12</xmax><ymax>8</ymax></bndbox>"
    part = "<part><name>head</name></part>"
    objects = "".join(f"<object><name>{k}</name>{box}{part}</object>" for k in keywords)
    return f"<annotation><folder>old</folder><filename>{name}</filename>{objects}</annotation>"


def coco(name, keyword):
    annotations = [{"image_id": 1, "category_id": 4}]
    images, categories = [{"id": 1, "file_name": name}], [{"id": 4, "name": keyword}]
    return json.dumps({"images": images, "categories": categories, "annotations": annotations})


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def load(project, path, **options):
    apply_import(project, plan := plan_file(project, path, **options))
    return plan


def splits_of(project):
    return {project.pictures[p].path: split for p, split in project.catalog.splits.items()}


def answers(project, name):
    """+ confirmed, ~ accepted in bulk, - rejected, and "done"."""
    picture, path = project.picture(name).id, project.vocabulary.path
    marks = {
        ("~" if each.source == Source.BULK else "+" if each.state == State.CONFIRMED else "-")
        + path(keyword)
        for keyword, each in project.catalog.decisions_on(picture).items()
    }
    return " ".join(sorted(marks) + ["done"] * (picture in project.catalog.done))


@pytest.fixture
def data(tmp_path):
    with scanned(tmp_path / "set", [A, B, C]) as project:
        yield project


@pytest.fixture
def two(tmp_path):
    with scanned(tmp_path / "two", ["a.jpg", "b.jpg"]) as project:
        yield project


CARD = "---\ndataset_info:\n  features:\n  - name: label\n    dtype:\n      class_label:\n"
FOLDERS = {
    "YOLO": {
        "classes.txt": "tiger\nred deer\n",
        "train/a.txt": "0 .5 .5 .2 .2\n",
        "test/a.txt": "1 .1 .1 .2 .2 .3 .1\n",
    },
    "Pascal VOC": {"train/a.xml": voc("a.jpg", "tiger"), "test/a.xml": voc("a.jpg", "red deer")},
    "COCO": {
        "annotations/instances_train2017.json": coco(A, "tiger"),
        "test/_annotations.coco.json": coco("a.jpg", "red deer"),
    },
    "JSON Lines": {
        "README.md": CARD + "        names:\n          '0': tiger\n          '1': red deer\n---\n",
        "train/metadata.jsonl": '{"file_name": "a.jpg", "label": 0}',
        "test/metadata.jsonl": '{"file_name": "a.jpg", "label": 1}',
    },
    "List of names and classes": {
        "classes.txt": "1 tiger\n2 red deer\n",
        "train.txt": f"{A} 1\n",
        "test.txt": f"{B} 2\n",
    },
}


@pytest.mark.parametrize("format", FOLDERS)
def test_a_folder_gives_keywords_and_splits_in_one_step(data, format):
    write(data.folder, FOLDERS[format])
    assert load(data, data.folder).format == format
    assert (confirmed(data), splits_of(data)) == (TRUTH, SPLITS)
    assert answers(data, C) == ""
    data.journal.undo()
    assert not confirmed(data) and not splits_of(data)


def test_a_folder_of_several_formats_asks(data):
    write(data.folder, FOLDERS["COCO"] | {"guesses.csv": f"file,label\n{A},cat"})
    with pytest.raises(TagfieldError, match=r"coco .*csv .*--format"):
        load(data, data.folder)
    assert "guesses.csv was left out" in load(data, data.folder, format="coco").notes[0]
    assert confirmed(data) == TRUTH


@pytest.mark.parametrize("given", ["data.yaml", "", "labels"])
def test_yolo_with_its_yaml(tmp_path, given):
    names = [f"images/{name}.jpg" for name in ("train/a", "train/b", "val/a", "val/c", "val/d")]
    settings = "path: /gone/set\ntrain: ../images/train\nval: [images/val]\nnames: [no, '007']\n"
    with scanned(tmp_path / "set", names) as project:
        labels = {"train/a": "0 0.5 0.5 0.5 1\n", "train/b": "", "val/a": "1 .5 .5 .2 .2"}
        labels["val/c"] = "1 .5 .5 .2 .2 0.3"
        write(project.folder, {f"labels/{name}.txt": text for name, text in labels.items()})
        write(project.folder, {"data.yaml": settings})
        apply_import(project, with_boxes(project, plan_file(project, project.folder / given)))
        assert [answers(project, n) for n in names] == ["+no done", "done", "+007 done", "", ""]
        assert [splits_of(project)[n] for n in names[1:3]] == ["train", "validation"]
        spot = project.catalog.spot(project.picture(names[0]).id, project.vocabulary.require("no"))
        assert spot == (0.25, 0, 0.75, 1)
        write(project.folder, {"labels/train/b.txt": "2 .5 .5 .2 .2"})
        with pytest.raises(TagfieldError, match=r"b\.txt has class 2"):
            plan_file(project, project.folder / given)


def test_voc_takes_its_splits_from_the_image_sets(two, tmp_path):
    sets = {"trainval": "a\nb", "val": "b", "tiger_train": "a  1\nb -1"}
    write(tmp_path / "voc", {f"ImageSets/Main/{name}.txt": text for name, text in sets.items()})
    files = {"a.xml": voc("a.jpg", "tiger"), "b.xml": voc("b.jpg"), "c.xml": "<annotation>"}
    write(tmp_path / "voc/Annotations", files)
    assert "c.xml was left out" in load(two, tmp_path / "voc").notes[0]
    assert [answers(two, "a.jpg"), answers(two, "b.jpg")] == ["+tiger done", "done"]
    assert splits_of(two) == {"a.jpg": "train", "b.jpg": "validation"}


BY_COLUMN = {"file": {"0": A, "1": B}, "labels": {"0": ["tiger"], "1": ["red deer"]}}
ROWS = [[A, "tiger"], [B, "red deer"]]


@pytest.mark.parametrize(
    "content",
    [
        f"{A} tiger\n{B} red deer\n",
        f"# Labels\n\n{A}   tiger\n{B}\tred deer\n",
        "File,RelativePath,Folder,Label\na.jpg,train,set,tiger\na.jpg,test\\,set,red deer",
        f"file,folder,label\n{A},Box 12,tiger\n{B},Box 13,red deer",
        f"{A},1,2,30,40,tiger\n{B},5,5,20,20,red deer",
        BY_COLUMN,
        {"label": dict(ROWS)},
        {"file": [A, B], "label": ["tiger", "red deer"]},
        {"columns": ["file", "label"], "index": [0, 1], "data": ROWS},
        {"0": {"file": A, "label": "tiger"}, "1": {"file": B, "label": "red deer"}},
    ],
)
def test_names_and_classes(data, content):
    import_text(data, content if isinstance(content, str) else json.dumps(content), "labels.txt")
    assert confirmed(data) == TRUTH


def test_parquet_with_pictures_inside_and_class_ids(data, tmp_path):
    features = {"label": {"names": ["tiger", "red deer"], "_type": "ClassLabel"}}
    images = [{"bytes": b"\xff\xd8", "path": name} for name in (A, B, C)]
    table = pa.table({"image": images, "label": [0, 1, -1], "weight": [3, 4, 5]})
    said = {"huggingface": json.dumps({"info": {"features": features}})}
    pq.write_table(table.replace_schema_metadata(said), tmp_path / "rows.parquet")
    assert "not used: “weight”" in " ".join(load(data, tmp_path / "rows.parquet").notes)
    assert confirmed(data) == TRUTH and answers(data, C) == ""
    (tmp_path / "rows.parquet").write_bytes(b"PAR1 cut short")
    with pytest.raises(TagfieldError, match="damaged Parquet"):
        load(data, tmp_path / "rows.parquet")


SCORED = [{"label": "cat", "confidence": 1}, {"label": "dog", "confidence": 0.9}]
GUESSES = {
    "rows": "file,label,confidence\na.jpg,cat,1\na.jpg,dog,0.9\nb.jpg,dog,0.001",
    "commas": "file;label;Score\na.jpg;cat;1,0\na.jpg;dog;0,9\nb.jpg;dog;1E-03",
    "percent": "file,label,confidence\na.jpg,cat,100\na.jpg,dog,90\nb.jpg,dog,1",
    "headless": "a.jpg,cat,1\na.jpg,dog,0.9\nb.jpg,dog,0.001",
    "spaces": "a.jpg cat 1.0\na.jpg dog 0.9\nb.jpg dog 0.001",
    "matrix": "file,cat,dog\na.jpg,1,0.9\nb.jpg,0.2,0.001",
    "beside": "file,label,prediction,score\na.jpg,cat,dog,0.9\nb.jpg,,dog,0.1",
    "lists": [{"file": "a.jpg", "labels": ["cat", "dog"], "scores": [1, 0.9]}],
    "objects": [{"file": "a.jpg", "labels": SCORED}, {"file": "b.jpg", "labels": None}],
    "by keyword": {"a.jpg": {"cat": 1, "dog": 0.9}, "b.jpg": {"dog": 0.1}},
    "pairs": {"a.jpg": ["cat", ["dog", 0.9]], "b.jpg": [["dog", 0.1]]},
    "detector": "file,Folder,Species,det_score\na.jpg,,cat,1\na.jpg,,dog,0.9\nb.jpg,,dog,0",
    "fiftyone": {"labels": {"a": SCORED, "b": None}},
}


@pytest.mark.parametrize("kind", GUESSES)
def test_guesses_are_left_out_or_accepted_in_bulk(two, kind):
    text = GUESSES[kind] if isinstance(GUESSES[kind], str) else json.dumps(GUESSES[kind])
    assert "guess" in " ".join(import_text(two, text, "labels.txt").notes)
    assert [answers(two, "a.jpg"), answers(two, "b.jpg")] == ["+cat", ""]
    import_text(two, text, "labels.txt", min_score=0.9)
    assert [answers(two, "a.jpg"), answers(two, "b.jpg")] == ["+cat ~dog", ""]


def test_a_guess_never_overrules_a_decision(two):
    tag(two, [two.picture("a.jpg").id], confirm=["Pets|dog"], done=True)
    import_text(two, "file,label,present\nb.jpg,Pets,no")
    text = "file,label,score\na.jpg,Pets|dog,0.9\nb.jpg,Pets|dog,0.9"
    assert not import_text(two, text, min_score=0.5).conflicts
    assert [answers(two, "a.jpg"), answers(two, "b.jpg")] == ["+Pets|dog done", "-Pets"]


@pytest.mark.parametrize(
    ("text", "first", "second"),
    [
        ("Path,cat,dog\na.jpg,1.0,-1.0\nb.jpg,0.0,", "+cat", "-cat"),
        ("file,cat,dog\na.jpg,1,0\nb.jpg,-1,-1", "+cat done", ""),
        ("file,cat,dog\na.jpg,1,-1\nb.jpg,-1,-1", "+cat done", "done"),
        ("file,cat,dog\na.jpg,x,\nb.jpg,,", "+cat done", "done"),
        ("file,cat,dog\na.jpg,1,\nb.jpg,,1", "+cat", "+dog"),
        (
            "ImageID,Source,LabelName,Confidence\na,human,cat,1\na,human,dog,0\nb,machine,dog,1",
            "+cat -dog",
            "",
        ),
        ("file,label,present\na.jpg,cat,yes\na.jpg,cat,no\nb.jpg,cat,maybe", "", ""),
        ("2\ncat dog\na.jpg  1 -1\nb.jpg -1  1", "+cat done", "+dog done"),
        ("Path,Sex,Age,cat,dog\na.jpg,Male,61,1,-1\nb.jpg,Female,7,0,0", "+cat", "done"),
        ("file,label,score\na.jpg,cat,1\nb.jpg,,0.4", "+cat", ""),
        ("file,label\na.jpg,3\nb.jpg,-1", "+3 done", ""),
    ],
)
def test_no_is_told_from_unknown(two, text, first, second):
    import_text(two, text)
    assert [answers(two, "a.jpg"), answers(two, "b.jpg")] == [first, second]


@pytest.mark.parametrize(
    ("name", "text", "seeming"),
    [
        ("run.yaml", "epochs: 3\nmodel: small\n", "YAML"),
        ("run.txt", "path: .\ntrain: images/train\nnames:\n  0: tiger\n", "YAML"),
        ("notes.txt", "# Pictures\n\nSome words\n- one\n- two\n", "Markdown"),
        ("a.txt", "0 0.5 0.5 0.2 0.2\n", "YOLO boxes"),
        (
            "LICENSE",
            "Anyone who has a copy of these pictures may use them as they like.\n",
            "prose",
        ),
        ("requirements.txt", "numpy>=2\nscipy==1.13\n", "settings"),
        ("run.txt", "import os\nprint('x')\n", "a program"),
        ("out.txt", "2024-05-01 10:00:01 started\n", "a log"),
        ("ages.txt", "kind\tage\nfox\t3\n", "a table"),
    ],
)
def test_what_is_no_vocabulary_is_refused_unless_the_person_insists(two, name, text, seeming):
    with pytest.raises(TagfieldError, match=f"seems to be {seeming}"):
        import_text(two, text, name)
    assert not len(two.vocabulary)
    assert import_text(two, text, name, format="vocabulary").new_keywords


def test_odd_keywords_are_still_a_vocabulary(two):
    lines = ["Paris, Texas", "1984", "AC/DC", "St. Louis", "C++", '"Weird" things', "B&W (film)"]
    lines += ["jet: a fast aircraft, with no propeller, that the air force of some country flies."]
    assert len(import_text(two, "\n".join(lines), "words.txt").new_keywords) == len(lines)


@pytest.mark.parametrize(
    ("name", "text", "keywords"),
    [
        ("words.txt", "a: the first\nb: the second\n", ["a", "b"]),
        ("words.txt", "a cappella\nchoir\n", ["a cappella", "choir"]),
        ("words.csv", "Pets,,\n,cat,\n,,tabby\n", ["Pets", "Pets|cat", "Pets|cat|tabby"]),
    ],
)
def test_a_vocabulary_is_no_list_of_pictures_and_no_table(two, name, text, keywords):
    assert import_text(two, text, name).new_keywords == keywords


def test_a_column_of_splits_leaves_those_that_are_here(data):
    plan = import_text(data, f"file,Subset,note\n{A},Training,x\n{B},val,y\n{C},spare,z")
    assert splits_of(data) == {A: "train", B: "validation"} and not data.catalog.done
    assert "no split: spare" in " ".join(plan.notes)
    plan = import_text(data, f"file,label,split\n{A},cat,test\n{C},cat,test")
    assert splits_of(data) == {A: "train", B: "validation", C: "test"}
    assert "keep the other split they have here: 1" in " ".join(plan.notes)


def test_split_folders_are_no_keywords(tmp_path):
    with scanned(tmp_path, ["train/train/1.jpg", "test/cat/1.jpg"]) as project:
        apply_import(project, plan_folder_names(project))
        assert confirmed(project) == {"train/train/1.jpg": {"train"}, "test/cat/1.jpg": {"cat"}}
        assert splits_of(project) == {"train/train/1.jpg": "train", "test/cat/1.jpg": "test"}
