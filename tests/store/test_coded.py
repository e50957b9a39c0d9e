"""The catalog's arrays answer as plain dicts do, whatever is packed and whatever has changed."""

import random
from collections import Counter

import numpy as np
import pytest

from tagfield.project import Project
from tagfield.store import coded, decisions, journal, tables
from tagfield.store.catalog import Catalog
from tagfield.store.records import Decision, Source, State

PICTURES, KEYWORDS = 30, (1, 2, 3, 300, 70_000)
AUTHORS = ("", "=", 'a\n"b", [c]', "Zoë \\", "7")


def random_change(rng):
    picture, by = rng.randrange(1, PICTURES), (rng.choice(AUTHORS), rng.choice([0, 2**33]))
    state, source = rng.choice([State.CONFIRMED, State.REJECTED]), rng.choice(list(Source))
    table, key, values = rng.choice(
        [("decisions", (picture, rng.choice(KEYWORDS)), Decision(state, source, *by))] * 4
        + [("done", (picture,), (rng.randint(1, 2), *by)), ("held_out", (picture,), ())]
        + [("splits", (picture,), (rng.choice(["train", "test"]),))]
    )
    return (table, key), values if rng.random() < 0.7 else None


def assert_holds(catalog, rows):
    names = ("decisions", "done", "held_out", "splits")
    assert {(t, key): catalog.get(t, key) for t in names for key in catalog.keys(t)} == rows
    decided = sorted((*key, row) for (table, key), row in rows.items() if table == "decisions")
    assert set(catalog.decided_keywords()) == {k for _, k, _ in decided}
    for picture in range(PICTURES + 2):
        assert catalog.decisions_on(picture) == {k: d for p, k, d in decided if p == picture}
    for keyword in (*KEYWORDS, 80_000):
        assert catalog.decisions_about(keyword) == {p: d for p, k, d in decided if k == keyword}
    for kind in (State.CONFIRMED, State.REJECTED, *Source):
        pairs = [(p, k) for p, k, d in decided if kind in d[:2]]
        flagged = np.flatnonzero(catalog.decisions.flags(20, kind))
        assert set(flagged) == {p for p, _ in pairs if p < 20}
        assert catalog.decisions.about(2, kind).tolist() == [p for p, k in pairs if k == 2]
    for some in ([3, 7], list(range(5, 40))):
        tally = Counter((k, *d[:2]) for p, k, d in decided if p in some)
        assert catalog.decisions.tally(some) == tally
    done = {key[0]: row[0] for (table, key), row in rows.items() if table == "done"}
    assert catalog.done == done and len(catalog.done) == len(done)
    apart = {key[0] for (table, key), row in rows.items() if row in ((), ("test",))}
    assert set(np.flatnonzero(catalog.set_apart(50))) == apart


@pytest.mark.parametrize("seed", range(4))
def test_any_steps_and_their_undoing_leave_what_plain_dicts_hold(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(decisions, "_MOST_CHANGES", 25)
    monkeypatch.setattr(decisions, "_FEW_PICTURES", 5)
    monkeypatch.setattr(coded, "_PICTURES_AT_ONCE", 7)
    monkeypatch.setattr(journal, "_CHANGES_AT_ONCE", 3)
    monkeypatch.setattr(tables, "_ROWS_AT_ONCE", 4)
    rng, history = random.Random(seed), [{}]
    with Project(tmp_path) as project:
        for _ in range(15):
            changes = dict(random_change(rng) for _ in range(20))
            with project.edit("Change") as edit:
                for (table, key), values in changes.items():
                    edit.put(table, key, values)
            history.append(
                {at: row for at, row in (history[-1] | changes).items() if row is not None}
            )
            if rng.random() < 0.3:
                project.journal.undo()
                history.pop()
            assert_holds(project.catalog, history[-1])
            with project.database.transaction(write=False) as connection:
                assert_holds(Catalog(connection), history[-1])
