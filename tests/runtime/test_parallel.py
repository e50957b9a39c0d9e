import threading

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from tagfield.errors import Cancelled
from tagfield.runtime.parallel import _on_passing_thread, in_parallel
from tagfield.runtime.stopping import stop_if_asked, stopping_when


def blas_threads():
    return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}


def test_work_stops_halfway_through_an_item_and_no_other_work_does():
    asked, finished, elsewhere = threading.Event(), [], []

    def work(item):
        asked.set()
        stop_if_asked()
        finished.append(item)

    with pytest.raises(Cancelled), stopping_when(asked.is_set):
        other = threading.Thread(target=lambda: elsewhere.extend(in_parallel(work, [1, 2])))
        other.start()
        other.join()
        asked.clear()
        in_parallel(work, [3, 4, 5])
    assert sorted(finished) == [1, 2] and len(elsewhere) == 2
    assert in_parallel(work, [6]) == [None]


def test_overlapping_calls_hold_blas_to_one_thread_until_the_last_has_ended():
    first_in, second_in = threading.Event(), threading.Event()

    def first_work(item):
        first_in.set()
        second_in.wait(10)

    def second_work(item):
        second_in.set()
        first.join(10)
        return blas_threads()

    first = threading.Thread(target=in_parallel, args=(first_work, [1, 2]))
    before = _on_passing_thread(lambda: threadpool_limits(2, "blas"))
    try:
        first.start()
        first_in.wait(10)
        assert in_parallel(second_work, [1, 2]) == [{1}, {1}]
        assert blas_threads() == {2}
    finally:
        _on_passing_thread(before.restore_original_limits)
