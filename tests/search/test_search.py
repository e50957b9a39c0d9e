import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagfield.editing.keywords import add_keywords
from tagfield.editing.tagging import tag
from tagfield.learning.suggesting import latest_for
from tagfield.search.completion import complete
from tagfield.search.finding import save_search, search
from tagfield.search.query import All, AnyOf, Condition, Not, QueryError, parse, quote
from tests.zoo import DONE, PICTURES

words = st.text(min_size=1, max_size=8).filter(str.strip) | st.sampled_from(["or", "NOT", "is:x"])
trees = st.recursive(
    words,
    lambda parts: (
        st.tuples(st.just("not"), parts) | st.tuples(st.sampled_from(["and", "or"]), parts, parts)
    ),
    max_leaves=6,
)


def written(tree):
    if isinstance(tree, str):
        return quote(tree)
    operator, *parts = tree
    if operator == "not":
        return f"not {written(parts[0])}"
    return f"({f' {operator} '.join(map(written, parts))})"


def shape(query):
    match query:
        case Condition(value=value):
            return value
        case Not(part):
            return ("not", shape(part))
        case All(parts) | AnyOf(parts):
            return ("and" if isinstance(query, All) else "or", *map(shape, parts))


@given(trees)
def test_any_tree_survives_being_written_and_parsed(tree):
    assert shape(parse(written(tree))) == tree


@given(st.text('ab ()"-:<>%1\\“”', max_size=12))
def test_any_text_parses_or_points_into_itself(text):
    try:
        assert isinstance(parse(text), Condition | Not | All | AnyOf)
    except QueryError as error:
        assert 0 <= error.position < len(text)


def test_and_binds_tighter_than_or():
    assert shape(parse("a b OR -c orca")) == (
        "or",
        ("and", "a", "b"),
        ("and", ("not", "c"), "orca"),
    )


@pytest.mark.parametrize(
    ("query", "position", "problem"),
    [
        ("(tiger or cat", 12, "bracket"),
        ('sky "blue', 4, "quote"),
        ("tiger or", 7, "must follow"),
        ("tiger )", 6, "cannot stand"),
        ("tiger>lots", 6, "80%"),
        ("sky tigre", 4, "Try tiger"),
        ("is:new", 3, "untagged"),
        ("about:dog", 6, "siglip2"),
        ("-" * 200 + "a", 0, "nested"),
    ],
)
def test_a_mistake_is_pointed_at(zoo, query, position, problem):
    with pytest.raises(QueryError, match=problem) as raised:
        search(zoo.project, query)
    assert raised.value.position == position


def test_queries_find_what_they_say(zoo):
    project = zoo.project

    def find(query):
        return search(project, query, rescore=True).tolist()

    tigers, water = (set(zoo.having(name, tagged=True)) for name in ("tiger", "water"))
    assert find("confirmed:TIGER -confirmed:water") == sorted(tigers - water)
    assert find("is:done") == find("folder:OLD") == list(range(1, DONE + 1))
    assert find("name:16?.jpg folder:new") == list(range(161, 170))
    assert find("sort:date") == list(range(PICTURES, 0, -1))
    assert set(find("like:new/240.jpg")[:2]) == {239, 240}

    suggested = find("suggested:tiger sort:probability")
    probability, _ = latest_for(project, zoo.keyword("tiger"))
    assert suggested == sorted(suggested, key=lambda picture: -probability[picture]) != []
    assert set(find("tiger")) == tigers | set(suggested)
    assert find("tiger>80% -is:done") == [p for p in sorted(suggested) if probability[p] > 0.8]

    tag(project, [200], confirm=["Birds|grey heron"], reject=["sky"])
    assert (
        find("confirmed:Birds") == find('confirmed:"grey heron"') == find("rejected:sky") == [200]
    )
    assert 200 not in find("is:untagged")


def test_a_saved_search_is_a_step(zoo):
    save_search(zoo.project, "Cats", "tiger or cat")
    assert zoo.project.catalog.searches() == {"Cats": "tiger or cat"}
    zoo.project.journal.undo()
    assert zoo.project.catalog.searches() == {}


@pytest.mark.parametrize(
    ("typed", "finished"),
    [
        ("sky -ti", "sky -tiger"),
        ("is:un", "is:untagged"),
        ('"a b" or "new y', '"a b" or "New York"'),
        ("(fol", "(folder:"),
        ("folder:ne", "folder:new"),
    ],
)
def test_completion(zoo, typed, finished):
    add_keywords(zoo.project, ["New York"])
    start, options = complete(zoo.project, typed)
    assert typed[:start] + options[0] == finished
