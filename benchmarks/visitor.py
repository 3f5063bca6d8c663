"""A visitor without a browser, who speaks Streamlit's WebSocket protocol to a server on loopback."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection, connect

from .serving import Server

FINISHED = (ForwardMsg.FINISHED_SUCCESSFULLY, ForwardMsg.FINISHED_FRAGMENT_RUN_SUCCESSFULLY)


@dataclass(frozen=True)
class Times:
    """Seconds until the first picture, until the whole scene, and until the page had nothing left to do."""

    picture: float
    scene: float
    page: float


@dataclass
class Visitor:
    socket: ClientConnection
    page: str
    query: str
    page_hash: str = ""
    widgets: dict[str, str] = field(default_factory=dict)

    async def rerun(self, *changes: WidgetState) -> Times:
        """Raises if the page shows an error, or falls silent without its chart."""
        request = BackMsg()
        state = request.rerun_script
        state.page_name, state.page_script_hash, state.query_string = self.page, self.page_hash, self.query
        state.widget_states.widgets.extend(changes)
        start, pictures, is_partial = time.perf_counter(), [], False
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
                if name == "bidi_component" and element.bytes:
                    pictures.append(time.perf_counter() - start)
                    is_partial = b'"is_partial":true' in element.bytes
                if name in ("slider", "text_area", "button"):
                    self.widgets[element.label] = element.id
            # Streamlit drops a first picture that is still unsent when the next one is ready.
            elif (
                kind == "script_finished"
                and reply.script_finished in FINISHED
                and pictures
                and not is_partial
            ):
                return Times(pictures[0], pictures[-1], time.perf_counter() - start)

    async def paste(self, table: str) -> Times:
        await self.rerun()
        text = WidgetState(id=self.widgets["Cells copied from a spreadsheet"], string_value=table)
        times = await self.rerun(text, WidgetState(id=self.widgets["Use this table"], trigger_value=True))
        if "data=upload" not in self.query:
            raise RuntimeError("The pasted table was not taken.")
        return times

    async def move_k(self, k: int) -> float:
        change = WidgetState(id=self.widgets["k, the number of neighbours"])
        change.double_array_value.data.append(k)
        return (await self.rerun(change)).page


@asynccontextmanager
async def visiting(server: Server, link: str) -> AsyncIterator[Visitor]:
    """A visitor who is connected, and will ask for `link` with the first `rerun`."""
    page, _, query = link.partition("?")
    address = server.url.replace("http", "ws") + "/_stcore/stream"
    async with connect(address, max_size=None, proxy=None) as socket:
        yield Visitor(socket, page, query)
