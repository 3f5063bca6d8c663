"""Thirty visitors open links at the same moment, while a bystander keeps moving k."""

import argparse
import asyncio
import itertools
from contextlib import AsyncExitStack

import numpy as np
import psutil

from . import serving
from .visitor import visiting

VISITORS = 30
RBF = "svm?data=moons&size=1000&kernel=rbf"
MIXED = [
    "knn?data=moons",
    "regression?data=sine",
    "svm?data=moons",
    "svm?data=moons&kernel=rbf",
    "compare?data=moons",
    "knn?data=titanic",
    "regression?data=auto",
    "svm?data=titanic",
    "svm?data=titanic&kernel=rbf",
    "compare?data=titanic",
]
CROWDS = {
    "same": ("The same new link", [f"{RBF}&seed=7"] * VISITORS),
    "seeds": ("That link with their own seeds", [f"{RBF}&seed={100 + n}" for n in range(VISITORS)]),
    "mixed": (
        "Mixed pages with their own seeds",
        [f"{MIXED[n % len(MIXED)]}&seed={200 + n}" for n in range(VISITORS)],
    ),
}


async def arrive(server: serving.Server, title: str, links: list[str]) -> str:
    """A row of the table."""
    async with AsyncExitStack() as stack:
        bystander = await stack.enter_async_context(visiting(server, "knn?data=moons"))
        await bystander.rerun()
        visitors = [await stack.enter_async_context(visiting(server, link)) for link in links]
        process, waits = psutil.Process(server.pid), []
        before = sum(process.cpu_times()[:2])
        crowd = asyncio.gather(*(visitor.rerun() for visitor in visitors))
        for k in itertools.cycle(range(1, 51)):
            await asyncio.sleep(0.25)
            waits.append(await bystander.move_k(k))
            if crowd.done():
                break
        times = np.array([(each.picture, each.scene, each.page) for each in await crowd])
        cells = [f"{np.median(column):.1f} s, {column.max():.1f} s" for column in times.T]
        work = sum(process.cpu_times()[:2]) - before
        return f"| {title} | {' | '.join(cells)} | {max(waits):.2f} s | {work:.1f} s |"


async def run(server: serving.Server, names: list[str]) -> None:
    # The server has shown each kind of page before, but on other data.
    for link in [*MIXED, RBF]:
        async with visiting(server, f"{link}&seed=1") as visitor:
            await visitor.rerun()
    print("Times are the median and the last visitor's.\n")
    print(
        "| 30 visitors at once | First picture | Whole scene | Whole page | Bystander's longest wait | CPU |"
    )
    print("|---|---|---|---|---|---|")
    for name in names:
        print(await arrive(server, *CROWDS[name]), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=list(CROWDS))
    only = parser.parse_args().only
    with serving.serve(serving.streamlit()) as server:
        asyncio.run(run(server, [only] if only else list(CROWDS)))


if __name__ == "__main__":
    main()
