"""Write a model's formula. It holds no cell, and names only of letters, digits and _."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from helpers.workflow._terms import Term

# Words that a formula, or a model's table of parameters, has its own use for.
RESERVED = {
    *("True", "False", "None", "np", "Treatment", "Sum"),
    *("Intercept", "sigma", "nu", "dispersion", "shape", "psi"),
}
# The parts of a `Recipe` that must earn their place, each with its value when it is left out.
NO_EXTRAS: dict[str, Any] = {"pairs": False, "slopes": [], "row": None}


def plain_names(columns: Iterable[str]) -> dict[str, str]:
    """A different plain name for each column. One that is plain already is kept."""
    wanted = {column: _plain(column) for column in columns}
    names = {column: name for column, name in wanted.items() if name == column}
    for column, name in wanted.items():
        if column not in names:
            while name in names.values():
                name += "_"
            names[column] = name
    return names


def _plain(column: str) -> str:
    name = column if re.fullmatch(r"\w+", column) else re.sub(r"\W+", "_", column).strip("_")
    if not name[:1].isalpha():
        name = f"x_{name}"
    return f"{name}_" if name in RESERVED else name


@dataclass(frozen=True)
class Recipe:
    """A model's parts, by the table's own names for its columns.

    `slopes` holds (feature, grouping) pairs. With `pairs`, each pair of groups has an offset.
    `row` is a column that numbers the rows, whose offsets spread successes more widely.
    """

    family: str
    names: Mapping[str, str]
    outcome: str
    exposure: str | None = None
    terms: list[Term] = field(default_factory=list)
    logs: Mapping[str, str] = field(default_factory=dict)
    groups: list[str] = field(default_factory=list)
    slopes: list[tuple[str, str]] = field(default_factory=list)
    pairs: bool = False
    row: str | None = None

    def written(self, feature: str) -> str:
        name = self.names[feature]
        return f"np.{self.logs[feature]}({name})" if feature in self.logs else name

    def coefficient(self, term: Term) -> str:
        """Its name among the fitted model's parameters."""
        written = self.written(term.feature)
        return written if term.value is None else f"{written}[{term.value}]"

    def varying(self, feature: str) -> str:
        """A slope is centred, since the model takes it to be unrelated to its group's level."""
        is_text = any(term.feature == feature and term.value is not None for term in self.terms)
        return self.written(feature) if is_text else f"center({self.written(feature)})"

    def and_simpler(self) -> Iterator["Recipe"]:
        """Itself, and itself without any of its extras."""
        yield self
        for extra, nothing in NO_EXTRAS.items():
            if getattr(self, extra):
                yield from replace(self, **{extra: nothing}).and_simpler()

    @property
    def formula(self) -> str:
        left = self.names[self.outcome]
        right = list(dict.fromkeys(self.written(term.feature) for term in self.terms))
        if self.exposure and self.family == "binomial":
            left = f"p({left}, {self.names[self.exposure]})"
        elif self.exposure:
            right.append(f"offset(np.log({self.names[self.exposure]}))")
        for grouping in self.groups:
            slopes = [self.varying(feature) for feature, by in self.slopes if by == grouping]
            right.append(f"({' + '.join(['1', *slopes])} | {self.names[grouping]})")
        if self.pairs:
            right.append(f"(1 | {':'.join(self.names[grouping] for grouping in self.groups)})")
        if self.row:
            right.append(f"(1 | {self.names[self.row]})")
        return f"{left} ~ {' + '.join(right) or 1}"
