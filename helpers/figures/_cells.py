"""How live figures share the kernel with the notebook's cells."""

import asyncio
import gc
import threading
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

from IPython.core.getipython import get_ipython

# JupyterLab sends widget events on a thread of their own, and matplotlib is not thread-safe.
drawing = threading.RLock()
running = threading.Event()  # set while a cell runs


class Member(Protocol):
    def rest(self) -> None: ...
    def after_a_cell(self) -> None: ...


class Origin(NamedTuple):
    cell: str | None
    run: int
    close: Callable[[], None]


_made_in: dict[Member, Origin] = {}


def running_loop() -> asyncio.AbstractEventLoop | None:
    """A kernel has one. Without one, nothing can be done later."""
    try:
        return asyncio.get_running_loop()
    except RuntimeError:
        return None


def members() -> list[Any]:
    return list(_made_in)


def join(member: Member, close: Callable[[], None]) -> None:
    """Tell `member` of every cell from now on, and close what its cell made in an earlier run."""
    shell = get_ipython()
    if shell is None:
        return
    shell.events.register("pre_run_cell", _before_a_cell)  # IPython ignores a repeat
    shell.events.register("post_run_cell", _after_a_cell)
    cell = getattr(shell, "parent_header", {}).get("metadata", {}).get("cellId")
    _made_in[member] = Origin(cell, shell.execution_count, close)
    for other in list(_made_in.values()):
        if cell and other.cell == cell and other.run != shell.execution_count:
            other.close()
            gc.collect()  # a figure is full of cycles, and Python seldom looks for old ones


def leave(member: Member) -> None:
    _made_in.pop(member, None)


def _before_a_cell(_: Any) -> None:
    running.set()  # first, so that no new frame starts while this waits for the lock
    with drawing:
        for member in members():
            member.rest()


def _after_a_cell(_: Any) -> None:
    with drawing:
        running.clear()
        for member in members():
            member.after_a_cell()
