"""A step written out afresh from the author's own cells, for when no small change mends their formula."""

from __future__ import annotations

import re
from collections.abc import Iterator
from math import e

from xlgain.auditing.cells import Cells, Place
from xlgain.auditing.findings import Quantity
from xlgain.auditing.reading.steps import Step
from xlgain.auditing.recounting.sources import Population
from xlgain.auditing.recounting.truth import Table, Tally
from xlgain.auditing.study import Study
from xlgain.auditing.working import Measure, Node, Score, Split
from xlgain.books.address import a1

DECIMALS = 6
IMPURITY_DECIMALS = 4
"""An impurity that is typed into a formula is given to this many decimals."""
SIZE_NOISE = 1e-6
"""Sizes this close differ only by the arithmetic."""


def number(value: float) -> str:
    return f"{round(value, DECIMALS):.12g}"


class Spelling:
    """Spells the steps of the working as a formula in the cell `home` would."""

    def __init__(self, home: Place, study: Study) -> None:
        self._home = home
        self._truth = study.truth
        self._meanings = study.reader
        self._shown = study.shown
        self._cells = study.tracer.cells

    def formula(self, subject: Node | Score | Step) -> str | None:
        if isinstance(subject, Node):
            tallies = self._truth.nodes.get(subject, ())
            return "=" + self._impurity(tallies[0], self._meanings.measure(subject)) if tallies else None
        if isinstance(subject, Step):
            return self._step(subject)
        table = self._truth.tables.get(subject.splits[0])
        return "=" + self._score(subject, subject.quantity, table) if table and table.parents else None

    def _cell(self, place: Place | None) -> str | None:
        return self._cells.address(place, self._home) if place and place != self._home else None

    def _counts(self, tally: Tally) -> list[str]:
        places = tally.mix.places if tally.mix and tally.mix.kind == "counts" else ()
        cells = [self._cell(place) for place in places] + [None] * (len(tally.values) - len(places))
        return [cell or number(value) for cell, value in zip(cells, tally.values, strict=True)]

    def _size(self, tally: Tally) -> str:
        mix = tally.mix
        if not mix or mix.kind != "counts" or not mix.places:
            return number(sum(tally.values))
        total = mix.total.place if mix.total else None
        if total and not all(map(total.is_in_line, mix.places)):
            total = None
        return self._cell(total) or f"({'+'.join(self._counts(tally))})"

    def _shares(self, tally: Tally) -> list[str]:
        mix = tally.mix
        if mix and mix.kind != "counts" and len(mix.places) == len(tally.values) and self._home not in mix.places:
            return [self._cell(place) or "" for place in mix.places]
        if not tally.is_counted:
            return [number(value / sum(tally.values)) for value in tally.values]
        return [f"{count}/{self._size(tally)}" for count in self._counts(tally)]

    def _impurity(self, tally: Tally, measure: Measure) -> str:
        if not sum(tally.values):
            return "0"
        shares = self._shares(tally)
        if measure.name == "gini":
            return "1" + "".join(f"-({share})^2" for share in shares)
        terms = (_term(share, value, measure) for share, value in zip(shares, tally.values, strict=True))
        return "".join(terms).lstrip("+")

    def _step(self, step: Step) -> str | None:
        owner, measure = step.owner, self._meanings.measure(step.owner)
        sign = "-" if step.scale < 0 else ""
        if isinstance(owner, Split):
            table = self._truth.tables[owner]
            weight = self._weight(owner, table, step.index)
            if step.role == "weight":
                return f"={weight}"
            return f"={sign}{weight}*{self._branch(owner, table, step.index)}"
        tally = self._truth.nodes[owner][0]
        share = self._cell(self._shown.cell_of("share", owner, step.index)) or self._shares(tally)[step.index]
        if step.role != "term":
            return f"={share}" if step.role == "share" else f"={_log(share, measure)}"
        if measure.name == "gini":
            return f"=({share})^2"
        return f"=IF({share}=0,0,{'' if sign else '-'}{share}*{_log(share, measure)})"

    def _weight(self, split: Split, table: Table, index: int) -> str:
        if index < len(split.nodes) and (cell := self._cell(self._shown.cell_of("weight", split, index))):
            return cell
        parent = table.parents[0] if table.parents else None
        if parent is None or not parent.is_counted:
            return number(table.weights[index])
        size, row = sum(parent.values), table.rows[index]
        is_own = row.is_counted and abs(sum(row.values) - size * table.weights[index]) < SIZE_NOISE
        node = self._shown.parent_of(Score(self._home, "gain", (split,)), split)
        totals = self._truth.nodes.get(node, ()) if node else ()
        total = self._size(totals[0]) if totals and sum(totals[0].values) == size else number(size)
        return f"{self._size(row) if is_own else number(size * table.weights[index])}/{total}"

    def _branch(self, split: Split, table: Table, index: int) -> str:
        cell = self._cell(self._shown.cell_of_node(split.nodes[index])) if index < len(split.nodes) else None
        row = table.rows[index]
        is_pure = max(row.values) == sum(row.values)
        return cell or ("0" if is_pure else f"({self._impurity(row, self._meanings.measure(split))})")

    def _earlier(self, score: Score, quantity: Quantity, table: Table) -> str:
        cell = self._cell(self._shown.cell_of_score(quantity, score.splits[0], self._home))
        return cell or f"({self._score(score, quantity, table)})"

    def _score(self, score: Score, quantity: Quantity, table: Table) -> str:
        split, measure = score.splits[0], self._meanings.measure(score.splits[0])
        filled = [index for index, weight in enumerate(table.weights) if weight]
        if quantity == "weighted":
            parts = (self._cell(self._shown.cell_of("part", split, index)) for index in filled)
            return "+".join(
                part or f"{self._weight(split, table, index)}*{self._branch(split, table, index)}"
                for part, index in zip(parts, filled, strict=True)
            )
        if quantity == "split_info":
            return "".join(_term(self._weight(split, table, index), 1, measure) for index in filled)
        if quantity == "gain":
            node = self._shown.parent_of(score, split)
            cell = self._cell(self._shown.cell_of_node(node)) if node else None
            parent = cell or f"({self._impurity(table.parents[0], measure)})"
            return f"{parent}-{self._earlier(score, 'weighted', table)}"
        return f"{self._earlier(score, 'gain', table)}/{self._earlier(score, 'split_info', table)}"


def _log(share: str, measure: Measure) -> str:
    return f"LN({share})" if measure.base == e else f"LOG({share},{number(measure.base)})"


def _term(share: str, count: float, measure: Measure) -> str:
    term = f"-{share}*{_log(share, measure)}"
    if count:
        return term
    # An empty class's cell may be filled in later, but a typed 0 stays 0.
    return "" if share[0].isdigit() else f"+IF({share}=0,0,{term})"


def counting(population: Population, home: Place, cells: Cells) -> Iterator[str]:
    """Yield a COUNTIFS for each class of some raw rows, and one for them all."""
    table, block = population.table, population.table.block
    if block is None:
        return

    def test(column: int, value: str) -> str:
        first = cells.address(Place(block.sheet, block.top + 1, block.left + column), home)
        literal = re.sub(r"[*?~]", r"~\g<0>", value).replace('"', '""')
        return f'{first}:{a1(block.bottom, block.left + column)},"={literal}"'

    tests = [test(column, value) for column, value in population.conditions]
    for rows in table.groups(population.target).values():
        yield f"=COUNTIFS({','.join([*tests, test(population.target, table.spelling(population.target, rows))])})"
    if tests:
        yield f"=COUNTIFS({','.join(tests)})"
