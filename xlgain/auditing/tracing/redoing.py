"""A formula worked again, with the cells that it reads put right."""

from __future__ import annotations

from collections.abc import Callable, Container, Mapping
from math import isnan

from xlgain.auditing.cells import Place

from .expressions import Expr, apply, exact

TrueNumber = Callable[[float], tuple[float, Place | None] | None]
"""Given a typed number, returns the true one that it stands for, and the cell that it was copied from."""


class Redoing:
    """One formula's result when each cell in `true` has that value. Other cells are worked again in turn."""

    def __init__(self, true: Mapping[Place, float], claimed: Container[Place], true_number: TrueNumber) -> None:
        self._true = true
        self._claimed = claimed
        self._true_number = true_number
        self._done: dict[Expr, Expr] = {}
        self.inputs: set[Place] = set()
        """The claimed cells that it stands on."""
        self.between: dict[Place, Expr] = {}
        """The other cells on the way to them."""

    def of(self, expr: Expr) -> Expr:
        if expr not in self._done:
            self._done[expr] = self._redo(expr)
        return self._done[expr]

    def _redo(self, expr: Expr) -> Expr:
        if expr.op == "ref" and expr.place:
            if expr.place not in self._claimed:
                self.between[expr.place] = expr.args[0]
                return self.of(expr.args[0])
            self.inputs.add(expr.place)
            return exact(expr.home, self._true[expr.place]) if expr.place in self._true else expr
        if expr.op == "constant" and expr.slack and (found := self._true_number(expr.value)):
            self.inputs.update(filter(None, found[1:]))
            return exact(expr.home, found[0])
        args = [self.of(arg) for arg in expr.args]
        if all(_is_unchanged(new, old) for new, old in zip(args, expr.args, strict=True)):
            return expr
        result = apply(expr.op, expr.home, *args)
        # The trace keeps only the branch of IF that was taken, so a count that becomes 0 has lost its guard.
        is_unguarded = isnan(result.value) and not isnan(expr.value) and any(arg.value == 0 for arg in args)
        return exact(expr.home, 0) if is_unguarded else result


def _is_unchanged(new: Expr, old: Expr) -> bool:
    return new is old or (new.value == old.value and new.slack == old.slack)
