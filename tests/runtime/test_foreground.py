import threading
from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from tagfield.runtime import foreground, parallel


class Clock:
    now = 0.0

    def monotonic(self):
        return self.now


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(foreground, "time", clock := Clock())
    monkeypatch.setattr(foreground, "_due", -1.0)
    monkeypatch.setattr(foreground, "_in_use_until", -1.0)
    return clock


def test_other_threads_rest_only_while_the_window_is_late(clock, monkeypatch):
    monkeypatch.setattr(foreground, "_PATIENCE_SECONDS", 60)
    foreground.expect_turn(1)
    with ThreadPoolExecutor(1) as other:
        other.submit(foreground.give_way).result(30)
        clock.now = 2
        foreground.give_way()
        resting = other.submit(lambda: list(foreground.politely(range(1234))))
        assert not wait([resting], 0.1).done
        foreground.expect_turn(1)
        assert resting.result(30) == list(range(1234))
        clock.now = 100
        other.submit(foreground.give_way).result(30)


def test_parallel_work_leaves_a_core_while_the_window_is_in_use(clock, monkeypatch):
    def meet(item):
        try:
            barrier.wait()
        except threading.BrokenBarrierError:
            return False
        return True

    monkeypatch.setattr(parallel, "core_count", lambda: 2)
    foreground.note_use(1)
    barrier = threading.Barrier(2, timeout=0.2)
    assert parallel.in_parallel(meet, range(2)) == [False, False]
    clock.now, barrier = 2, threading.Barrier(2, timeout=60)
    assert parallel.in_parallel(meet, range(2)) == [True, True]


def test_parallel_work_within_parallel_work_does_not_wait_for_itself(clock, monkeypatch):
    monkeypatch.setattr(parallel, "core_count", lambda: 2)
    foreground.note_use(1)
    assert parallel.in_parallel(lambda n: parallel.in_parallel(abs, [n, -n]), [1, 2]) == [
        [1, 1],
        [2, 2],
    ]
