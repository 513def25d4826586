"""Still pictures, and the encodings that live ones share."""

import base64
import io
from typing import Any

from matplotlib.figure import Figure
from PIL import Image

from helpers.figures._canvas import CachedCanvas


def jpeg_url(image: Image.Image, quality: int) -> str:
    """At quality 90 JPEG looks like PNG and encodes four times faster.

    A browser reads a data URL in place, where raw bytes would travel between its processes.
    """
    file = io.BytesIO()
    image.save(file, "JPEG", quality=quality, subsampling=0)
    return f"data:image/jpeg;base64,{base64.b64encode(file.getvalue()).decode()}"


def png_bundle(sharp: Image.Image, alt: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """Notebook output for an image drawn at twice the page's resolution."""
    file = io.BytesIO()
    sharp.convert("RGB").save(file, "PNG")
    data = {"image/png": file.getvalue(), "text/plain": alt}
    return data, {"image/png": {"width": sharp.width // 2, "alt": alt}}


class Picture:
    """A still figure, sharp on any screen, with `alt` for readers who cannot see it."""

    def __init__(self, figure: Figure, alt: str) -> None:
        self.figure = figure
        self.alt = alt

    def image(self) -> Image.Image:
        canvas = CachedCanvas(self.figure)
        image = canvas.full_redraw(2).convert("RGB")
        canvas.release()  # IPython's output history keeps every Picture
        return image

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        return png_bundle(self.image(), self.alt)

    def __repr__(self) -> str:
        return self.alt
