"""Record a live figure as frames and captions."""

import json
import random
from pathlib import Path
from typing import Any

from PIL import Image

from helpers.figures import LiveFigure
from helpers.figures._scene import Frame
from tools.site import images
from tools.site.plan import Axis, State, plan

Recording = dict[str, Any]  # what a page needs to lay out one figure; plain JSON

SCALE, FRAME_QUALITY = 1.5, 60
CORE_BYTES, DEEPER_BYTES = 3_000_000, 1_300_000  # so a figure with small frames gets more of them
FEWEST_FRAMES, MOST_FRAMES = 160, 750
TRIAL_FRAMES = 5
PLAY_WEIGHT, RING_WEIGHT = 3, 1.5


def record(live: LiveFigure, folder: Path, in_core: bool = True) -> Recording:
    """Write the frames to `folder`, with frames.json to say which belongs to which state."""
    if unknown := live.controls.keys() - live._scene.in_viewer.keys():
        raise ValueError(f"A web page cannot draw the control {min(unknown)!r} of {live.alt!r}.")
    folder.mkdir(parents=True, exist_ok=True)
    layout = live._layout()
    camera = _Camera(live, folder)
    play = layout["play"] and layout["play"]["control"]
    dragged = {control for handle in layout["handles"] for control in handle["controls"]}
    axes = [
        Axis(
            control["size"],
            control["kind"] == "slider",
            PLAY_WEIGHT if i == play else RING_WEIGHT if i in dragged else 1,
        )
        for i, control in enumerate(layout["controls"])
    ]
    presets = [live._scene.state_of({**live.values, **values}) for values in live.presets.values()]
    budget = camera.budget(axes, CORE_BYTES if in_core else DEEPER_BYTES)
    chosen = plan(axes, camera.opening, presets, play, budget)
    frames = [camera.frame(state) for state in chosen.states]
    (folder / "frames.json").write_text(json.dumps(frames, separators=(",", ":")))
    return {
        "layout": layout,
        "background": camera.background and images.save(camera.background, folder),
        "opening": camera.frame(camera.opening),
        "presets": presets,
        "stops": chosen.stops,
        "frames": len(frames),
    }


class _Camera:
    """Puts a figure into a state and draws it."""

    def __init__(self, live: LiveFigure, folder: Path) -> None:
        self.alt = live.alt
        self.scene = live._scene
        self.folder = folder
        self.opening = self.scene.state_of(live.values)
        canvas = self.scene.canvas
        self.background = canvas and canvas.full_redraw(SCALE).convert("RGB")

    def frame(self, state: State) -> Frame:
        frame, patch = self._drawn(state)
        file = images.save(patch, self.folder, FRAME_QUALITY) if patch else None
        size = (self.folder / file).stat().st_size if file else 0
        return {**frame, "file": file, "bytes": size}

    def budget(self, axes: list[Axis], allowed: int) -> int:
        """How many frames fit in the `allowed` bytes, judged by the size of a few."""
        pick = random.Random(0).randrange
        total = 0
        for _ in range(TRIAL_FRAMES):
            frame, patch = self._drawn(tuple(pick(axis.size) for axis in axes))
            total += len(images.webp(patch, FRAME_QUALITY)) if patch else 0
            total += len(json.dumps(frame))
        return min(max(allowed * TRIAL_FRAMES // total, FEWEST_FRAMES), MOST_FRAMES)

    def _drawn(self, state: State) -> tuple[Frame, Image.Image | None]:
        scene = self.scene
        values = scene.values_in(state)
        patch = None
        try:
            caption = scene.pose(values)
            if scene.canvas and self.background:
                # By the drag's quick path, which the lessons' tests hold equal to a full redraw.
                picture = scene.canvas.frame(SCALE).convert("RGB")
                patch = None if state == self.opening else images.patch(picture, self.background)
            return {**scene.words(values, caption), "rings": scene.rings(values)}, patch
        except Exception as error:
            error.add_note(f"In the figure {self.alt!r}, at {values}")
            raise
