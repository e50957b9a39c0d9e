import shutil
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import tagfield
from tagfield.formats.embeddings import read_embeddings
from tests.aviary import VECTORS, name, save_pictures

NAMES = [name(number) for number in range(12)]


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_pictures(tmp_path / "p", range(12))


def exported(cli, file="out.npz"):
    assert cli("features", "export", "p", "-o", file).status == 0
    table = read_embeddings(Path(file))
    return dict(zip(table.names, table.vectors.tolist(), strict=True))


@pytest.mark.parametrize("width", [1, 3, 2000])
def test_any_width_teaches(width):
    odd = np.arange(12) % 2
    noise = np.random.default_rng(0).normal(size=(12, width))
    np.savez("t.npz", names=NAMES, vectors=100 * (odd[:, None] - 0.5) + noise)
    with tagfield.open_project("p") as pictures:
        assert pictures.import_features("t.npz")["features"] == f"own-{width}"
        pictures.use_context(False)
        for number in range(10):
            pictures.tag(name(number), add="odd" if odd[number] else "even", done=True)
        assert [pictures.suggest(name(n))[0].keyword for n in (10, 11)] == ["even", "odd"]


def test_rows_are_added_follow_a_rename_and_outlive_the_cache(cli):
    cli("features", "import", "p", "p-0.npz")
    more = save_pictures(Path("p").resolve(), range(12, 15))
    assert cli("index", "p", "--json").rows[0]["without_features"] == 3
    assert cli("features", "import", "p", more, "--json").rows[0]["without_features"] == 0
    Path("p", name(0)).rename("p/first.png")
    shutil.rmtree("p/.tagfield/cache")
    cli("index", "p")
    names = ["first.png", *map(name, range(1, 15))]
    expected = dict(zip(names, VECTORS[:15].tolist(), strict=True))
    assert exported(cli) == exported(cli, "out.parquet") == expected


def test_a_row_that_is_replaced_is_what_the_model_sees(cli):
    cli("features", "import", "p", "p-0.npz")
    np.savez("t.npz", names=[name(0)], vectors=VECTORS[[7]])
    cli("features", "import", "p", "t.npz")
    nearest = cli("similar", "p", name(0), "--json").rows[0]
    assert (nearest["image"], nearest["likeness"]) == (name(7), pytest.approx(1, abs=0.01))


def test_their_lost_file_is_reported_and_the_next_table_is_what_the_model_sees(cli):
    cli("features", "import", "p", "p-0.npz")
    (note,) = cli("export", "p", "--format", "tagfield", "-o", "all.json", "--json").rows[0][
        "notes"
    ]
    assert "does not hold the features" in note
    shutil.rmtree("p/.tagfield/features")
    for command in (("index", "p"), ("features", "export", "p", "-o", "out.npz")):
        assert "is gone. Import your features again" in cli(*command).err
    np.savez("t.npz", names=NAMES, vectors=VECTORS[[7, *range(1, 12)]])
    assert cli("features", "import", "p", "t.npz").status == 0
    nearest = cli("similar", "p", name(0), "--json").rows[0]
    assert (nearest["image"], nearest["likeness"]) == (name(7), pytest.approx(1, abs=0.01))


def test_parquet_with_a_list_or_with_a_column_for_each_value(cli):
    pq.write_table(
        pa.table({"path": NAMES, "e": VECTORS[:12].tolist(), "id": range(12)}), "a.parquet"
    )
    columns = {f"f{at}": column for at, column in enumerate(VECTORS[:12].T)}
    pq.write_table(pa.table({"image": [Path(n).name for n in NAMES]} | columns), "b.parquet")
    assert "Not used: id" in cli("features", "import", "p", "a.parquet").out
    first = exported(cli)
    assert cli("features", "import", "p", "b.parquet", "--replace").status == 0
    assert exported(cli) == first


@pytest.mark.parametrize(
    ("arrays", "words"),
    [
        ({"vectors": VECTORS[:11]}, "one vector for each name"),
        ({"vectors": VECTORS[:12, 0]}, "in the shape (pictures, width)"),
        ({"vectors": VECTORS[:12, :20]}, "vectors of 20 values, and this project's have 32"),
        ({"vectors": np.where(np.eye(12, 32, -4), np.nan, 1)}, f"{name(4)} holds NaN"),
        ({"names": [*NAMES[:11], "lost.png"]}, "lost.png"),
        ({"names": [*NAMES[:11], NAMES[0]]}, "two different vectors"),
        ({"names": np.array(NAMES, object)}, "numpy.array(names, str)"),
    ],
)
def test_a_bad_table_is_explained_and_changes_nothing(cli, arrays, words):
    cli("features", "import", "p", "p-0.npz")
    before = exported(cli)
    np.savez("t.npz", **{"names": NAMES, "vectors": VECTORS[20:32]} | arrays)
    result = cli("features", "import", "p", "t.npz")
    assert result.status and words in result.err
    assert exported(cli) == before


def test_unmatched_names_can_be_left_out(cli):
    np.savez("t.npz", names=[*NAMES[:11], "lost.png"], vectors=VECTORS[:12])
    (row,) = cli("features", "import", "p", "t.npz", "--partial", "--json").rows
    assert (row["imported"], row["without_features"], row["unmatched"]) == (11, 1, ["lost.png"])
