import pytest

from tagfield.editing.dating import set_date, shift_date
from tagfield.editing.tagging import tag
from tagfield.project import Project
from tagfield.search.completion import complete
from tagfield.search.finding import search
from tagfield.search.query import QueryError
from tagfield.store.records import Picture
from tagfield.times import parse_shift

PICTURES = {
    "a": {"taken": "2024-06-01T08:00:00+09:00", "latitude": 0, "longitude": 179.999, "rating": 3},
    "b": {"taken": "2024-05-31T23:30:00+00:00", "latitude": 0, "longitude": -179.999, "rating": 5},
    "c": {"taken": "2021-12-31T23:59:59.5", "latitude": 0.03, "longitude": 180, "rating": -1},
    "d": {"taken": "2019", "camera": "NIKON D90", "lens": "50mm", "title": "Straße"},
    "e": {"camera": "Canon EOS R5", "caption": "A heron at dusk"},
}


@pytest.fixture
def project(tmp_path):
    with Project(tmp_path) as project:
        project.pictures.save(Picture(0, name, **facts) for name, facts in PICTURES.items())
        yield project


def found(project, query):
    return "".join(project.pictures[each].path for each in search(project, query).tolist())


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("date:2024-05", "b"),
        ("date:2024-6-1", "a"),
        ("date:2019..2021", "cd"),
        ("date:2021-12..", "abc"),
        ("date:..2020", "d"),
        ("date>2021", "ab"),
        ('date:"2024-05-31 23:30"', "b"),
        ("-date:2024", "cde"),
        ("rating>=3", "ab"),
        ("Rating > 3", "b"),
        ("rating<0", "c"),
        ("rating:0", "de"),
        ("camera:nikon", "d"),
        ('camera:"eos r5"', "e"),
        ("lens:50", "d"),
        ("caption:HERON", "e"),
        ("caption:strasse", "d"),
        ("title:heron", ""),
        ("near:b", "ba"),
        ("near:a<5km", "abc"),
        ("near:a<100m", "a"),
        ("near:0.03,-180", "c"),
        ("has:place", "abc"),
        ("-has:date", "e"),
        ("sort:date", "dcabe"),
        ("sort:rating", "badec"),
        ("sort:camera", "edabc"),
    ],
)
def test_facts_are_searched_and_sorted(project, query, expected):
    assert found(project, query) == expected


@pytest.mark.parametrize(
    "query",
    [
        "date:May",
        "date:2021..2019",
        "date:..",
        "rating>=7",
        "near:e",
        "near:z",
        "near:a<5",
        "has:x",
    ],
)
def test_a_bad_term_is_pointed_at(project, query):
    with pytest.raises(QueryError):
        search(project, query)


def test_a_keyword_named_rating_still_has_a_probability(project):
    tag(project, [5], confirm=["rating"])
    assert {found(project, query) for query in ("rating", "rating>80%", '"rating">3')} == {"e"}


@pytest.mark.parametrize(
    ("typed", "finished"),
    [
        ("cam", "camera:"),
        ("camera:eos", 'camera:"Canon EOS R5"'),
        ("date:202", "date:2021"),
        ("date:2024-", "date:2024-05"),
        ("caption:her", "caption:heron"),
        ("near:c", "near:c"),
    ],
)
def test_facts_are_completed(project, typed, finished):
    start, options = complete(project, typed)
    assert typed[:start] + options[0] == finished


def test_a_date_that_a_person_set_wins_until_it_is_undone(project):
    before = project.captures()
    set_date(project, [1, 5], "1962-7")
    assert shift_date(project, [2, 5], parse_shift("-1y")) == 2
    assert found(project, "date:1961..1962 sort:date") == "ea"
    assert project.taken(project.pictures[2]) == "2023-05-31T23:30:00+00:00"
    assert project.captures().clock[1] < 0
    project.journal.undo()
    project.journal.undo()
    assert project.captures().seconds[1:5].tolist() == before.seconds[1:5].tolist()
    assert shift_date(project, [5], parse_shift("1h")) == 0
