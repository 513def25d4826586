"""Where the browser's main thread spends a drag, read from Chromium's own trace."""

import json
from collections.abc import Iterator
from typing import Any

from benchmarks.figures import lab_and_browser, with_peers

KINDS = {
    "script": ("FunctionCall", "EventDispatch", "RunMicrotasks", "MinorGC", "MajorGC"),
    "style": ("UpdateLayoutTree",),
    "layout": ("Layout", "HitTest", "IntersectionObserverController::computeIntersections"),
    "paint and layers": ("PrePaint", "Paint", "Layerize", "Commit"),
}
KIND_OF = {name: kind for kind, names in KINDS.items() for name in names}


def shares(trace: bytes) -> dict[str, str]:
    """Each kind of work as a share of the time from the pointer's first move to its last."""
    events = [event for event in json.loads(trace)["traceEvents"] if "dur" in event]
    moves = [e for e in events if e["args"].get("data", {}).get("type") == "pointermove"]
    moves = sorted(moves, key=lambda event: event["ts"])[1:-1]  # less arriving and leaving
    start, end, thread = moves[0]["ts"], moves[-1]["ts"], (moves[0]["pid"], moves[0]["tid"])
    owner = ["idle"] * int((end - start) // 10)  # in steps of 10 µs
    # Longest first, so that time goes to the innermost event.
    for event in sorted(events, key=lambda event: -event["dur"]):
        if (event["pid"], event["tid"]) == thread and event["name"] in (*KIND_OF, "RunTask"):
            first, last = (
                min(max(int((time - start) // 10), 0), len(owner))
                for time in (event["ts"], event["ts"] + event["dur"])
            )
            owner[first:last] = [KIND_OF.get(event["name"], "other")] * (last - first)
    return {kind: f"{owner.count(kind) / len(owner):.0%}" for kind in (*KINDS, "other", "idle")}


def profile(name: str) -> Iterator[dict[str, Any]]:
    """A row for each figure's slider, ring and peer."""
    categories = ["devtools.timeline", "disabled-by-default-devtools.timeline"]
    with lab_and_browser() as bench, with_peers(bench, name) as (notebook, figures):
        for figure in figures:
            for way in ["slider", "ring", "interact"] if figure.about["ring"] else ["slider"]:
                bench.browser.start_tracing(page=notebook.page, categories=categories)
                fps = figure.drag(way).fps
                trace = bench.browser.stop_tracing()
                yield {"figure": figure.number + 1, "way": way, "fps": fps, **shares(trace)}
