"""Choose the settings of a figure's controls that get a frame.

Frames go where readers do: along each control, from the opening state and from every preset.
Each slider also has a few stops, and every combination of stops is drawn, so that any mixture of
moves has a frame near it.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise, product

State = tuple[float, ...]  # a position for each control

MAX_STOPS = 101
POSITIONS_FROM_A_PRESET = 25
LEAST_SHARE_OF_THE_GRID = 0.5  # of the budget


@dataclass(frozen=True)
class Axis:
    """A control. One with twice the `weight` of another gets twice the stops."""

    size: int
    slides: bool
    weight: float = 1


@dataclass(frozen=True)
class Plan:
    stops: list[list[float]]
    states: list[State]


def plan(
    axes: Sequence[Axis], opening: State, presets: Sequence[State], play: int | None, budget: int
) -> Plan:
    """At most `budget` states, unless the lines and a small grid need more."""
    orders = [
        list(islice(_by_need(axis, opening[i], [preset[i] for preset in presets]), MAX_STOPS))
        for i, axis in enumerate(axes)
    ]

    def line(start: State, control: int, count: int) -> set[State]:
        return {(*start[:control], at, *start[control + 1 :]) for at in orders[control][:count]}

    states = {opening, *presets}
    for start, control in product((opening, *presets), range(len(axes))):
        whole = control == play or start == opening or not axes[control].slides
        states |= line(start, control, MAX_STOPS if whole else POSITIONS_FROM_A_PRESET)

    left = max(budget - len(states), budget * LEAST_SHARE_OF_THE_GRID)
    everything = math.prod(map(len, orders))
    counts = _counts(axes, orders, opening, everything if everything <= budget else left)
    stops = [sorted(order[:count]) for order, count in zip(orders, counts, strict=True)]
    for start, control in product(presets, range(len(axes))):
        states |= line(start, control, counts[control])
    return Plan(stops, sorted(states | {*product(*stops)}))


def _counts(
    axes: Sequence[Axis], orders: Sequence[list[float]], opening: State, budget: float
) -> list[int]:
    """How many stops each control gets. A choice keeps every option."""
    counts = [
        len({at, 0, axis.size - 1}) if axis.slides else len(order)
        for axis, order, at in zip(axes, orders, opening, strict=True)
    ]
    while growing := [
        i
        for i, count in enumerate(counts)
        if count < len(orders[i]) and math.prod(counts) * (count + 1) <= budget * count
    ]:
        counts[min(growing, key=lambda i: counts[i] / axes[i].weight)] += 1
    return counts


def _by_need(axis: Axis, opening: float, named: Sequence[float]) -> Iterator[float]:
    """Its positions: the opening one, the ends, those of the presets, then what fills the gaps."""
    taken = list(dict.fromkeys([opening, 0, axis.size - 1]))
    yield from taken
    while sum(at == int(at) for at in taken) < axis.size:
        if waiting := sorted(set(named) - set(taken)):
            chosen = max(waiting, key=lambda at: min(abs(at - other) for other in taken))
        else:
            on_steps = sorted(int(at) for at in taken if at == int(at))
            chosen = _round_middle(*max(pairwise(on_steps), key=lambda gap: gap[1] - gap[0]))
        taken.append(chosen)
        yield chosen


def _round_middle(low: int, high: int) -> int:
    """A position near the middle of a gap, on a tenth or fifth step where there is one."""
    margin = max(1, (high - low) // 3)
    return min(
        range(low + margin, high - margin + 1),
        key=lambda at: (at % 10 > 0, at % 5 > 0, at % 2, abs(2 * at - low - high)),
    )
