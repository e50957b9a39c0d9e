"""A project takes in another program's steps without reading everything again."""

import random

import pytest

from tagfield.project import Project
from tagfield.store.catalog import Catalog
from tagfield.store.records import Picture, Source, State
from tagfield.store.tables import COLUMNS


@pytest.fixture
def both(tmp_path):
    with Project(tmp_path) as first:
        first.pictures.save(Picture(0, f"{number}.jpg") for number in range(4))
        with Project(tmp_path) as second:
            yield first, second


def decide(project, picture, name):
    with project.edit("Tag") as edit:
        keyword = edit.keyword(name)
        edit.decide(picture, keyword, State.CONFIRMED, Source.HAND)
        edit.mark_done([picture], project.vocabulary.ids())


def contents(catalog):
    rows = {(t, key): catalog.get(t, key) for t in COLUMNS for key in catalog.keys(t)}
    return rows, catalog.scopes, catalog.done, catalog.vocabulary.ids()


def test_a_step_and_its_undo_read_neither_the_catalog_nor_the_pictures_again(both):
    first, second = both
    catalog, revision = first.catalog, first.pictures.revision
    decide(second, 1, "cat")
    assert first.sync()
    assert len(catalog.decisions_on(1)) == len(catalog.covered(1)) == 1
    second.journal.undo()
    assert first.sync()
    assert catalog.decisions_on(1) == {}
    assert (first.catalog, first.pictures.revision) == (catalog, revision)


def test_saving_a_picture_does_not_hide_one_that_the_other_saved(both):
    first, second = both
    second.pictures.save([Picture(0, "theirs.jpg")])
    first.pictures.save([Picture(0, "mine.jpg")])
    for each in both:
        each.sync()
        assert len(each.pictures) == 6


@pytest.mark.parametrize("seed", range(3))
def test_after_any_steps_undos_and_redos_both_hold_what_is_stored(both, seed):
    rng = random.Random(seed)
    for _ in range(30):
        actor, other = rng.sample(both, 2)
        for action in rng.choices(["edit", "undo", "redo"], [3, 3, 1], k=rng.randint(1, 4)):
            if action == "edit":
                decide(actor, rng.randint(1, 4), rng.choice(["cat", "dog", "owl", "fox"]))
            else:
                getattr(actor.journal, action)()
        other.sync()
        with other.database.transaction(write=False) as connection:
            assert contents(other.catalog) == contents(Catalog(connection))
