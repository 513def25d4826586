"""Parse a formula with `formulae`, and refuse whatever is not a column or a known transform.

Nothing is evaluated as Python: a name is looked up in the table or in the lists below.
"""

from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

import numpy as np
from formulae.environment import Environment
from formulae.expr import Grouping
from formulae.parser import ParseError, Parser
from formulae.resolver import Resolver
from formulae.scanner import ScanError, Scanner
from formulae.terms import Call, Model
from formulae.terms.call_resolver import LazyCall, LazyVariable

ELEMENTWISE = ("log", "log2", "log10", "log1p", "exp", "sqrt", "abs", "sin", "cos")
NUMPY = {name: getattr(np, name) for name in ELEMENTWISE}
FUNCTIONS = Environment([{"np": SimpleNamespace(**NUMPY), **NUMPY}])
ONE_FOR_ONE = {*NUMPY, *(f"np.{name}" for name in NUMPY), "center", "scale", "standardize"}
CONTRASTS = {"Treatment", "Sum"}
TRIALS = {"p", "prop", "proportion"}
KNOWN_CALLS = {*ONE_FOR_ONE, *CONTRASTS, *TRIALS, "I", "C", "T", "S", "bs", "poly", "offset"}
EXAMPLE = '"price ~ np.log(carat) + cut + (1 | shop)"'


class _Resolver(Resolver):
    def visitBinaryExpr(self, expr: Any) -> Any:
        """formulae reads x ** 2 as x crossed with itself, which is x. Few mean that."""
        if expr.operator.kind == "STAR_STAR" and not isinstance(expr.left, Grouping):
            raise ValueError("** crosses terms. For a power, write it as in I(x ** 2)")
        return super().visitBinaryExpr(expr)


def parsed(formula: Any) -> Model:
    if not isinstance(formula, str) or "~" not in formula:
        raise ValueError(f"A formula is text with the outcome before a ~, such as {EXAMPLE}.")
    if formula.count("`") % 2:
        raise ValueError(f"The formula {formula!r} cannot be read: a backtick has no partner.")
    quoting = "Put a name with spaces or symbols between backticks, as in `living area`."
    try:
        parser = Parser(Scanner(formula).scan())
        expression = parser.parse()
        model = _Resolver(expression).resolve() if parser.at_end() else None
    except Exception as error:  # formulae raises many kinds, some from deep inside
        hint = f" {quoting}" if isinstance(error, ScanError | ParseError) else ""
        why = str(error).rstrip(".")
        raise ValueError(f"The formula {formula!r} cannot be read: {why}.{hint}") from None
    if not isinstance(model, Model):
        unread = parser.peek().lexeme
        raise ValueError(f"The formula {formula!r} cannot be read from {unread!r} on. {quoting}")
    for part in parts_of(model):
        for node in _nodes(part):
            if isinstance(node, LazyCall) and node.callee not in KNOWN_CALLS:
                raise ValueError(
                    f"{node.callee}() is not supported in a formula. Add its result to the table "
                    f"as a column, or use one of: {', '.join(ELEMENTWISE)}, center, scale, I, C, "
                    "bs, poly, offset."
                )
    return model


def parts_of(model: Model) -> Iterator[Any]:
    """Every variable and call in the formula."""
    terms = [model.response.term, *model.common_terms]
    terms += [term for varying in model.group_terms for term in (varying.expr, varying.factor)]
    return (part for term in terms for part in components(term))


def components(term: Any) -> list[Any]:
    return getattr(term, "components", [])  # an intercept has none


def callee(part: Any) -> str | None:
    return part.call.callee if isinstance(part, Call) else None


def columns_in(*parts: Any) -> list[str]:
    """The columns that these variables and calls read."""
    names = [str(part.name) for part in parts if not isinstance(part, Call)]
    nodes = (node for part in parts for node in _nodes(part))
    names += [n.name for n in nodes if isinstance(n, LazyVariable) and n.name not in CONTRASTS]
    return list(dict.fromkeys(names))


def _nodes(part: Any) -> Iterator[Any]:
    waiting = [part.call] if isinstance(part, Call) else []
    while waiting:
        node = waiting.pop()
        yield node
        waiting += [*getattr(node, "args", ()), *getattr(node, "kwargs", {}).values()]
