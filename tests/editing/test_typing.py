import pytest

from tagfield.editing import add_keywords, typed_keywords
from tagfield.names import natural
from tagfield.project import Project


@pytest.mark.parametrize(
    "text, names",
    [
        ("sunset, sky", ["sunset", "sky"]),
        (" sunset ;sky,, sunset,", ["sunset", "sky"]),
        ("sky, paris, texas, Birds|heron", ["sky", "paris, texas", "Birds|heron"]),
        ('"Smith, J.", 10,000 steps', ["Smith, J.", "10,000 steps"]),
        ('12" record', ['12" record']),
    ],
)
def test_commas_part_typed_keywords_but_not_one_that_exists(tmp_path, text, names):
    with Project(tmp_path) as project:
        add_keywords(project, ["Paris, Texas", "Birds|heron"])
        assert typed_keywords(project.vocabulary, text) == names


def test_keywords_sort_as_people_count():
    order = ["1", "2", "3", "2024", "eagle", "École", "Pier", "Pier|east", "pier 9", "Pier 10"]
    assert sorted(set(order), key=natural) == order
