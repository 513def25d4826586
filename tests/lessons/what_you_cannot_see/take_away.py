"""The take-away cells, each run by itself as a reader would paste it."""

from functools import cache

from tests.lessons.what_you_cannot_see.independent import NAME
from tools.lessons import read_source, tags


@cache
def pasted(function):
    cells = [cell.source for cell in read_source(NAME).cells if "take-away" in tags(cell)]
    (source,) = (cell for cell in cells if f"def {function}(" in cell)
    names = {}
    exec(source, names)
    return names[function]
