"""Film a real drag in JupyterLab, for the README."""

import base64
import io
from typing import Any

import numpy as np
from PIL import Image

from tools.browser import THUMB, OpenNotebook, chromium, jupyter
from tools.lessons import ROOT

LESSON = "04_coin_uncertainty"
SECONDS = 4
MILLISECONDS_PER_FRAME = 40


def film(notebook: OpenNotebook) -> list[tuple[float, Image.Image]]:
    """The screen, as the second figure's first slider goes to both ends and comes back."""
    page, figure = notebook.page, notebook.figures[1]
    notebook.centre(figure)
    slider = figure.locator("[type=range]").first
    notebook.drag(slider, to=0.5)
    page.wait_for_timeout(1500)
    box, rail = figure.bounding_box(), slider.bounding_box()
    assert box and rail
    shots: list[dict[str, Any]] = []
    screen = page.context.new_cdp_session(page)

    def keep(shot: dict[str, Any]) -> None:
        shots.append(shot)
        screen.send("Page.screencastFrameAck", {"sessionId": shot["sessionId"]})

    screen.on("Page.screencastFrame", keep)
    page.mouse.down()
    screen.send("Page.startScreencast", {"format": "png"})
    started = page.evaluate("performance.now()")
    while (share := (page.evaluate("performance.now()") - started) / 1000 / SECONDS) < 1:
        along = 0.5 + 0.5 * np.sin(2 * np.pi * share)
        page.mouse.move(rail["x"] + THUMB / 2 + along * (rail["width"] - THUMB), rail["y"] + THUMB)
    screen.send("Page.stopScreencast")
    page.mouse.up()
    edges = box["x"], box["y"], box["x"] + box["width"], box["y"] + box["height"]
    return [
        (
            shot["metadata"]["timestamp"],
            Image.open(io.BytesIO(base64.b64decode(shot["data"]))).crop(edges).convert("RGB"),
        )
        for shot in shots
    ]


def main() -> None:
    with (
        jupyter() as server,
        chromium() as browser,
        OpenNotebook(browser, server, LESSON) as notebook,
    ):
        notebook.run_all()
        times, images = zip(*film(notebook), strict=True)
    ticks = np.arange(times[0], times[-1], MILLISECONDS_PER_FRAME / 1000)
    first, *rest = (images[i - 1] for i in np.searchsorted(times, ticks, side="right"))
    first.save(
        ROOT / "docs/slider.gif",
        save_all=True,
        append_images=rest,
        duration=MILLISECONDS_PER_FRAME,
        loop=0,
    )


if __name__ == "__main__":
    main()
