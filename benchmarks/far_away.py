"""A proxy on loopback that makes a Jupyter server seem far away, as a hub is."""

import asyncio
import contextlib
import threading
from collections.abc import Iterator
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

from tools.browser import Server


@dataclass
class Distance:
    round_trip: float = 0.0  # seconds; it can be changed while connections are open


async def _relay(
    reader: asyncio.StreamReader, writer: asyncio.StreamWriter, distance: Distance
) -> None:
    loop = asyncio.get_running_loop()
    due = 0.0

    def deliver(data: bytes) -> None:
        if not writer.is_closing():
            writer.write(data)

    with contextlib.suppress(ConnectionError):
        while data := await reader.read(1 << 18):
            due = max(loop.time() + distance.round_trip / 2, due + 1e-6)  # in order
            loop.call_at(due, deliver, data)
    await asyncio.sleep(max(due - loop.time(), 0))
    writer.close()


@contextlib.contextmanager
def through_a_proxy(server: Server, distance: Distance) -> Iterator[Server]:
    async def connect(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        answers, requests = await asyncio.open_connection("127.0.0.1", urlsplit(server.url).port)
        await asyncio.gather(_relay(reader, requests, distance), _relay(answers, writer, distance))

    loop = asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    opening = asyncio.start_server(connect, "127.0.0.1", 0)
    proxy = asyncio.run_coroutine_threadsafe(opening, loop).result()
    try:
        yield replace(server, url=f"http://127.0.0.1:{proxy.sockets[0].getsockname()[1]}")
    finally:
        loop.call_soon_threadsafe(proxy.close)
