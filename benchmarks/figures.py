"""Frames a second in a real drag of every lesson's figures, against ipywidgets.interact."""

import ast
import contextlib
import socket
import statistics
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import nbformat
import numpy as np
import psutil
from playwright.sync_api import Browser, Locator

from benchmarks import drags
from benchmarks.drags import Film, Point
from benchmarks.far_away import Distance, through_a_proxy
from tools.browser import OpenNotebook, Server, chromium, jupyter, middle
from tools.lessons import ROOT, tags

SECONDS_AT_REST = 1.0
FAR = 0.1  # seconds added to each round trip
STEPS_TO_PLAY = 12


@dataclass
class Bench:
    server: Server
    browser: Browser
    port: int  # to which the mouse is sent
    distance: Distance


@contextlib.contextmanager
def lab_and_browser() -> Iterator[Bench]:
    """JupyterLab as readers have it."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    distance = Distance()
    with (
        jupyter(windowing="default") as server,
        through_a_proxy(server, distance) as proxy,
        chromium(f"--remote-debugging-port={port}") as browser,
    ):
        yield Bench(proxy, browser, port, distance)


@contextlib.contextmanager
def with_peers(bench: Bench, name: str) -> Iterator[tuple[OpenNotebook, list["Figure"]]]:
    path = bench.server.folder / f"{name}.ipynb"
    source = nbformat.read(path, as_version=4)
    code = nbformat.v4.new_code_cell
    cells = [code(f"import sys; sys.path.append({str(ROOT)!r}); from benchmarks import in_kernel")]
    for cell in source.cells:
        cells.append(cell)
        if "live" in tags(cell):
            cells.append(code("in_kernel.with_interact(Out[max(Out)])"))
    source.cells = cells
    nbformat.write(source, path)
    with OpenNotebook(bench.browser, bench.server, name) as notebook:
        notebook.page.evaluate(drags.NAME_PICTURES)
        notebook.run_all()
        described = ast.literal_eval(notebook.evaluate("in_kernel.figures"))
        peers = iter(notebook.page.locator(".peer-figure").all())
        pairs = enumerate(zip(described, notebook.figures, strict=True))
        yield (
            notebook,
            [
                Figure(bench, notebook, number, about, element, next(peers))
                for number, (about, element) in pairs
                if about
            ],
        )


@dataclass
class Figure:
    bench: Bench
    notebook: OpenNotebook
    number: int
    about: dict[str, Any]
    element: Locator
    peer: Locator

    def afresh(self) -> None:
        self.notebook.centre(self.element)
        self.notebook.evaluate(f"in_kernel.start_afresh({self.number})")
        self.notebook.wait_until_sharp(self.element)

    def route(self, way: str) -> list[Point]:
        if way == "ring":
            return drags.across_picture(self.element, self.about["ring"]["within"])
        element = self.peer if way == "interact" else self.element
        return drags.along_slider(element, self.about["stops"], self.about["position"])

    def drag(self, way: str, rest: float = SECONDS_AT_REST, round_trip: float = 0) -> Film:
        """Each of our drags starts with no frame drawn."""
        if way == "interact":
            self.notebook.centre(self.peer)
            film = drags.drag(self.peer, self.route(way), self.bench.port, rest=0.2)
            self.notebook.wait_for_kernel()
            return film
        self.afresh()
        self.bench.distance.round_trip = round_trip
        film = drags.drag(self.element, self.route(way), self.bench.port, rest)
        self.bench.distance.round_trip = 0
        self.notebook.wait_until_sharp(self.element)
        return film

    def pixels_behind(self, way: str, film: Film) -> float:
        """The mean distance from the pointer to where the shown picture would have the handle."""
        seen = [each for each in film.repaints if each["pointer"]]
        pointers = np.array([each["pointer"] for each in seen])
        states = [[float(at) for at in each["state"].split(",")] for each in seen]
        if way == "slider":
            left, length, _ = drags.rail_of(self.element)
            shares = np.array(states)[:, self.about["control"]] / (self.about["stops"] - 1)
            return np.abs(left + shares * length - pointers[:, 0]).mean()
        box = self.element.locator("canvas").bounding_box()
        assert box
        asked = f"str(in_kernel.ring_places({self.number}, {states}))"
        places = ast.literal_eval(ast.literal_eval(self.notebook.evaluate(asked)))
        shares = np.array([place or [np.nan, np.nan] for place in places])
        shown = (box["x"], box["y"]) + shares * (box["width"], box["height"])
        return np.nanmean(np.linalg.norm((shown - pointers) * self.about["ring"]["axes"], axis=1))

    def ring_limits(self) -> dict[str, float]:
        """A ring can show no more pictures than the hand asks for, or than Python can draw."""
        film = self.drag("ring")
        seen = [each for each in film.repaints if each["pointer"]]
        box = self.element.locator("canvas").bounding_box()
        assert box
        pointers = np.array([each["pointer"] for each in seen])
        places = ((pointers - (box["x"], box["y"])) / (box["width"], box["height"])).tolist()
        states = [[float(at) for at in each["state"].split(",")] for each in seen[::6]]
        asked = self.notebook.evaluate(f"in_kernel.settings_asked_for({self.number}, {places})")
        drawing = self.notebook.evaluate(f"in_kernel.milliseconds_to_draw({self.number}, {states})")
        return {
            "controls": len(self.about["ring"]["controls"]),
            "fps": film.fps,
            "settings asked for a second": 1000 * int(asked) / (seen[-1]["time"] - film.started),
            "ms to draw": float(drawing),
            "interact fps": self.drag("interact").fps,
        }

    def played(self) -> dict[str, Any]:
        interval = self.about["play"]["interval"]
        self.afresh()
        page = self.notebook.page
        page.mouse.move(*middle(self.element.get_by_role("button", name="Play", exact=True)))
        time.sleep(SECONDS_AT_REST)
        with drags.filming(self.element) as films:
            page.mouse.down()
            page.mouse.up()
            time.sleep(STEPS_TO_PLAY * interval / 1000)
        self.element.get_by_role("button", name="Stop", exact=True).click()
        states = [(each["time"], each["state"]) for each in films[0].repaints]
        pairs = zip(states, states[1:], strict=False)
        steps = np.diff([new[0] for old, new in pairs if new[1] != old[1]])
        return {
            "stated ms": interval,
            "mean ms": steps.mean(),
            "shortest": steps.min(),
            "longest": steps.max(),
        }


def _median(films: list[Film], measure: str) -> float:
    return statistics.median(getattr(film, measure) for film in films)


def measure(names: list[str], repeats: int) -> Iterator[dict[str, Any]]:
    """A row for each figure's first slider, and one for its first ring."""
    for label, figure in _each_figure(names):
        ways = ["slider", "ring"] if figure.about["ring"] else ["slider"]
        films: dict[str, list[Film]] = {way: [] for way in ("interact", *ways)}
        for way in repeats * list(films):  # in turn, so that a busy moment hurts all
            films[way].append(figure.drag(way))
        for way in ways:
            yield {"figure": label, "way": way, **_row(figure, way, films)}


