"""The tables that the working may have counted, each with its class column, and the nodes that they can be cut into."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from xlgain.auditing.cells import key_of
from xlgain.auditing.findings import Data
from xlgain.auditing.locating.pooling import Row, in_proportion
from xlgain.auditing.recognising.impurities import MOST_CLASSES
from xlgain.core.errors import InputError

from .rawdata import RawTable, Rows, table_of

MOST_CATEGORIES = 30
MOST_ROWS_NAMED = 8
SHARES_ROUNDING = 0.005
"""How far a share that was rounded to two decimals may be off."""


@dataclass(frozen=True, eq=False)
class Population:
    """Some raw rows, with the column that holds their classes."""

    table: RawTable
    target: int
    rows: Rows
    conditions: tuple[tuple[int, str], ...] = ()
    """The column and the value that lead to them, at each step from the root."""
    _tallies: dict[int, dict[Rows, Row]] = field(default_factory=dict)

    @cached_property
    def classes(self) -> list[Hashable]:
        return list(self.table.groups(self.target))

    @cached_property
    def counts(self) -> Row:
        return self.count(self.rows)

    @property
    def is_last(self) -> bool:
        """Whether its class column is where one usually stands, or is the one that the user named."""
        return self.table.is_given or self.target == len(self.table.headings) - 1

    @property
    def description(self) -> str:
        tests = " and ".join(f"{self.table.headings[column]} is {value}" for column, value in self.conditions)
        return f"{self.table.name} where {tests}" if tests else self.table.name

    def count(self, rows: Rows) -> Row:
        found = Counter(map(self.table.keys(self.target).__getitem__, rows))
        return tuple(float(found[label]) for label in self.classes)

    def child(self, column: int, value: str, rows: Rows) -> Population:
        return Population(self.table, self.target, self.rows & rows, (*self.conditions, (column, value)))

    def groups(self, column: int) -> dict[Hashable, Rows]:
        """Return its rows by their value in a column."""
        parts = ((value, rows & self.rows) for value, rows in self.table.groups(column).items())
        return {value: rows for value, rows in parts if rows}

    def tallies(self, column: int) -> dict[Rows, Row]:
        """Return the class counts of each value's rows."""
        if column not in self._tallies:
            self._tallies[column] = {rows: self.count(rows) for rows in self.groups(column).values()}
        return self._tallies[column]

    def categories(self) -> Iterator[int]:
        """Yield the columns that a tree could split on with a branch for each value."""
        for column in range(len(self.table.headings)):
            if column != self.target and self.table.has_few(column, min(MOST_CATEGORIES, self.table.size - 1)):
                yield column


def find_roots(
    tables: Sequence[RawTable],
    data: Data | None,
    target: str | None,
    worked: Sequence[Row],
    class_labels: set[Hashable],
) -> tuple[list[Population], list[str]]:
    """Return each table's rows under each column that may be its class, and notes for the report.

    `worked` are the class counts that the working has, and `class_labels` the labels over them.
    """
    notes: list[str] = []
    tables = list(tables)
    if data is not None:
        given = table_of(data)
        column = len(given.headings) - 1 if target is None else named_column(given, target)
        if column is None:
            raise InputError(f"{given.name} has no column {target!r}; give one of {', '.join(given.headings)}")
        target = given.headings[column]
        if difference := _difference(given, tables):
            notes.append(difference)
        tables.append(given)
    elif target and tables and all(named_column(table, target) is None for table in tables):
        notes.append(f"No table in this workbook has a column {target!r}, so the class column was inferred.")
    roots = []
    for table in tables:
        named = named_column(table, target) if target else None
        inferred = [] if table.is_given else _inferred(table, worked, class_labels)
        for column in inferred if named is None else [named]:
            roots.append(_root(table, column))
    return roots, notes


def _root(table: RawTable, column: int) -> Population:
    # A case to predict often stands under the others, with "?" for its class.
    known = [rows for label, rows in table.groups(column).items() if str(label).strip("?")]
    return Population(table, column, frozenset().union(*known))


def named_column(table: RawTable, target: str) -> int | None:
    """Return the column that the user means by a heading, or by a number from 1."""
    headings = [key_of(heading) for heading in table.headings]
    if key_of(target) in headings:
        return headings.index(key_of(target))
    return int(target) - 1 if target.isdecimal() and 0 < int(target) <= len(headings) else None


def _inferred(table: RawTable, worked: Sequence[Row], class_labels: set[Hashable]) -> list[int]:
    """Return the columns whose values head the working's counts, or whose totals it has. The last is the likeliest."""
    columns = [column for column in reversed(range(len(table.headings))) if table.has_few(column, MOST_CLASSES)]
    labelled = [column for column in columns if len(class_labels.intersection(table.groups(column))) > 1]
    totals = {column: _root(table, column).counts for column in labelled or columns}
    counted = [column for column, own in totals.items() if any(_is_worked(own, row) for row in worked)]
    return counted or list(totals)[:1]


def _is_worked(totals: Row, worked: Row) -> bool:
    is_shares = sum(worked) < 2
    return in_proportion(totals, worked, SHARES_ROUNDING if is_shares else 0.0)


def _difference(given: RawTable, tables: list[RawTable]) -> str | None:
    """Describe how the workbook's copy of the data differs from the lecturer's, in whatever order its rows are."""
    headings = [key_of(heading) for heading in given.headings]

    def shared(table: RawTable) -> list[tuple[int, int]]:
        own = [key_of(heading) for heading in table.headings]
        return [(own.index(heading), index) for index, heading in enumerate(headings) if heading in own]

    copies = [table for table in tables if len(shared(table)) >= max(2, len(headings) / 2)]
    if not copies:
        return None
    copy = max(copies, key=lambda table: (len(shared(table)), table.size))
    columns = shared(copy)
    theirs = list(zip(*[copy.keys(own) for own, _ in columns], strict=True))
    missing = Counter(zip(*[given.keys(index) for _, index in columns], strict=True))
    strange = []
    for index, row in enumerate(theirs):
        if missing[row] > 0:
            missing[row] -= 1
        elif copy.block and "?" not in str(row[-1]):
            strange.append(str(copy.block.top + index + 2))
    if not strange and not missing.total():
        return None
    more = f" and {len(strange) - MOST_ROWS_NAMED} more" if len(strange) > MOST_ROWS_NAMED else ""
    named = ", ".join(strange[:MOST_ROWS_NAMED])
    noun = "rows" if len(strange) > 1 else "row"
    rows = f" Not in that file: {noun} {named}{more}." if strange else ""
    lacking = f" It lacks {missing.total()} of that file's {given.size} rows." if missing.total() else ""
    return f"The table of {copy.name} differs from {given.name}.{rows}{lacking}"
