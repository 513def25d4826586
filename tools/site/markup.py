"""The HTML of pictures and live figures."""

import json
from html import escape

from helpers.figures._markup import markup
from tools.site.frames import Recording


def picture(url: str, size: tuple[int, int], alt: str) -> str:
    """`size` is the file's, twice that on the page."""
    width, height = size[0] // 2, size[1] // 2
    return (
        f'<div class="picture"><div class="layers" style="--width: {width}px">'
        f'<img class="dark-light" src="{url}" alt="{escape(alt)}" loading="lazy" '
        f'width="{width}" height="{height}"></div></div>'
    )


def live_figure(figure: Recording, url: str, identifier: str) -> str:
    """The figure in its opening state, with what live/files.js needs to find its frames."""
    files = {key: figure[key] for key in ("background", "opening", "presets", "stops")}
    anchors = (f'<a id="{preset["anchor"][1:]}"></a>' for preset in figure["layout"]["presets"])
    background = f"{url}/{figure['background']}" if figure["background"] else ""
    return (
        f'<div class="live-figure" id="{identifier}" role="group" aria-label="Live figure" '
        f'data-files="{escape(json.dumps({**files, "folder": url}))}">{"".join(anchors)}'
        f"{markup(figure['layout'], figure['opening'], background)}</div>"
    )
