"""Shared computations, turns, the limit on work, stopping, and the bound on memory. No test here is timed."""

import gc
import time
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from fitscope.core import parallel, progress
from fitscope.pages.frame import gradual
from fitscope.pages.source import workspace
from fitscope.pages.source.datasets import Upload
from fitscope.pages.state import jobs, memory, turns
from fitscope.pages.state.cache import Cache
from fitscope.pages.state.turns import QUEUE, Queue, Ticket, Urgency
from tests.pages.visitor import Visitor


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(parallel, "CORES", 2)
    monkeypatch.setattr(turns, "SILENT_SECONDS", 1000)
    monkeypatch.setattr(jobs, "CHECK_SECONDS", 0)
    monkeypatch.setattr(jobs, "POLL_SECONDS", 0.005)


def job(urgency=Urgency.REDRAWING, watch=lambda fraction: None, **options):
    return jobs.running(Ticket(urgency), watch, **options)


def until(condition):
    for _ in range(20_000):
        if condition():
            return
        time.sleep(0.001)
    raise AssertionError("It never happened.")


def followers():
    return sum(ticket.leader is not None for ticket in list(QUEUE.tickets))


def test_many_callers_get_one_computation():
    cache, computed = Cache(), []

    def compute():
        computed.append(object())
        until(lambda: followers() == 7)
        return computed[0]

    def ask(_):
        with job():
            return cache.get("key", compute)

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(ask, range(8))) == computed * 8
    assert len(computed) == 1 and not QUEUE.tickets


@pytest.mark.parametrize("ending", [jobs.Stopped(), jobs.TooSlow(500), jobs.Postponed(), MemoryError()])
def test_a_leader_that_ends_early_leaves_the_work_to_one_follower(ending):
    cache, tries = Cache(), []

    def compute():
        tries.append(1)
        if len(tries) == 1:
            until(lambda: followers() == 3)
            raise ending
        return "answer"

    def ask(_):
        try:
            with job():
                return cache.get("key", compute)
        except type(ending):
            return "ended"

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(ask, range(4))) == ["answer", "answer", "answer", "ended"]
    assert len(tries) == 2


def queued(*tickets):
    queue = Queue()
    for arrived, ticket in enumerate(tickets):
        ticket.arrived = arrived
        queue.join(ticket)
    return queue, lambda: [place for place, ticket in enumerate(tickets) if ticket.turn.is_set()]


def test_pictures_go_before_what_is_behind_them_and_otherwise_in_order():
    tickets = [Ticket(Urgency.BEHIND), *(Ticket(Urgency.PICTURE) for _ in range(3))]
    queue, running = queued(*tickets)
    assert running() == [1, 2]
    for ticket in tickets[1:3]:
        ticket.turn.clear()
        queue.leave(ticket)
    assert running() == [0, 3]


def test_long_jobs_give_way_to_a_new_one_and_redrawing_never_waits():
    _, running = queued(*(Ticket(Urgency.PICTURE, work=20) for _ in range(2)), Ticket(Urgency.BEHIND))
    assert running() == [0, 2]
    _, running = queued(Ticket(Urgency.PICTURE), *(Ticket(Urgency.REDRAWING) for _ in range(3)))
    assert running() == [1, 2, 3]


def test_a_follower_lends_its_place_and_a_silent_job_holds_nobody_up():
    leader, second = Ticket(Urgency.BEHIND), Ticket(Urgency.PICTURE)
    queue, running = queued(leader, Ticket(Urgency.PICTURE, leader=leader), second, Ticket(Urgency.PICTURE))
    assert running() == [0, 2]
    second.heard -= 2000
    queue.deal()
    assert running() == [0, 2, 3]


def test_a_job_pauses_at_a_report_until_its_turn_comes_back():
    heard, ahead = [], [Ticket(Urgency.PICTURE) for _ in range(2)]

    def watch(fraction):
        heard.append(fraction)
        if fraction is None:
            QUEUE.leave(ahead.pop())

    with job(Urgency.BEHIND, watch):
        for ticket in ahead:
            QUEUE.join(ticket)
        progress.report(0.5)
    QUEUE.leave(ahead.pop())
    assert heard == [0, None, 0.5]


@pytest.fixture
def work(monkeypatch):
    """Runs a loop in which each step takes so many seconds of work and of waiting. Gives the steps done."""
    clocks, done = {"work": 0, "wall": time.monotonic()}, []
    monkeypatch.setattr(parallel, "work_seconds", lambda: clocks["work"])
    monkeypatch.setattr(jobs.time, "monotonic", lambda: clocks["wall"])

    def loop(steps, seconds, waiting=0, fraction=None):
        progress.report(0)
        for step in range(1, steps + 1):
            clocks["work"] += seconds
            clocks["wall"] += seconds + waiting
            done.append(step)
            progress.report(step / steps if fraction is None else fraction)

    loop.done = done
    return loop


