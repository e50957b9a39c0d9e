import sqlite3
from dataclasses import replace

import numpy as np
import pytest

from tagfield.editing import add_keywords, point, tag
from tagfield.learning import GoesBy, explain, gather_evidence, locate
from tagfield.learning.suggesting import suggest
from tagfield.learning.training import stale_keywords, train
from tagfield.memory import regions
from tagfield.models.fused.regions import Regions
from tagfield.project import Project
from tagfield.regions import region_vectors
from tests.garden import DONE, PICTURES, is_within, make_garden, place_of

NEW = range(DONE, PICTURES)


@pytest.fixture
def garden(request, tmp_path):
    made = make_garden(tmp_path, **getattr(request, "param", {}))
    train(made.project)
    yield made
    made.project.close()


def located(garden, keyword, numbers=NEW):
    return locate(garden.project, [garden.id(n) for n in numbers], garden.keyword(keyword))


def peaks_on_birds(garden):
    birds = [n for n in NEW if garden.has_bird[n]]
    found = zip(birds, located(garden, "bird", birds), strict=True)
    return np.mean([is_within(each.peak, place_of(garden.places[n])) for n, each in found])


def birds_suggested(garden):
    ranked = dict(suggest(garden.project, [garden.id(n) for n in NEW]))
    bird = garden.keyword("bird")
    return [any(k == bird and p > 0.5 for k, p, _ in ranked[garden.id(n)]) for n in NEW]


def test_a_small_thing_is_suggested_lit_and_framed(garden):
    assert birds_suggested(garden) == garden.has_bird[DONE:].tolist()
    assert peaks_on_birds(garden) == 1
    found = located(garden, "bird")
    assert all(each.is_lit for each in found[::3])
    assert np.mean([each.is_lit for each in found[1::3] + found[2::3]]) <= 0.25
    assert found[0].map.shape[1] == 1.5 * found[0].map.shape[0]
    assert is_within(found[0].peak, found[0].frame)
    assert found[0].frame.right - found[0].frame.left < 0.5
    parts = explain(garden.project, garden.id(DONE), garden.keyword("bird")).site
    assert max(parts, key=parts.get) == "regions"


def test_a_keyword_of_the_whole_picture_lights_nothing_but_has_a_map(garden):
    for each in located(garden, "dusk", [1, 61, 62]):
        assert (each.basis, each.is_lit, each.map.max()) == (GoesBy.WHOLE, False, 1)
        assert "goes by the whole picture" in each.caption("dusk")


def test_a_keyword_without_examples_has_a_level_map(garden):
    add_keywords(garden.project, ["fox"])
    (found,) = located(garden, "fox", [61])
    assert (found.basis, found.map.min(), found.peak) == (GoesBy.NOTHING, 1, (0.5, 0.5))


def test_a_model_without_regions_lights_nothing_but_has_a_true_map(garden):
    train(garden.project, "plsa-crf")
    assert peaks_on_birds(garden) == 1
    assert not any(each.is_lit for each in located(garden, "bird"))


@pytest.mark.parametrize("garden", [{"twig": 6}], indirect=True)
def test_pointing_teaches_the_site_and_undo_unteaches_it(garden):
    project, before = garden.project, peaks_on_birds(garden)
    for number in range(0, 30, 3):
        point(project, garden.id(number), "bird", place_of(garden.places[number]))
    assert stale_keywords(project) == [garden.keyword("bird")]
    train(project)
    assert before < 0.5 < peaks_on_birds(garden)
    for _ in range(10):
        project.journal.undo()
    train(project)
    assert peaks_on_birds(garden) == before


@pytest.mark.parametrize("garden", [{"regions": False}], indirect=True)
def test_a_project_from_before_regions_works_and_takes_them_up(garden):
    assert {each.basis for each in located(garden, "bird")} == {GoesBy.WHOLE}
    garden.store_regions(range(30))
    assert not train(garden.project).refitted
    garden.store_regions(range(30, PICTURES - 3))
    assert train(garden.project).refitted
    assert not located(garden, "bird", [PICTURES - 3])[0].is_lit
    garden.store_regions(range(PICTURES - 3, PICTURES))
    assert peaks_on_birds(garden) == 1


def test_more_pictures_than_are_kept_in_memory(garden, monkeypatch):
    monkeypatch.setattr(regions, "KEPT_BYTES", 7 * garden.records.itemsize)
    with Project(garden.project.folder) as project:
        read, ids = gather_evidence(project).regions.read, np.array([*map(garden.id, range(40))])
        for _ in range(2):
            assert read(ids).tobytes() == garden.records[:40].tobytes()


def test_a_damaged_record_counts_as_none_and_is_made_again(garden):
    content = garden.project.pictures[garden.id(DONE)].content
    connection = sqlite3.connect(garden.project.cache_directory / "regions.sqlite")
    with connection:
        damage = "UPDATE regions SET record = zeroblob(length(record)) WHERE content = ?"
        connection.execute(damage, (content,))
    connection.close()
    with Project(garden.project.folder) as project:
        assert not locate(project, [garden.id(DONE)], garden.keyword("bird"))[0].is_lit
        assert content not in project.cache.regions.described("dinov2")


def test_a_keyword_of_one_occasion_goes_by_context(garden):
    project = garden.project
    pictures = [project.pictures[garden.id(n)] for n in range(PICTURES)]
    days = np.random.default_rng(0).permutation(PICTURES) // 6
    project.pictures.save(
        picture._replace(taken=f"2024-05-{1 + 2 * day:02}T10:{n % 60:02}:00")
        for n, (picture, day) in enumerate(zip(pictures, days, strict=True))
    )
    project.configure(context=True)
    tag(project, [garden.id(n) for n in range(DONE) if days[n] in (2, 7, 11)], confirm=["trip"])
    tag(project, [garden.id(n) for n in range(DONE)], done=True)
    train(project, everything=True)
    assert {(each.basis, each.is_lit) for each in located(garden, "trip")} == {
        (GoesBy.CONTEXT, False)
    }
    assert located(garden, "bird", [DONE])[0].is_lit


def test_a_text_finds_its_region_with_no_example(garden):
    evidence, rows = gather_evidence(garden.project), np.array([garden.id(DONE)])
    text = 0.1 * region_vectors(garden.records[0])[garden.places[0]]
    evidence = replace(evidence, texts={7: np.pad(text, (0, 144))})
    (scores,) = Regions().by_region(evidence, evidence.regions.read(rows), 7).values()
    assert scores.argmax() == garden.places[DONE]
