"""A project's occasions: listed, searched, proposed for, and asked about in turn."""

import numpy as np
import pytest

from tagfield.browsing.occasions import list_occasions
from tagfield.editing.dating import set_date
from tagfield.editing.keywords import add_keywords
from tagfield.editing.tagging import tag
from tagfield.learning.suggesting import refresh_scores
from tagfield.review import occasions
from tagfield.review.occasions import OccasionSheet, occasion_parts, propose_for_occasion
from tagfield.review.queue import review_queue
from tagfield.review.sheets import keyword_candidates, survey
from tagfield.search.finding import search
from tagfield.search.query import QueryError
from tagfield.store.records import State
from tests.zoo import DONE, PICTURES

YES, NO = State.CONFIRMED, State.REJECTED


@pytest.fixture
def project(zoo):
    """Ten pictures a day, and the last ten without a date."""

    def taken(at):
        return f"2024-05-{at // 10 + 1:02}T10:{59 - at % 10}:00" if at < PICTURES - 10 else ""

    pictures = zoo.project.pictures
    pictures.save([picture._replace(taken=taken(picture.id - 1)) for picture in pictures])
    return zoo.project


def test_they_are_listed_with_their_times_and_usual_keywords(project):
    tag(project, list(range(231, 237)), confirm=["Trips|Azores"])
    first, *_, last = found = list(list_occasions(project))
    assert (len(found), first.title, first.images[0]) == (24, "Wed 1 May 2024", "old/10.jpg")
    assert (first.start, first.end) == ("2024-05-01T10:50:00", "2024-05-01T10:59:00")
    assert (last.title, last.start, last.keywords) == ("new", None, ["Trips|Azores"])
    assert list(list_occasions(project, np.array([2, 3]))) == [first]


def test_search_finds_a_pictures_occasion_and_follows_a_new_date(project):
    assert search(project, "occasion:old/13.jpg").tolist() == list(range(11, 21))
    set_date(project, [240], "2024-05-02 12:00")
    assert search(project, "occasion:old/13.jpg sort:occasion").tolist() == [
        *range(20, 10, -1),
        240,
    ]
    with pytest.raises(QueryError, match="no picture"):
        search(project, "occasion:absent.jpg")


def test_a_large_occasion_is_reviewed_in_parts(project, monkeypatch):
    monkeypatch.setattr(occasions, "MOST_AT_ONCE", 4)
    order, bounds = occasion_parts(project, np.arange(1, 13))
    assert (order[-2:].tolist(), bounds.tolist()) == ([12, 11], [0, 4, 8, 10, 12])


def test_what_is_likely_starts_on_and_only_what_was_turned_off_is_rejected(project, zoo):
    refresh_scores(project)
    jet, jets = zoo.keyword("jet"), zoo.having("jet")
    sheet = propose_for_occasion(project, jets)
    proposal = sheet.proposals[0]
    assert proposal.keyword == jet
    proposed, first = proposal.on.copy(), int(proposal.on.argmax())
    proposal.answer(first, NO)
    verdict = {p: state for (p, k), state in sheet.verdict(project).items() if k == jet}
    assert verdict == dict.fromkeys(np.array(jets)[proposed].tolist(), YES) | {jets[first]: NO}


def test_a_keyword_for_all_spares_earlier_decisions_and_implied_parents(project):
    birds, heron = add_keywords(project, ["Birds", "Birds|heron"])
    tag(project, [201], reject=[heron])
    tag(project, [202], confirm=[heron])
    sheet = OccasionSheet([201, 202, 203], [])
    sheet.add(project, birds)
    sheet.add(project, heron)
    assert sheet.verdict(project) == {(201, birds): YES, (203, heron): YES}


def test_the_queue_asks_about_each_occasion_before_any_twice(project):
    refresh_scores(project)
    count = (PICTURES - DONE) // 10
    asked = project.occasions().number[review_queue(project, 2 * count)]
    assert len(set(asked[:count])) == len(set(asked[count:])) == count


def test_a_keywords_sheets_keep_to_the_given_pictures(project, zoo):
    refresh_scores(project)
    among, jet = np.arange(DONE - 3, DONE + 6), zoo.keyword("jet")
    undecided = list(range(DONE + 1, DONE + 6))
    assert sorted(keyword_candidates(project, jet, among=among).pictures) == undecided
    assert sorted(survey(project, jet, 20, among=among)) == undecided
