"""The take-away cells, each run by itself as a reader would paste it."""

from functools import cache

from tests.lessons.what_you_cannot_see.independent import NAME
from tools.lessons import read_source, tags


def names_after(text):
    """What the cell that holds this text leaves behind."""
    cells = [cell.source for cell in read_source(NAME).cells if "take-away" in tags(cell)]
    (source,) = (cell for cell in cells if text in cell)
    names = {}
    exec(source, names)
    return names


@cache
def pasted(function):
    return names_after(f"def {function}(")[function]
