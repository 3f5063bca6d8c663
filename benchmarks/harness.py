"""Time Fitscope and a peer in turn, after checking that they agree."""

import statistics
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

HEADER = "| Job | Size | Peer | Fitscope | Peer's time | Ratio | Target |\n|---|---|---|---|---|---|---|"


@dataclass(frozen=True)
class Case:
    """One row of the table. `check(ours, theirs)` raises if the results differ; the fastest peer counts."""

    job: str
    size: str
    ours: Callable[[], Any]
    peers: Mapping[str, Callable[[], Any]]
    check: Callable[[Any, Any], None]
    target: float | None = None


def timed(job: Callable[[], Any]) -> tuple[float, Any]:
    """The least time of the runs that begin within a tenth of a second, and the result.

    So a quick job is timed warm, and after the threads of the job before it have stopped spinning.
    """
    times: list[float] = []
    while sum(times) < 0.1:
        start = time.perf_counter()
        result = job()
        times.append(time.perf_counter() - start)
    return min(times), result


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def measure(case: Case, budget: float = 1.5) -> str:
    """A Markdown row with the median ratio of three turns each. A peer slower than `budget` gets one."""
    _, result = timed(case.ours)
    first: dict[str, float] = {}
    for name, peer in case.peers.items():
        first[name], theirs = timed(peer)
        case.check(result, theirs)
    name = min(first, key=first.__getitem__)
    # Warm-up hardly matters to a peer that takes seconds, so its checked run serves.
    pairs = [
        (timed(case.ours)[0], first[name] if first[name] > budget else timed(case.peers[name])[0])
        for _ in range(3)
    ]
    ratio = statistics.median(theirs / ours for ours, theirs in pairs)
    ours_time, peer_time = (duration(statistics.median(times)) for times in zip(*pairs, strict=True))
    target = "" if case.target is None else f"{case.target:,g}x" + ("" if ratio >= case.target else " missed")
    return f"| {case.job} | {case.size} | {name} | {ours_time} | {peer_time} | {ratio:,.1f}x | {target} |"
