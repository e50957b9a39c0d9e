import csv
import datetime
import io
import itertools
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagfield.errors import TagfieldError
from tagfield.formats.cells import join_cell, parse_cell, split_column
from tagfield.formats.matching import Matcher
from tagfield.formats.recognition import read_keyword_file
from tagfield.formats.table_layout import Hints

PICTURES = ["beach.jpg", "trips/café 01.jpg", "IMG_0003.JPG"]
TRUTH = dict(zip(PICTURES, [{"sea", "sky"}, {"café", "New York"}, {"2019", "sky"}], strict=True))
WORDS = ["sea", "sky", "café", "New York", "2019"]
PAIRS = [(name, word) for name in PICTURES for word in sorted(TRUTH[name])]
LAYOUTS = {
    "commas": [["file", "keywords"], *([n, ", ".join(sorted(k))] for n, k in TRUTH.items())],
    "semicolons": [["File Name", "Tags"], *([n, "; ".join(sorted(k))] for n, k in TRUTH.items())],
    "python": [["", "path", "labels"], *([i, n, sorted(TRUTH[n])] for i, n in enumerate(TRUTH))],
    "row each": [["image", "label"], *PAIRS],
    "other language": [["Datei", "Schlagwort"], *PAIRS],
    "no header": PAIRS,
    "ragged": [[name, *sorted(keywords)] for name, keywords in TRUTH.items()],
    "numbered": [["id", "photo", "tag1", "tag2"], *([7, n, *sorted(k)] for n, k in TRUTH.items())],
    "reversed": [["note", "keyword", "file"], *(["ok", word, name] for name, word in PAIRS)],
    "matrix": [
        ["filename", *WORDS],
        *([n, *(int(w in k) for w in WORDS)] for n, k in TRUTH.items()),
    ],
    "ticked stems": [
        ["", *WORDS, "width"],
        *([n[:-4], *("x" * (w in k) for w in WORDS), 640] for n, k in TRUTH.items()),
    ],
}
ABOVE = {
    "nothing": [],
    "title": [["Archive keywords"], []],
    "details": [["Name", "Spring survey"], ["Exported", "3 May"], []],
}


def read(path, pictures=PICTURES, **hints):
    matcher = Matcher({name: number for number, name in enumerate(pictures)})
    entries = read_keyword_file(path, Hints(matcher.knows, **hints)).listing.entries
    matches, found = matcher.match(entry.name for entry in entries), {}
    for entry in entries:
        picture = matches[entry.name].picture
        name = entry.name if picture is None else pictures[picture]
        found.setdefault(name, set()).update(entry.keywords)
    return found


