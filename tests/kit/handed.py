"""A figure that is handed the reader's function, as a lesson's figures are."""

from helpers.figures import LiveFigure, slider


def figure_of(function):
    results = [function(n) for n in range(6)]
    return LiveFigure(None, lambda n: str(results[n]), {"n": slider("N", 0, 5, 2)})
