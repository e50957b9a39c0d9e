import numpy as np
import pytest

from tagfield.memory import sheet as module
from tagfield.memory import sheet_file
from tagfield.memory.cells import GRADES, Cells, cells_of, probabilities
from tagfield.memory.sheet import UNSCORED, UNSETTLED, Sheet
from tagfield.memory.sheet_file import load_sheet, save_sheet

PICTURES, KEYWORDS = np.arange(700), np.arange(3, 303, 3)


@pytest.fixture(autouse=True)
def small_pages(monkeypatch):
    monkeypatch.setattr(module, "PAGE", 256)
    monkeypatch.setattr(sheet_file, "PAGE", 256)


@pytest.fixture
def large(monkeypatch):
    monkeypatch.setattr(module, "ALL_SLOTS", 0)


def made_up(pictures, keywords, seed=0):
    """Keywords of very different frequencies, and some that are decided."""
    rng = np.random.default_rng(seed)
    odds = np.exp(rng.normal(np.linspace(-2, -8, keywords), 1, (pictures, keywords)))
    chance, is_open = odds / (1 + odds), rng.random(odds.shape) > 0.05
    return Cells(cells_of(chance, chance > 0.5, is_open), cells_of(chance, chance > 0.2, is_open))


def filled(cells):
    sheet = Sheet()
    sheet.resize(KEYWORDS, len(PICTURES))
    for rows in np.array_split(np.random.default_rng(0).permutation(PICTURES), 20):
        sheet.write(rows, KEYWORDS, Cells(*(each[rows] for each in cells)))
    return sheet


def assert_readers_agree(sheet):
    pictures, keywords = np.arange(len(sheet.picture_stamps)), sheet.keywords
    inferred, shown = sheet.cells(pictures, keywords)
    by_keyword = np.stack([sheet.of(keyword, len(pictures)) for keyword in keywords], axis=1)
    np.testing.assert_array_equal(by_keyword, shown)
    for picture in pictures[::50].tolist():
        assert {k: c for c, k in sheet.on(picture)} == {
            k: c for k, c in zip(keywords, shown[picture], strict=True) if c
        }
    np.testing.assert_array_equal(sheet.peaks, shown.max(axis=1) | (shown & 1).any(axis=1))
    rows, columns = np.nonzero(probabilities(shown) >= 0.3)
    found = {pair for p, k, _ in sheet.above(0.3) for pair in zip(p, k, strict=True)}
    assert found == set(zip(rows, keywords[columns], strict=True))
    assert sheet.counts.shape == (len(sheet.named), GRADES)
    assert (sheet.counts.min(), sheet.counts.sum()) == (0, np.count_nonzero(inferred))


def test_a_small_collection_loses_nothing():
    cells = made_up(700, 100)
    sheet, (rows, some) = filled(cells), (np.array([699, 3, 300]), np.array([5, 40]))
    newer = made_up(3, 2, seed=1)
    sheet.write(rows, KEYWORDS[some], newer)
    for whole, part in zip(cells, newer, strict=True):
        whole[np.ix_(rows, some)] = part
    np.testing.assert_array_equal(sheet.cells(PICTURES, KEYWORDS), cells)
    assert_readers_agree(sheet)
    assert sheet.on(700) == []
    assert not sheet.chances(np.array([5, 900]), np.array([1, 999])).any()


def test_a_large_one_keeps_the_flagged_and_each_picture_s_and_keyword_s_best(large):
    cells = made_up(700, 100)
    cells.shown[7] |= cells.shown[7] > 0
    sheet = filled(cells)
    shown = sheet.cells(PICTURES, KEYWORDS).shown
    kept = shown > 0
    np.testing.assert_array_equal(shown[kept], cells.shown[kept])
    assert kept[cells.shown & 1 > 0].all()
    assert np.delete(kept.sum(axis=1), 7).max() == module.LEAST_SLOTS
    assert np.take_along_axis(kept, cells.shown.argsort(axis=1)[:, -12:], axis=1).all()
    assert np.take_along_axis(kept, cells.shown.argsort(axis=0)[-20:], axis=0).mean() > 0.995
    assert_readers_agree(sheet)


def test_a_new_keyword_s_faint_best_candidates_find_slots(large):
    sheet, new = filled(made_up(700, 100)), np.array([4])
    pages = [page.entries for page in sheet.pages]
    sheet.resize(np.union1d(KEYWORDS, new), 710)
    assert [a is b.entries for a, b in zip(pages, sheet.pages, strict=True)] == [True, True, False]
    assert sheet.stamp(4) == UNSCORED
    chance = np.exp(np.random.default_rng(2).normal(-9, 0.7, (700, 1)))
    cells = cells_of(chance, chance > 1, chance > 0)
    for rows in np.array_split(PICTURES, 10):
        sheet.write(rows, new, Cells(cells[rows], cells[rows]))
    assert sheet.of(4, 700)[chance[:, 0].argsort()[-30:]].all()
    assert_readers_agree(sheet)


def test_keywords_and_pictures_come_and_go(monkeypatch):
    cells = made_up(700, 100)
    sheet = filled(cells)
    sheet.keyword_stamps[:], sheet.picture_stamps[:] = KEYWORDS, 9
    keywords = np.union1d(KEYWORDS[1:], [4, 1000])
    sheet.resize(keywords, 600)
    np.testing.assert_array_equal(sheet.picture_stamps == UNSETTLED, cells.inferred[:600, 0] & 1)
    np.testing.assert_array_equal(
        sheet.cells(PICTURES[:600], KEYWORDS[1:]).shown, cells.shown[:600, 1:]
    )
    assert (sheet.stamp(3), sheet.stamp(4), sheet.stamp(6)) == (UNSCORED, UNSCORED, 6)
    assert not sheet.cells(PICTURES, np.array([3, 4, 1000])).inferred.any()
    assert_readers_agree(sheet)
    monkeypatch.setattr(module, "ALL_SLOTS", 70_000)
    sheet.resize(keywords, 1000)
    assert {page.entries.shape[1] for page in sheet.pages} == {64}
    assert_readers_agree(sheet)


def test_it_is_saved_whole_and_a_damaged_file_is_ignored(tmp_path, large):
    sheet = filled(made_up(700, 100))
    sheet.policy_stamp = 2**32 - 1
    save_sheet(tmp_path, sheet)
    again = load_sheet(tmp_path)
    assert (again.policy_stamp, again.room) == (sheet.policy_stamp, sheet.room)
    np.testing.assert_array_equal(again.cells(PICTURES, KEYWORDS), sheet.cells(PICTURES, KEYWORDS))
    assert_readers_agree(again)
    (path,) = tmp_path.iterdir()
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    for damaged in (data, data[:1000], b""):
        path.write_bytes(damaged)
        assert load_sheet(tmp_path) is None