def _row(figure: Figure, way: str, films: dict[str, list[Film]]) -> dict[str, float]:
    ours, theirs = films[way], films["interact"]
    behind = figure.pixels_behind(way, ours[-1])
    hasty = figure.drag(way, rest=0)
    return {
        "fps": _median(ours, "fps"),
        "interact fps": _median(theirs, "fps"),
        "fps ratio": _median(ours, "fps") / max(_median(theirs, "fps"), 0.5),
        "first picture, ms": _median(ours, "delay"),
        "interact's, ms": _median(theirs, "delay"),
        "pixels behind": behind,
        "no rest: fps": hasty.fps,
        "no rest: first picture, ms": hasty.delay,
        "no rest: pixels behind": figure.pixels_behind(way, hasty),
        "far away: fps": figure.drag(way, round_trip=FAR).fps,
    }


def memory(name: str, rounds: int = 3) -> Iterator[dict[str, Any]]:
    """Megabytes as every figure of a lesson is dragged, round after round.

    The frames are in the page's heap. Chromium keeps decoded pictures in shared memory, which it
    caps. The rest of its memory says nothing here: while it is driven, it logs every picture.
    """
    with lab_and_browser() as bench, with_peers(bench, name) as (notebook, figures):
        kernel = psutil.Process(int(notebook.evaluate("__import__('os').getpid()")))
        processes = bench.browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")
        pages = [
            psutil.Process(p["id"]) for p in processes["processInfo"] if p["type"] == "renderer"
        ]
        devtools = notebook.page.context.new_cdp_session(notebook.page)
        for done in range(rounds + 1):
            for figure in figures if done else ():
                for way in ["slider", "ring"] if figure.about["ring"] else ["slider"]:
                    figure.drag(way)
            notebook.page.evaluate("window.watch = null")
            notebook.page.request_gc()
            heap = devtools.send("Runtime.getHeapUsage")
            yield {
                "rounds": done,
                "kernel MB": round(kernel.memory_info().rss / 1e6),
                "page's heap, MB": round(heap["usedSize"] / 1e6),
                "page's shared, MB": round(max(page.memory_info().shared for page in pages) / 1e6),
            }


def _each_figure(names: list[str]) -> Iterator[tuple[str, Figure]]:
    with lab_and_browser() as bench:
        for name in names:
            with with_peers(bench, name) as (_, figures):
                yield from ((f"{name[:2]}.{figure.number + 1}", figure) for figure in figures)


def play(names: list[str]) -> Iterator[dict[str, Any]]:
    """The time between the steps of every figure that has a Play button."""
    for label, figure in _each_figure(names):
        if figure.about["play"]:
            yield {"figure": label, **figure.played()}


def rings(names: list[str]) -> Iterator[dict[str, Any]]:
    """What limits each figure's first ring."""
    for label, figure in _each_figure(names):
        if figure.about["ring"]:
            yield {"figure": label, **figure.ring_limits()}
