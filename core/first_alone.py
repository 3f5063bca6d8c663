"""Work through similar items, such as folds. The first predicts the rest, and says if threads would pay."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from . import parallel, progress

Item = TypeVar("Item")
Result = TypeVar("Result")
# A quicker item is mostly Python, which runs in one thread at a time.
SECONDS_WORTH_A_THREAD = 0.003


def map(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """`[function(item) for item in items]`. After a slow first item, the others share the idle cores."""
    start, report, count = parallel.work_seconds(), progress.listener(), len(items)
    results: list[Result] = []
    for index, item in enumerate(items):
        if index == 1 and parallel.work_seconds() - start > SECONDS_WORTH_A_THREAD:
            with progress.listening(lambda fraction: report((1 + fraction * (count - 1)) / count)):
                return results + parallel.map(function, items[1:])
        with progress.step(index, count):
            results.append(function(item))
    return results
