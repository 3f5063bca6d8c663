"""A class on one server: each visitor pastes a table of their own and moves k every two seconds.

Visitors speak Streamlit's WebSocket protocol on loopback. Halfway, one more fits 100,000 rows.
"""

import argparse
import asyncio
import random
import time
from dataclasses import dataclass, field

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection, connect

from core import datasets

from . import serving

PAUSE_SECONDS = 2


@dataclass
class Visitor:
    socket: ClientConnection
    query: str = ""
    page_hash: str = ""
    widgets: dict[str, str] = field(default_factory=dict)

    async def rerun(self, *changes: WidgetState) -> float:
        """Seconds until the page has finished. Raises if it shows an error, or no chart."""
        request = BackMsg()
        state = request.rerun_script
        state.page_name, state.page_script_hash, state.query_string = "knn", self.page_hash, self.query
        state.widget_states.widgets.extend(changes)
        start, charted = time.perf_counter(), False
        await self.socket.send(request.SerializeToString())
        while True:
            reply = ForwardMsg.FromString(await asyncio.wait_for(self.socket.recv(decode=False), 120))
            kind = reply.WhichOneof("type")
            if kind == "page_info_changed":
                self.query = reply.page_info_changed.query_string
            elif kind == "navigation":
                self.page_hash = reply.navigation.page_script_hash
            elif kind == "delta" and (name := reply.delta.new_element.WhichOneof("type")):
                element = getattr(reply.delta.new_element, name)
                if name == "exception" or (name == "alert" and element.format == element.ERROR):
                    raise RuntimeError(f"The page showed: {element}")
                charted |= name == "bidi_component" and bool(element.bytes)
                if name in ("slider", "text_area", "button"):
                    self.widgets[element.label] = element.id
            elif kind == "script_finished" and reply.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY:
                if not charted:
                    raise RuntimeError("The page finished without its chart.")
                return time.perf_counter() - start

    async def paste(self, table: str) -> float:
        await self.rerun()
        text = WidgetState(id=self.widgets["Cells copied from a spreadsheet"], string_value=table)
        seconds = await self.rerun(text, WidgetState(id=self.widgets["Use this table"], trigger_value=True))
        if "data=upload" not in self.query:
            raise RuntimeError("The pasted table was not taken.")
        return seconds

    async def move_k(self, k: int) -> float:
        change = WidgetState(id=self.widgets["k, the number of neighbours"])
        change.double_array_value.data.append(k)
        return await self.rerun(change)


def table(rows: int, seed: int) -> str:
    return datasets.load("moons", size=rows, seed=seed).to_csv(index=False)


async def run(server: serving.Server, visitors: int, seconds: float) -> None:
    address = server.url.replace("http", "ws") + "/_stcore/stream"
    start, large = time.monotonic() + visitors * 0.5 + 5, table(100_000, visitors)
    reruns: list[tuple[float, float]] = []
    memory: list[float] = []

    async def student(number: int) -> None:
        chance = random.Random(number)
        await asyncio.sleep(number * 0.5)
        async with connect(address, max_size=None, proxy=None) as socket:
            visitor = Visitor(socket)
            await visitor.paste(table(1000, number))
            for moment in np.arange(chance.uniform(0, PAUSE_SECONDS), seconds, PAUSE_SECONDS):
                await asyncio.sleep(start + moment - time.monotonic())
                reruns.append((time.monotonic(), await visitor.move_k(chance.randint(1, 50))))

    async def analyst() -> tuple[float, float]:
        await asyncio.sleep(start + seconds / 2 - time.monotonic())
        async with connect(address, max_size=None, proxy=None) as socket:
            began = time.monotonic()
            await Visitor(socket).paste(large)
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
