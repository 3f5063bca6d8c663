import threading
import time

import pytest

from core import parallel, progress


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(parallel, "CORES", 2)


def test_results_come_in_order_and_progress_rises_to_one_in_the_callers_thread():
    both, seen = threading.Barrier(2, timeout=20), []

    def square(number):
        both.wait()
        progress.report(0.5)
        return number**2

    with progress.listening(lambda fraction: seen.append((fraction, threading.current_thread()))):
        assert parallel.map(square, range(6)) == [0, 1, 4, 9, 16, 25]
    fractions, threads = zip(*seen, strict=True)
    assert list(fractions) == sorted(fractions) and fractions[-1] == 1
    assert set(threads) == {threading.current_thread()}
    assert parallel.map(square, []) == []


def test_nested_maps_use_no_more_threads_than_cores():
    running, most = set(), []

    def item(_):
        running.add(threading.current_thread())
        time.sleep(0.001)
        most.append(len(running))
        running.remove(threading.current_thread())

    parallel.map(lambda _: parallel.map(item, range(5)), range(5))
    assert len(most) == 25 and max(most) <= 2


def test_a_core_that_another_thread_occupies_gets_no_helper():
    found = []
    other = threading.Thread(
        target=lambda: found.extend(parallel.map(lambda _: threading.get_ident(), "abc"))
    )
    with parallel.computing():
        other.start()
        other.join()
    assert found == [other.ident] * 3


def test_the_first_items_error_is_raised_even_if_a_later_one_fails_sooner():
    later_failed = threading.Event()

    def fail(index):
        if index == 0:
            later_failed.wait(20)
        later_failed.set()
        raise ValueError(index)

    with pytest.raises(ValueError, match="0"):
        parallel.map(fail, range(4))


def test_a_listener_that_raises_stops_the_helpers_too():
    both, started = threading.Barrier(2, timeout=20), []

    def endless(index):
        started.append(index)
        both.wait()
        while True:
            progress.report(0)

    with progress.listening(lambda fraction: 1 / 0), pytest.raises(ZeroDivisionError):
        parallel.map(endless, range(5))
    assert sorted(started) == [0, 1]


def test_the_work_clock_counts_the_helpers():
    both = threading.Barrier(2, timeout=20)

    def spin(_):
        both.wait()
        end = time.thread_time() + 0.02
        while time.thread_time() < end:
            pass

    before = parallel.work_seconds()
    parallel.map(spin, range(2))
    assert parallel.work_seconds() - before >= 0.04