@pytest.fixture
def table(tmp_path):
    def write(text, name="labels.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return write


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("above", ABOVE)
def test_the_way_a_table_is_saved_makes_no_difference(table, layout, above):
    rows = [*ABOVE[above], *LAYOUTS[layout][:2], [], ["", ""], *LAYOUTS[layout][2:], [""]]
    for delimiter, encoding, end in itertools.product(
        ",;\t", ("utf-8", "utf-8-sig", "utf-16", "cp1252"), ("\n", "\r\n", "\r")
    ):
        text = io.StringIO()
        csv.writer(text, delimiter=delimiter, lineterminator=end).writerows(rows)
        assert read(table(text.getvalue(), encoding=encoding)) == TRUTH, text.getvalue()


@pytest.mark.parametrize("layout", LAYOUTS)
def test_workbooks_read_like_text(tmp_path, layout):
    book = openpyxl.Workbook()
    book.active.append(["About this workbook"])
    sheet = book.create_sheet("Labels")
    for row in [["Archive keywords"], [], *LAYOUTS[layout]]:
        sheet.append([2019 if c == "2019" else str(c) if isinstance(c, list) else c for c in row])
    book.save(tmp_path / "labels.xlsx")
    assert read(tmp_path / "labels.xlsx") == TRUTH


def test_entities_in_a_workbook_are_not_expanded(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["beach.jpg", 1962])
    book.save(saved := io.BytesIO())
    with zipfile.ZipFile(saved) as plain, zipfile.ZipFile(tmp_path / "labels.xlsx", "w") as changed:
        for name in plain.namelist():
            data = plain.read(name)
            if name.endswith("sheet1.xml"):
                sheet = data[data.index(b"<worksheet") :].replace(b"1962", b"&year;")
                data = b'<!DOCTYPE worksheet [<!ENTITY year "1962">]>' + sheet
            changed.writestr(name, data)
    with pytest.raises(TagfieldError, match="damaged workbook"):
        read(tmp_path / "labels.xlsx")


def test_a_date_in_a_workbook_is_a_keyword_without_a_time(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["beach.jpg", datetime.date(1962, 5, 3)])
    book.save(tmp_path / "labels.xlsx")
    assert read(tmp_path / "labels.xlsx") == {"beach.jpg": {"1962-05-03"}}


@pytest.mark.parametrize(
    ("text", "keywords"),
    [
        ("sep=;\nfile;keywords\nbeach.jpg;sea, sky", {"sea", "sky"}),
        ("FILE,KEYWORDS\n.\\BEACH.JPG,sea", {"sea"}),
        ("file,keywords\nbeach.jpg,sea,sky", {"sea", "sky"}),
        ("filename, sea, sky, sun\nbeach.jpg, 1, 1, 0", {"sea", "sky"}),
        ("file,beach,label,text\nbeach.jpg,TRUE,TRUE,FALSE", {"beach", "label"}),
        ("id,file,sea\n1,beach.jpg,1", {"sea"}),
        ('file,label\nbeach.jpg,"sea, sky"\nbeach.jpg,"sea, sky"', {"sea", "sky"}),
        ('image,choice\nbeach.jpg,"{""choices"":[""sea"",""sky""]}"', {"sea", "sky"}),
        ("file,label\nbeach.jpg,0", {"0"}),
        ("file,keywords\nbeach.jpg,beach", {"beach"}),
        ('file,keywords\nbeach.jpg,"Paris, Texas; 1984"', {"Paris, Texas", "1984"}),
        ('file,tag\nbeach.jpg,"Paris, Texas"\nbeach.jpg,1984', {"Paris, Texas", "1984"}),
        ('file,keywords\nbeach.jpg,"sea\nsky"', {"sea", "sky"}),
        ("file,keywords\nbeach.jpg,['sea' 'sky']", {"sea", "sky"}),
        ("file,keywords\nbeach.jpg,[draft]", {"[draft]"}),
        ("file,keywords\nbeach.jpg,Animals|heron", {"Animals|heron"}),
        ("file,keywords\nbeach.jpg,", set()),
        ("file,keywords,done\nbeach.jpg,sea,1", {"sea"}),
        ("ImageID,LabelName,Confidence\nbeach,sea,1\nbeach,cat,0", {"sea"}),
        ('SourceFile,Subject,HierarchicalSubject\n./beach.jpg,"A, b, c",A|b', {"A|b", "c"}),
    ],
)
def test_cells(table, text, keywords):
    assert read(table(text)) == {"beach.jpg": keywords}


def test_rows_above_the_first_known_picture_are_kept(table):
    found = read(table("Datei;Wort\ngone;a\nlost;b\nbeach;sea\n"))
    assert found == {"gone": {"a"}, "lost": {"b"}, "beach.jpg": {"sea"}}


def test_the_person_can_name_column_and_separator(table):
    path = table("file,weather,ground\nbeach.jpg,haze cloudy,sand\n")
    with pytest.raises(TagfieldError, match="“weather”, “ground”"):
        read(path)
    assert read(path, column="Weather", separator=" ") == {"beach.jpg": {"haze", "cloudy"}}


def test_a_flag_beside_a_column_of_words_is_not_taken_for_a_matrix(table):
    path = table("Datei;Wörter;Katze\nbeach.jpg;Meer;1\n")
    with pytest.raises(TagfieldError, match="Which column"):
        read(path)
    assert read(path, column="Wörter") == {"beach.jpg": {"Meer"}}
    assert read(path, column="Katze") == {"beach.jpg": {"Katze"}}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("file,sea,sky", "no rows"),
        ("file\nbeach.jpg\nIMG_0003.JPG", "keywords"),
        ("file,caption\nbeach.jpg,A day out", "“caption”"),
        ("a,b\nc,d", "No column names pictures"),
        ("beach.jpg,1,0\nIMG_0003.JPG,0,0", "header"),
        (
            "file,sea,sky\nbeach.jpg,1,0\nIMG_0003.JPG,0,?\nc.jpg,1,1",
            "“sky” has “\\?” for IMG_0003",
        ),
        ('file,keywords\nbeach.jpg,"sea\nIMG_0003.JPG,sky\n', "line 2"),
    ],
)
def test_what_cannot_be_read_names_its_cause(table, text, cause):
    with pytest.raises(TagfieldError, match=cause):
        read(table(text))


def test_mixed_separators_are_pointed_out():
    lists, note = split_column(["Paris, Texas; 1984", "Paris, Texas", "Lyon, France"], None)
    assert lists == [["Paris, Texas", "1984"], ["Paris, Texas"], ["Lyon, France"]]
    assert "“Lyon, France” was read as one keyword" in note


@given(st.lists(st.text(",;'\"[] \\\n=a1é", min_size=1).map(str.strip).filter(bool)))
def test_a_cell_reads_back(keywords):
    cell = join_cell(keywords, unsafe_starts=("=",))
    assert not cell.startswith("=")
    assert split_column([parse_cell(cell)], None)[0] == [keywords]
