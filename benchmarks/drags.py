"""Drag with a real pointer at the screen's rate, and note what the screen shows at each repaint."""

import contextlib
import json
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import websocket
from playwright.sync_api import Locator, Page

from tools.browser import THUMB, middle

EVENTS_PER_SECOND = 60
EVENTS = 2 * EVENTS_PER_SECOND

Point = tuple[float, float]

# A picture is known by its bytes, so a frame that looks like the one before does not count.
NAME_PICTURES = """() => {
    const context = CanvasRenderingContext2D.prototype, draw = context.drawImage;
    context.drawImage = function (image, ...rest) {
        this.canvas.drawn = image;
        draw.call(this, image, ...rest);
    };
}"""
WATCH = """element => {
    const watch = window.watch = {seen: [], end: new AbortController()};
    const [canvas, live] = ['canvas', '.live'].map(selector => element.querySelector(selector));
    let loaded = element.querySelector('img')?.src, pointer;
    const options = {capture: true, signal: watch.end.signal};
    element.addEventListener('load', event => { loaded = event.target.src }, options);
    const onMove = event => {
        watch.moved ??= event.timeStamp;
        pointer = [event.clientX, event.clientY];
    };
    addEventListener('pointermove', onMove, options);
    const tick = () => {
        const [picture, state] = [canvas?.drawn ?? loaded, live?.dataset.shown];
        watch.seen.push({time: performance.now(), picture, state, pointer});
        if (!watch.end.signal.aborted) requestAnimationFrame(tick);
    };
    tick();
}"""
REPORT = """() => {
    watch.end.abort();
    const bytes = picture => picture?.src ?? picture;
    const numbers = new Map(watch.seen.map(({picture}, i) => [bytes(picture), i]));
    const numbered = each => ({...each, picture: numbers.get(bytes(each.picture))});
    return [watch.moved, watch.seen.map(numbered)];
}"""
# Playwright waits for each event that it sends. A hand does not.
MOVE = {"type": "mouseMoved", "button": "left", "buttons": 1}


@dataclass(frozen=True)
class Film:
    """What was on screen at each repaint. Times are in milliseconds."""

    started: float  # the pointer's first move
    repaints: list[dict[str, Any]]

    @property
    def changes(self) -> list[float]:
        """When a picture appeared that differs from the last. A sharper copy does not count."""
        pairs = zip(self.repaints, self.repaints[1:], strict=False)
        return [
            new["time"]
            for old, new in pairs
            if new["picture"] != old["picture"]
            and (new["state"] is None or new["state"] != old["state"])
        ]

    @property
    def fps(self) -> float:
        return 1000 * len(self.changes) / (self.repaints[-1]["time"] - self.started)

    @property
    def delay(self) -> float:
        return [*self.changes, self.repaints[-1]["time"]][0] - self.started


@contextlib.contextmanager
def filming(element: Locator) -> Iterator[list[Film]]:
    """The film is in the list once the block has ended."""
    films: list[Film] = []
    element.evaluate(WATCH)
    yield films
    moved, repaints = element.page.evaluate(REPORT)
    films.append(Film(moved or repaints[0]["time"], repaints))


def rail_of(element: Locator) -> tuple[float, float, float]:
    """The first slider's handle goes from x to x + length, at height y."""
    stock = element.locator(".noUi-target")
    box = (stock if stock.count() else element.locator("[type=range]")).first.bounding_box()
    assert box
    inset = 0 if stock.count() else THUMB / 2
    return box["x"] + inset, box["width"] - 2 * inset, box["y"] + box["height"] / 2


def along_slider(element: Locator, stops: int, position: float) -> list[Point]:
    """The handle's place, and then a sweep to and fro."""
    left, length, y = rail_of(element)
    # At least one sweep a second, and one stop per event, so that the value always changes.
    stride = max(1 / EVENTS_PER_SECOND, 1 / (stops - 1))
    along = position / (stops - 1) + stride * np.arange(EVENTS + 1)
    return [(left + share * length, y) for share in 1 - abs(along % 2 - 1)]


def across_picture(element: Locator, within: Sequence[Sequence[float]]) -> list[Point]:
    """The first ring's place, and then a circle a second that nearly fills its axes."""
    box = element.locator("canvas").bounding_box()
    assert box
    turns = 2 * np.pi * np.arange(EVENTS) / EVENTS_PER_SECOND
    low, high = np.transpose(within)
    shares = low + (high - low) * (0.5 + 0.4 * np.column_stack([np.cos(turns), np.sin(turns)]))
    circle = (box["x"], box["y"]) + shares * (box["width"], box["height"])
    return [middle(element.locator(".live-handle").first), *map(tuple, circle)]


def drag(element: Locator, route: list[Point], port: int, rest: float) -> Film:
    """The pointer arrives on the handle, waits `rest` seconds, and drags."""
    page: Page = element.page
    start, *path = route
    target = page.context.new_cdp_session(page).send("Target.getTargetInfo")["targetInfo"]
    address = f"ws://127.0.0.1:{port}/devtools/page/{target['targetId']}"
    with contextlib.closing(websocket.create_connection(address, suppress_origin=True)) as devtools:
        page.mouse.move(*start)
        time.sleep(rest)
        page.mouse.down()
        with filming(element) as films:
            started = time.perf_counter()
            for event, (x, y) in enumerate(path, 1):
                move = {**MOVE, "x": x, "y": y}
                devtools.send(
                    json.dumps({"id": event, "method": "Input.dispatchMouseEvent", "params": move})
                )
                time.sleep(max(started + event / EVENTS_PER_SECOND - time.perf_counter(), 0))
    page.mouse.up()
    page.mouse.move(0, 0)
    return films[0]
