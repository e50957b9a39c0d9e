import random
import re
import shutil
from contextlib import suppress

import pytest

from tagfield.names import fold
from tagfield.project import DATABASE_NAME, Project
from tagfield.store import listing, lookup, pictures, texts
from tagfield.store.records import Picture, Status

PLACES = ("", "a/", "A/b/", "a 2/", "a 10/", "É/")
NAMES = ("9", "10", "IMG_0007", "img_12", "ß", "clip.mp4#t=1", "写真")


def reference(project):
    rows = project.database.rows("SELECT * FROM pictures ORDER BY id")
    return [Picture(row[0], row[1], Status(row[2]), *row[3:]) for row in rows]


def assert_as_stored(project):
    def padded(picture):
        return re.sub(r"\d+", lambda digits: digits[0].zfill(12), picture.path.casefold())

    stored, held = reference(project), project.pictures
    assert (list(held), len(held)) == (stored, len(stored))
    assert held.by_name().tolist() == [each.id for each in sorted(stored, key=padded)]
    for each in stored:
        assert held.at(each.path) == held[each.id] == each
    for content in ("c1", "c2"):
        assert held.with_content(content) == [p.id for p in stored if p.content == content]
    assert held.at("nowhere.jpg") is None


def change_some(project, rng, count):
    project.sync()
    stored = reference(project)
    old = rng.sample(stored, min(len(stored), rng.randrange(count + 1)))
    changed = [*old, *[Picture(0, "")] * (count - len(old))]
    project.pictures.save(
        each._replace(
            path=rng.choice([each.path, ""])
            or f"{rng.choice(PLACES)}{rng.choice(NAMES)}{rng.getrandbits(40)}.jpg",
            status=rng.choice([Status.PRESENT, Status.MISSING, Status.STACKED]),
            content=rng.choice(["", "c1", "c2", each.content]),
            size=rng.choice([-1, 2**40]),
            node=rng.getrandbits(63),
            caption=rng.choice(["", "two\nlines", "Ångström"]),
            taken=rng.choice(["", "1962", "2024-05-17T10:00:00+02:00"]),
            **dict.fromkeys(("latitude", "longitude"), rng.choice([None, rng.random()])),
        )
        for each in changed
    )


@pytest.fixture(autouse=True)
def small_limits(monkeypatch):
    monkeypatch.setattr(pictures, "KEPT_FROM", 20)
    monkeypatch.setattr(pictures, "_NOTED_SAVES", 4)
    monkeypatch.setattr(lookup, "_MOST_RECENT", 10)


@pytest.mark.parametrize("seed", range(3))
def test_two_programs_and_the_cache_hold_what_is_stored(tmp_path, seed):
    rng = random.Random(seed)
    with Project(tmp_path) as lasting:
        change_some(lasting, rng, 150)
        for _ in range(12):
            with Project(tmp_path) as passing:
                for _ in range(rng.randrange(7)):
                    change_some(rng.choice([lasting, passing]), rng, rng.choice([1, 2, 15]))
                for project in (passing, lasting):
                    project.sync()
                    assert_as_stored(project)


def test_only_what_changed_is_read_again(tmp_path, monkeypatch):
    with Project(tmp_path) as project:
        change_some(project, random.Random(0), 100)
    made, rows_of = [], listing.rows_of
    monkeypatch.setattr(listing, "rows_of", lambda p, *rest: made.extend(p) or rows_of(p, *rest))
    with Project(tmp_path) as first, Project(tmp_path) as second:
        saved = first.pictures.save([first.pictures[7]._replace(rating=3)])
        assert second.sync()
    with Project(tmp_path) as third:
        assert made == 3 * saved
        assert_as_stored(third)


def test_a_cache_from_after_a_restored_database_is_not_believed(tmp_path):
    rng, file = random.Random(0), tmp_path / ".tagfield" / DATABASE_NAME
    with Project(tmp_path) as project:
        change_some(project, rng, 50)
    shutil.copy(file, tmp_path / "earlier")
    with Project(tmp_path) as project:
        change_some(project, rng, 50)
    shutil.copy(tmp_path / "earlier", file)
    for count in (1, 0):  # The new save has the id of the one that was lost.
        with Project(tmp_path) as project:
            change_some(project, rng, count)
            assert_as_stored(project)
        (tmp_path / ".tagfield/cache/pictures.safetensors").write_bytes(b"damaged")


def test_a_save_that_was_rolled_back_is_forgotten(tmp_path):
    with Project(tmp_path) as project:
        change_some(project, random.Random(0), 5)
        with suppress(KeyError), project.database.transaction():
            project.pictures.save([Picture(0, "new.jpg"), project.pictures[1]._replace(path="b")])
            raise KeyError
        project.pictures.sync()
        assert_as_stored(project)
        assert project.pictures.id_limit == 6


@pytest.mark.parametrize("part", ["", "a", "aa", "ss", "é", ".*", "a b", "b\0a", "\n"])
def test_a_part_is_found_in_the_very_texts_that_have_it(monkeypatch, part):
    monkeypatch.setattr(texts, "_PAGE", 7)
    rng, held = random.Random(0), texts.Texts()
    words = ("a", "A", "b", "ß", "E\u0301", ".*", "a b", "b\na")
    drawn = ["".join(rng.choices(words, k=rng.randrange(4))) for _ in range(200)]
    numbers = held.numbers(drawn, [0] * len(drawn))
    wanted = [bool(text) and part.replace("\0", " ") in fold(text) for text in drawn]
    assert held.containing(part)[numbers].tolist() == wanted
