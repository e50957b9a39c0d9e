"""What is not taken for a slip."""

from tagfield.editing.tagging import tag
from tagfield.review.suspects import find_suspects


def test_keywords_that_occur_once_are_no_suspects(zoo):
    once = tag(zoo.project, zoo.having("tiger", tagged=True)[:1], confirm=list("abcdefgh"))
    assert not {each.keyword for each in find_suspects(zoo.project)} & set(once)