def test_a_slow_job_is_refused_after_its_first_fold_with_a_sample_that_is_quick(work):
    with pytest.raises(jobs.TooSlow) as refusal, job():
        work(10, 30)
    assert work.done == [1] and jobs.LONGEST_SECONDS < refusal.value.seconds <= 300
    assert refusal.value.sample_size(50_000) == 5000


def test_waiting_is_never_counted_as_work(work):
    with job():
        work(10, 11, waiting=3600)
    assert len(work.done) == 10


def test_a_slow_start_is_not_taken_for_the_pace(work):
    with job():
        work(10, 1, fraction=0.002)
    assert len(work.done) == 10


def test_each_loop_is_judged_by_its_own_pace(work):
    with job():
        work(10, 5)
        work(100, 0.1)
    assert len(work.done) == 110


def test_inner_loops_that_start_again_do_not_hide_the_pace(work):
    with pytest.raises(jobs.TooSlow), job():
        for fold in range(10):
            with progress.step(fold, 10):
                for _ in range(20):
                    work(2, 1)
    assert len(work.done) < 60


def test_a_job_that_shows_no_progress_ends_at_the_limit(work):
    with pytest.raises(jobs.TooSlow), job():
        work(1000, 1, fraction=0)
    assert len(work.done) == jobs.LONGEST_SECONDS + 1


def test_a_stopped_job_uses_the_cache_but_computes_nothing():
    cache = Cache()
    cache.get("known", lambda: 1)
    with job(is_stopped=True):
        assert cache.get("known", lambda: 2) == 1
        with pytest.raises(jobs.Stopped):
            cache.get("new", lambda: 2)
    assert cache.get("new", lambda: 3) == 3


def test_past_the_memory_limit_any_visitors_idle_results_go_first(monkeypatch):
    caches, arrays = [Cache() for _ in range(3)], []
    for cache, idle in zip(caches, (500, 50, 0), strict=True):
        arrays.append(weakref.ref(cache.get("key", lambda: np.zeros(10))))
        cache._entries["key"].used -= idle
    monkeypatch.setattr(memory, "_holders", caches)
    monkeypatch.setattr(memory, "resident_bytes", lambda: sum(array() is not None for array in arrays))
    monkeypatch.setattr(memory, "give_back", lambda: None)
    monkeypatch.setattr(memory, "QUEUE", Queue())
    for limit, kept, is_short in ((3, [0, 1, 2], False), (2, [1, 2], False), (0, [2], True)):
        monkeypatch.setattr(memory, "LIMIT_BYTES", limit)
        memory.keep_within_limit()
        assert [place for place, array in enumerate(arrays) if array() is not None] == kept
        assert memory.QUEUE.is_memory_short == is_short


def test_what_a_job_under_way_needs_is_not_taken_back():
    with job() as running:
        held = memory.Held("view", [running.ticket])
        assert not held.release(before=float("inf"))
    assert held.release(before=float("inf")) and held.get() is None


def test_while_memory_is_short_only_the_furthest_job_goes_on():
    queue, running = queued(Ticket(Urgency.PICTURE), Ticket(Urgency.BEHIND, work=9), Ticket(Urgency.PICTURE))
    queue.is_memory_short = True
    queue.deal()
    assert running() == [1]


def test_all_visitors_files_together_are_bounded_but_a_small_one_is_always_taken(monkeypatch):
    monkeypatch.setattr(workspace, "_everyone", weakref.WeakSet())
    monkeypatch.setattr(memory, "LIMIT_BYTES", 2_000_000)
    first, second = workspace.Workspace(), workspace.Workspace()
    first.add(Upload({"a.csv": bytes(950_000)}))
    second.add(Upload({"small.csv": bytes(100_000)}))
    with pytest.raises(workspace.FullError, match="The server holds"):
        second.add(Upload({"b.csv": bytes(500_000)}))
    del first
    second.add(Upload({"b.csv": bytes(500_000)}))


@pytest.mark.parametrize("page", ["knn", "svm", "regression", "least_squares", "compare"])
def test_an_idle_session_keeps_none_of_its_results_and_still_works(page, monkeypatch):
    views, show = [], gradual.show
    monkeypatch.setattr(
        gradual, "show", lambda view, *a, **k: views.append(weakref.ref(view.data)) or show(view, *a, **k)
    )
    rows = "".join(f"{n % 7 / 3},{n % 5 / 3},{n / 7 if page == 'regression' else n % 2}\n" for n in range(30))
    visitor = Visitor(page).upload({"mine.csv": f"x1,x2,y\n{rows}"})
    before, data = visitor.chart.header["id"], views[-1]
    assert visitor.visit.dataset.title == "mine.csv" and data() is not None
    memory.release(0)
    gc.collect()
    assert data() is None
    assert visitor.run().chart.header["id"] == before
