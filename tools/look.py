"""Pictures of a lesson for its author to inspect, written to build/look/<lesson>/."""

import argparse
import html
import re
import shutil
import textwrap
import time
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from helpers.figures import LiveFigure
from helpers.figures._controls import positions
from tools.browser import OpenNotebook, chromium, jupyter
from tools.lessons import ROOT, lesson_names, run_lesson


def sheet(images: list[Image.Image], path: Path, columns: int = 2) -> None:
    width, height = (max(image.size[axis] for image in images) + 10 for axis in (0, 1))
    page = Image.new("RGB", (width * columns, height * -(-len(images) // columns)), "#888")
    for i, image in enumerate(images):
        page.paste(image, (i % columns * width, i // columns * height))
    page.save(path)
    print(path.relative_to(ROOT))


def labelled_state(live: LiveFigure, label: str) -> Image.Image | None:
    print(f"  {label}: {html.unescape(re.sub('<[^>]+>', ' ', live.caption))[:500]}")
    if (image := live.image()) is None:
        return None
    card = Image.new("RGB", (image.width // 2, image.height // 2 + 22), "#ffd")
    card.paste(image.reduce(2), (0, 22))
    font = ImageFont.load_default(14)
    ImageDraw.Draw(card).text((4, 2), textwrap.shorten(label, 100), "black", font)
    return card


def draft_milliseconds(live: LiveFigure) -> dict[str, int]:
    """Processor time per frame on a first pass along each control."""
    opening, costs = live.values, {}
    for name, control in live.controls.items():
        values = positions(control)
        values = values[:: max(1, len(values) // 15)]
        started = time.process_time()
        for value in values:
            live._session.move({name: value}, draft=True)
        costs[name] = round(1000 * (time.process_time() - started) / len(values))
        live.set(**opening)
    return costs


def without_browser(name: str, folder: Path) -> None:
    """Every still picture, and every live figure with each control at its ends."""
    started = time.process_time()
    lesson = run_lesson(name)
    print(f"{lesson.printed}\nRan in {time.process_time() - started:.1f} s of processor time.")
    if lesson.pictures:
        sheet([picture.image().reduce(2) for picture in lesson.pictures], folder / "stills.png")
    for number, live in enumerate(lesson.live):
        opening = live.values
        states = {"opening": {}, **live.presets}
        for key, control in live.controls.items():
            values = positions(control)
            for value in values if len(values) <= 4 else (values[0], values[-1]):
                if value != opening[key]:
                    states[f"{key} = {value}"] = {key: value}
        cards = [labelled_state(live.set(**{**opening, **s}), label) for label, s in states.items()]
        live.set(**opening)
        print(f"  ms per frame: {draft_milliseconds(live)}")
        if live.figure:
            sheet([card for card in cards if card], folder / f"live_{number}.png")


def in_browser(name: str, folder: Path, theme: str) -> None:
    """The built notebook after Run All, top to bottom, then each slider dragged to both ends."""
    with (
        jupyter(theme=theme) as server,
        chromium() as browser,
        OpenNotebook(browser, server, name, height=1500) as notebook,
    ):
        notebook.run_all()
        scroller = notebook.page.locator(".jp-Notebook .jp-WindowedPanel-outer")
        total, step = scroller.evaluate(
            "e => [e.scrollHeight - e.clientHeight, e.clientHeight - 40]"
        )
        pages, shot = [], folder / "shot.png"
        for top in range(0, total, step):
            scroller.evaluate("(e, top) => { e.scrollTop = top }", top)
            notebook.page.wait_for_timeout(300)
            scroller.screenshot(path=shot)
            pages.append(Image.open(shot).copy())
        for first in range(0, len(pages), 2):
            sheet(pages[first : first + 2], folder / f"page_{first // 2}.png")
        for number, figure in enumerate(notebook.figures):
            notebook.centre(figure)
            ends = []
            for end in (0, 1):
                for track in figure.locator("[type=range]").all():
                    notebook.drag(track, end, moves=1)
                notebook.wait_until_sharp(figure)
                figure.screenshot(path=shot)
                ends.append(Image.open(shot).copy())
            sheet(ends, folder / f"ends_{number}.png")
        shot.unlink()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefixes", nargs="+", help="such as 04")
    parser.add_argument("--browser", action="store_true", help="photograph JupyterLab itself")
    parser.add_argument("--dark", action="store_true", help="with --browser: the dark theme")
    arguments = parser.parse_args()
    for name in lesson_names(*arguments.prefixes):
        folder = ROOT / "build/look" / name / ("browser" if arguments.browser else "figures")
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        if arguments.browser:
            in_browser(name, folder, f"JupyterLab {'Dark' if arguments.dark else 'Light'}")
        else:
            without_browser(name, folder)


if __name__ == "__main__":
    main()
