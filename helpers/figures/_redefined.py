"""Notice when the reader rewrites a function that a figure was made with."""

import inspect
import re
from collections.abc import Callable, Iterable, Iterator
from types import CodeType, FunctionType
from typing import Any

from IPython.core.getipython import get_ipython


def global_names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from global_names(constant)


class ReadersFunctions:
    """Those of the notebook that the running cell or `update` names, and all that they call."""

    def __init__(self, update: Callable[..., Any]) -> None:
        shell = get_ipython()
        self._namespace: dict[str, Any] = shell.user_ns if shell else {}
        history = shell and shell.history_manager
        cell = history.input_hist_raw[-1] if history else ""
        own = self._own(update)
        # The reader's own `update` finds these afresh at every call.
        self._looked_up = self._reached(global_names(own.__code__) if own else ())
        named = set(re.findall(r"\w+", cell)) - set(re.findall(r"\bdef (\w+)", cell))
        self._made_with = self._reached(named)
        self._seen = self._made_with | self._looked_up

    def _own(self, thing: Any) -> FunctionType | None:
        function = inspect.unwrap(thing) if inspect.isroutine(thing) else None
        if isinstance(function, FunctionType) and function.__globals__ is self._namespace:
            return function
        return None

    def _reached(self, names: Iterable[str]) -> dict[str, FunctionType]:
        found: dict[str, FunctionType] = {}
        waiting = list(names)
        while waiting:
            name = waiting.pop()
            if name not in found and (function := self._own(self._namespace.get(name))):
                found[name] = function
                waiting += global_names(function.__code__)
        return found

    def _rewritten(self, functions: dict[str, FunctionType]) -> list[str]:
        now = {name: self._own(self._namespace.get(name)) for name in functions}
        return [name for name, new in now.items() if new and not _same(functions[name], new)]

    def have_changed(self) -> bool:
        """Since this was last asked."""
        changed = self._rewritten(self._seen)
        self._seen |= self._reached(changed)
        return bool(changed)

    def outdated(self) -> list[str]:
        """The rewritten ones whose old versions, or old results, the figure may still hold."""
        return sorted(set(self._rewritten(self._made_with)) - self._looked_up.keys())


def _same(old: FunctionType, new: FunctionType) -> bool:
    """Running a cell again, with the function as it was, changes nothing."""
    return _meaning(old.__code__) == _meaning(new.__code__) and _defaults(old) == _defaults(new)


def _meaning(code: CodeType) -> tuple[Any, ...]:
    """Without its line numbers, which move with every comment above it."""
    constants = [_meaning(c) if isinstance(c, CodeType) else repr(c) for c in code.co_consts]
    return code.co_code, code.co_names, code.co_varnames, constants


def _defaults(function: FunctionType) -> str:
    return repr((function.__defaults__, function.__kwdefaults__))
