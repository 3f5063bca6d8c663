"""A class on one server: each visitor pastes a table of their own and moves k every two seconds.

Halfway, one more fits 100,000 rows.
"""

import argparse
import asyncio
import random
import time

import numpy as np
import psutil

from core import datasets

from . import serving
from .visitor import visiting

PAUSE_SECONDS = 2


def table(rows: int, seed: int) -> str:
    return datasets.load("moons", size=rows, seed=seed).to_csv(index=False)


async def run(server: serving.Server, visitors: int, seconds: float) -> None:
    start, large = time.monotonic() + visitors * 0.5 + 5, table(100_000, visitors)
    reruns: list[tuple[float, float]] = []
    memory: list[float] = []

    async def student(number: int) -> None:
        chance = random.Random(number)
        await asyncio.sleep(number * 0.5)
        async with visiting(server, "knn") as visitor:
            await visitor.paste(table(1000, number))
            for moment in np.arange(chance.uniform(0, PAUSE_SECONDS), seconds, PAUSE_SECONDS):
                await asyncio.sleep(start + moment - time.monotonic())
                reruns.append((time.monotonic(), await visitor.move_k(chance.randint(1, 50))))

    async def analyst() -> tuple[float, float]:
        await asyncio.sleep(start + seconds / 2 - time.monotonic())
        async with visiting(server, "knn") as visitor:
            began = time.monotonic()
            await visitor.paste(large)
            return began, time.monotonic()

    async def watch_memory() -> None:
        for moment in np.linspace(0, seconds, 31):
            await asyncio.sleep(start + moment - time.monotonic())
            memory.append(psutil.Process(server.pid).memory_info().rss / 2**20)

    fitting = asyncio.create_task(analyst())
    await asyncio.gather(watch_memory(), *map(student, range(visitors)))
    began, ended = await fitting
    times = np.array([taken for _, taken in reruns]) * 1000
    stalled = max((taken for at, taken in reruns if at < ended and at + taken > began), default=0)
    print(f"{visitors} visitors, {len(times):,} reruns in {seconds:g} s, no errors")
    print(
        f"Rerun: median {np.median(times):.0f} ms, 95% within {np.percentile(times, 95):.0f} ms, slowest "
        f"{times.max():.0f} ms"
    )
    print(
        f"100,000 rows took {ended - began:.1f} s; meanwhile the slowest rerun took {stalled * 1000:.0f} ms"
    )
    print(
        f"Memory in MB at each tenth of the run: {', '.join(f'{mb:.0f}' for mb in memory[::3])}; peak "
        f"{max(memory):.0f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visitors", type=int, default=30, choices=range(1, 101), metavar="1..100")
    parser.add_argument("--seconds", type=int, default=300, choices=range(10, 1801), metavar="10..1800")
    arguments = parser.parse_args()
    with serving.serve(serving.streamlit()) as server:
        asyncio.run(run(server, arguments.visitors, arguments.seconds))


if __name__ == "__main__":
    main()
