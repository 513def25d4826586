"""The widget that carries the viewer into Jupyter. Its code is in the folder `viewer`."""

import re
from pathlib import Path

import anywidget
from traitlets import Dict, Unicode

FOLDER = Path(__file__).with_name("viewer")
SHEETS = ("live.css", "jupyter.css")
STYLE = f"<style>{''.join((FOLDER / name).read_text(encoding='utf-8') for name in SHEETS)}</style>"


def _one_script() -> str:
    """A widget has one script, so the modules are joined and share a scope."""
    modules = (path.read_text(encoding="utf-8") for path in sorted(FOLDER.glob("*.js")))
    return re.sub(r"^import .*\n|^export (?!default)", "", "\n".join(modules), flags=re.MULTILINE)


class FigureView(anywidget.AnyWidget):
    """Frames that are drawn ahead travel as messages, so they are no part of its saved state."""

    _esm = _one_script()

    markup = Unicode().tag(sync=True)
    frame = Dict().tag(sync=True)  # of the controls' present values
    notice = Unicode().tag(sync=True)  # why the whole figure is out of date
