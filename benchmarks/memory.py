"""The server's memory while visitors fit large tables with k up to 200, and after they have."""

import argparse
import asyncio
import time

import psutil

from core import datasets

from . import serving
from .visitor import visiting


async def run(server: serving.Server, visitors: int, rows: int) -> None:
    process = psutil.Process(server.pid)

    def megabytes() -> float:
        return float(process.memory_info().rss / 2**20)

    async def fit(table: str) -> None:
        async with visiting(server, "knn?k_max=200") as visitor:
            await visitor.paste(table)

    frames = (datasets.load("moons", size=100_000, seed=seed) for seed in range(visitors * rows // 100_000))
    pieces = [frame.to_csv(index=False, header=False) for frame in frames]
    tables = ["x1,x2,class\n" + "".join(pieces[first::visitors]) for first in range(visitors)]
    async with visiting(server, "svm?kernel=rbf") as visitor:
        await visitor.rerun()
    await asyncio.sleep(3)
    before, start = megabytes(), time.monotonic()
    peak, fits = before, asyncio.gather(*map(fit, tables))
    while not fits.done():
        await asyncio.sleep(0.02)
        peak = max(peak, megabytes())
    await fits
    seconds = time.monotonic() - start
    await asyncio.sleep(3)
    sizes = " | ".join(f"{size:,.0f} MB" for size in (before, peak, megabytes()))
    print("| Visitors | Rows each | Time | Before | Peak | 3 s later |\n|---|---|---|---|---|---|")
    print(f"| {visitors} | {rows:,} | {seconds:.0f} s | {sizes} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visitors", type=int, default=1, choices=range(1, 31), metavar="1..30")
    parser.add_argument("--rows", type=int, default=1_000_000, choices=(100_000, 500_000, 1_000_000))
    arguments = parser.parse_args()
    with serving.serve(serving.streamlit()) as server:
        asyncio.run(run(server, arguments.visitors, arguments.rows))


if __name__ == "__main__":
    main()
