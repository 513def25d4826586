"""The viewer's HTML, for Jupyter and for a web page alike. viewer/viewer.js brings it to life."""

import json
import re
from collections.abc import Iterable
from html import escape
from typing import Any

from helpers._text import literal
from helpers.figures._controls import kind_of, positions, reading_at, size_of
from helpers.figures._handle import reach
from helpers.figures._scene import Frame, Scene

Layout = dict[str, Any]  # what stays the same from frame to frame; plain JSON


def anchor(preset: str) -> str:
    """What a link must end with to apply this preset."""
    return "#set-" + re.sub("[^a-z0-9]+", "-", preset.lower()).strip("-")


def layout_of(
    scene: Scene, alt: str, presets: Iterable[str], play: str | None, interval: int
) -> Layout:
    names = list(scene.in_viewer)
    reaches = [reach(handle, scene.values) for handle in scene.handles]
    return {
        "alt": alt,
        "size": scene.canvas and scene.canvas.size,
        "controls": [_described(control) for control in scene.in_viewer.values()],
        "handles": [
            {"controls": [i for i, name in enumerate(names) if name in moved], "axes": axes}
            for moved, axes in reaches
        ],
        "presets": [{"text": text, "anchor": anchor(text)} for text in presets],
        "play": {"control": names.index(play), "interval": interval} if play else None,
    }


def _described(control: Any) -> dict[str, Any]:
    kind = kind_of(control)
    options = [] if kind == "slider" else positions(control)
    return {
        "kind": kind,
        "label": control.description,
        "size": size_of(control),
        "options": [reading_at(control, value) for value in options],
        "disabled": control.disabled,
        "continuous": getattr(control, "continuous_update", True),
    }


def markup(layout: Layout, opening: Frame, picture_url: str = "") -> str:
    """The figure as it opens. The picture at `picture_url` shows until a script draws another."""
    rows = map(_row, layout["controls"], opening["state"], opening["readings"])
    return (
        f'<div class="live" data-layout="{escape(json.dumps(layout))}">'
        f'<fieldset disabled>{"".join(rows)}<div class="live-buttons">{_buttons(layout)}</div>'
        f'</fieldset><div class="live-result">{_picture(layout, picture_url)}'
        f'<div class="live-caption">{opening["caption"]}</div>'
        '<div class="live-waiting" role="status"></div></div>'
        '<div class="live-notice" role="status"></div>'
        '<div class="live-announcer" role="status"></div></div>'
    )


def _row(control: dict[str, Any], position: float, reading: str) -> str:
    name = f'aria-label="{escape(control["label"])}"'
    attributes = f'{name} autocomplete="off"{" disabled" if control["disabled"] else ""}'
    label = f'<span class="live-label" aria-hidden="true">{literal(control["label"])}</span>'
    options = list(enumerate(control["options"]))
    if control["kind"] == "slider":
        body = (
            f'<span class="live-track"><input type="range" min="0" max="{control["size"] - 1}" '
            f'value="{position}" aria-valuetext="{escape(reading)}" {attributes}></span>'
            f'<span class="live-reading" aria-hidden="true">{literal(reading)}</span>'
        )
    elif control["kind"] == "menu":
        items = (f"<option{_when(i == position, ' selected')}>{escape(t)}" for i, t in options)
        body = f"<select {attributes}>{''.join(items)}</select>"
    else:
        off = _when(control["disabled"], " disabled")
        items = (_button(t, f'aria-pressed="{json.dumps(i == position)}"{off}') for i, t in options)
        body = f'<span class="live-options" role="group" {name}>{"".join(items)}</span>'
    return f'<div class="live-control">{label}{body}</div>'


def _when(condition: bool, attribute: str) -> str:
    return attribute if condition else ""


def _button(text: str, attributes: str) -> str:
    return f'<button type="button" {attributes}>{literal(text)}</button>'


def _buttons(layout: Layout) -> str:
    actions = ["Play", "Stop", "Back", "Step"] if layout["play"] else []
    buttons = [_button(action, f'data-action="{action.lower()}"') for action in actions]
    for number, preset in enumerate(layout["presets"]):
        buttons.append(_button(preset["text"], f'data-preset="{number}"'))
    return "".join([*buttons, _button("Reset", 'data-action="reset"')])


def _picture(layout: Layout, url: str) -> str:
    if not layout["size"]:
        return ""
    width, height = layout["size"]
    still = f'<img class="dark-light" src="{url}" alt="" loading="lazy">' if url else ""
    return (
        f'<div class="live-scroller"><div class="live-picture" role="img" '
        f'aria-label="{escape(layout["alt"])}" '
        f'style="--width: {width}px; aspect-ratio: {width} / {height}">'
        f"{still}<canvas hidden></canvas></div></div>"
    )
