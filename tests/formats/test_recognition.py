import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagfield.errors import TagfieldError
from tagfield.formats.recognition import read_keyword_file
from tagfield.formats.records import Term
from tagfield.formats.table_layout import Hints
from tagfield.formats.text import MAX_FILE_BYTES, decode


def choices(*keywords, **extra):
    return {"result": [{"type": "choices", "value": {"choices": keywords}}], **extra}


CVAT = """<annotations><meta><task><labels><label><name>dog</name></label></labels></task></meta>
<image name="a.jpg"><tag label="sea"/><box label="7" source="manual"/><tag label="x" source="auto"/>
</image><image name="b.jpg"/>
<image name="c.jpg"><tag label="x" source="auto"/></image></annotations>"""
SAMPLES = {
    "JSON Lines": '{"file_name": "a.jpg", "labels": ["sea", 7]}\r\n\n{"file_name": "b.jpg"}\n',
    "JSON": {"a.jpg": ["sea", "7"], "b.jpg": []},
    "COCO": {
        "images": [{"id": 1, "file_name": "a.jpg"}, {"id": 2, "file_name": "b.jpg"}],
        "categories": [{"id": 5, "name": "sea"}, {"id": 6, "name": 7}],
        "annotations": [{"image_id": 1, "category_id": c} for c in (5, 6, 5)],
    },
    "FiftyOne": {
        "classes": ["7", "sea"],
        "labels": {"a.jpg": [1, {"label": 0}], "b.jpg": [], "c.jpg": None},
    },
    "Label Studio": [
        {
            "data": {"image": "a.jpg"},
            "annotations": [choices("wrong", was_cancelled=True), choices("sea", "7")],
            "predictions": [choices("guess")],
        },
        {"data": {"photo": "b.jpg"}, "annotations": [{"result": []}]},
        {"data": {"image": "c.jpg"}, "annotations": [choices(was_cancelled=True)]},
    ],
    "CVAT": CVAT,
    "Table": "file\tkeywords\na.jpg\tsea, 7\nb.jpg\t\n",
}


def read(path, content):
    text = content if isinstance(content, str) else json.dumps(content, indent=1)
    path.write_text(text, encoding="utf-8")
    return read_keyword_file(path, Hints(knows=lambda name: name == "heron"))


def keywords_in(listing):
    return {entry.name: entry.keywords for entry in listing.entries if entry.labelled}


@pytest.mark.parametrize("format", SAMPLES)
def test_the_content_tells_the_format(tmp_path, format):
    title, listing = read(tmp_path / "export.txt", SAMPLES[format])
    assert title == format
    assert keywords_in(listing) == {"a.jpg": ("sea", "7"), "b.jpg": ()}


def test_cvat_comes_zipped_and_declares_its_labels(tmp_path):
    with zipfile.ZipFile(tmp_path / "task.zip", "w") as archive:
        archive.writestr("annotations.xml", CVAT)
    listing = read_keyword_file(tmp_path / "task.zip", Hints()).listing
    assert listing.terms == [Term("dog")]
    assert [len(entry.suggestions) for entry in listing.entries] == [1, 0, 1]


@pytest.mark.parametrize(
    "labels", [{"choices": ["sea"]}, {"sea": True, "sky": 0}, [{"name": "sea"}]]
)
def test_keywords_in_objects(tmp_path, labels):
    listing = read(tmp_path / "labels.json", [{"image": "a.jpg", "labels": labels}]).listing
    assert keywords_in(listing) == {"a.jpg": ("sea",)}


def test_stems_that_look_like_headings_are_pictures(tmp_path):
    (tmp_path / "labels.json").write_text('{"IMG_0001": ["sea"], "IMG_0002": "sky, sun"}')
    hints = Hints(knows=lambda name: name == "IMG_0002")
    listing = read_keyword_file(tmp_path / "labels.json", hints).listing
    assert keywords_in(listing) == {"IMG_0001": ("sea",), "IMG_0002": ("sky", "sun")}


def test_fiftyone_without_classes(tmp_path):
    labels = {"a": "sea", "b": ["x", {"label": "guess", "confidence": 0.6}]}
    listing = read(tmp_path / "labels.json", {"classes": None, "labels": labels}).listing
    assert keywords_in(listing) == {"a": ("sea",), "b": ("x",)}


@pytest.mark.parametrize("indent", ["\t", "  "])
def test_an_indented_vocabulary(tmp_path, indent):
    text = "[Animals]\n\tBirds\n\t\theron\n\t\t\t{Ardea}\n\n\tcat\nParis, Texas\njet: an aircraft\n"
    assert read(tmp_path / "words.txt", text.replace("\t", indent)).listing.terms == [
        Term("Animals", category=True),
        Term("Animals|Birds"),
        Term("Animals|Birds|heron", aliases=("Ardea",)),
        Term("Animals|cat"),
        Term("Paris, Texas"),
        Term("jet", "an aircraft"),
    ]


def test_a_vocabulary_in_one_column(tmp_path):
    listing = read(tmp_path / "words.csv", 'Keyword\nheron\n"Paris, Texas"\n').listing
    assert listing.terms == [Term("heron"), Term("Paris, Texas")]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.jsonl", '{"file": "a.jpg"}\n{"file": \n', "Line 2"),
        ("a.jsonl", {"image": "a.jpg", "keywords": [{"probability": 0.9}]}, "suggestions"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.json", {"images": [{}], "categories": [], "annotations": []}, "'id' is missing"),
        ("a.json", {"classes": ["sea"], "labels": {"a": 3}}, "class 3"),
        ("a.json", {"format": "tagfield", "version": 99}, "newer"),
        ("a.xml", "<annotations><image>", "not valid XML"),
        ("a.xml", "<a>" * 1000 + "</a>" * 1000, "not valid XML"),
        ("a.xml", '<!DOCTYPE a [<!ENTITY e "sea">]><annotations>&e;</annotations>', "entities"),
        ("a.xmp", '<x:xmpmeta xmlns:x="adobe:ns:meta/"/>', "sidecar"),
        ("a.xlsx", "PK\x03\x04cut short", "damaged"),
        ("a.txt", "".join("\t" * level + "a\n" for level in range(40)), "levels deep"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_files_name_their_cause(tmp_path, name, content, cause):
    with pytest.raises(TagfieldError, match=f"Cannot import {name}.*{cause}"):
        read(tmp_path / name, content)


def test_an_oversized_file_is_refused_unread(tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(TagfieldError, match="limit of 1,024 MB"):
        read_keyword_file(tmp_path / "big.csv", Hints())


@given(st.sampled_from(list(SAMPLES.values())), st.data())
def test_a_mangled_file_is_read_or_refused(tmp_path_factory, sample, data):
    text = sample if isinstance(sample, str) else json.dumps(sample)
    start = data.draw(st.integers(0, len(text)))
    stop = data.draw(st.integers(start, start + 8))
    mangled = text[:start] + data.draw(st.text('"[]{},:<>\n\t1a', max_size=3)) + text[stop:]
    try:
        listing = read(tmp_path_factory.getbasetemp() / "mangled.txt", mangled).listing
    except TagfieldError as error:
        assert "\n" not in str(error)
    else:
        assert all(isinstance(k, str) for e in listing.entries for k in (e.name, *e.keywords))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_short_texts_are_decoded_right(encoding):
    for word in ["é", "café", "Größe", "œuvre", "€5", "À", "m²", "20°", "¿qué?", "“x”"]:
        for text in (word, f"a.jpg,{word}\n"):
            assert decode(text.encode(encoding)) == text
