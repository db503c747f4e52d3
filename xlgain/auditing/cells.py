"""A workbook's cells, addressed across its sheets."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from xlgain.books.address import a1, quote_sheet
from xlgain.books.book import Book, Value
from xlgain.core.errors import InputError
from xlgain.core.labels import label_key

LARGEST = 1e100
"""A larger number is no part of any working, and would overflow the sums of it."""

_ANOTHER_SHEET = 10**7
_NUMBER = re.compile(r"\s*[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?\s*", re.ASCII)


Offset = tuple[int, int]
"""Rows down and columns across."""


class Place(NamedTuple):
    """Where a cell is. Places sort in reading order."""

    sheet: int
    row: int
    column: int

    def moved(self, rows: int, columns: int) -> Place:
        return Place(self.sheet, self.row + rows, self.column + columns)

    def along(self, way: Offset, steps: int) -> Place:
        return Place(self.sheet, self.row + way[0] * steps, self.column + way[1] * steps)

    def offset(self, other: Place) -> Offset:
        """Return the move from this cell to another."""
        return other.row - self.row, other.column - self.column

    def is_in_line(self, other: Place) -> bool:
        """Whether two cells share a row or a column."""
        return self.sheet == other.sheet and (self.row == other.row or self.column == other.column)

    def distance(self, other: Place) -> int:
        """Return the steps to another cell; any cell of another sheet is further than all of this one."""
        return (
            abs(self.row - other.row) + abs(self.column - other.column) + (self.sheet != other.sheet) * _ANOTHER_SHEET
        )


class Block(NamedTuple):
    """A rectangle of cells, ends included."""

    sheet: int
    top: int
    left: int
    bottom: int
    right: int

    @property
    def height(self) -> int:
        return self.bottom - self.top + 1

    @property
    def width(self) -> int:
        return self.right - self.left + 1

    @property
    def corner(self) -> Place:
        return Place(self.sheet, self.top, self.left)

    def places(self) -> Iterator[Place]:
        for row in range(self.top, self.bottom + 1):
            for column in range(self.left, self.right + 1):
                yield Place(self.sheet, row, column)

    def meets(self, other: Block) -> bool:
        rows_meet = self.top <= other.bottom and other.top <= self.bottom
        return self.sheet == other.sheet and rows_meet and self.left <= other.right and other.left <= self.right

    def distance(self, place: Place) -> int:
        """Return the steps from its edge to a cell."""
        row, column = min(max(place.row, self.top), self.bottom), min(max(place.column, self.left), self.right)
        return place.distance(Place(self.sheet, row, column))

    def holds(self, place: Place) -> bool:
        return (
            place.sheet == self.sheet
            and self.top <= place.row <= self.bottom
            and self.left <= place.column <= self.right
        )


def around(places: list[Place]) -> Block:
    """Return the smallest block that holds those of the places that are on the first one's sheet."""
    sheet = places[0].sheet
    rows = [place.row for place in places if place.sheet == sheet]
    columns = [place.column for place in places if place.sheet == sheet]
    return Block(sheet, min(rows), min(columns), max(rows), max(columns))


def as_number(value: object) -> float | None:
    """Return the number that a value stands for, also when it is stored as text with either decimal mark."""
    if isinstance(value, str):
        if not _NUMBER.fullmatch(value):
            return None
        value = float(value.replace(",", "."))
    if isinstance(value, bool) or not isinstance(value, (int, float)):
        return None
    return float(value) if abs(value) < LARGEST else None


@lru_cache(maxsize=65536, typed=True)
def key_of(value: object) -> Hashable | None:
    """Return what a cell counts as. A number stored as text is that number, and an error is a blank."""
    number = as_number(value)
    try:
        return label_key(value) if number is None else number
    except InputError:
        return None


class Cells:
    """The values and formulas of a workbook."""

    def __init__(self, book: Book) -> None:
        self.book = book
        self.sheets = book.sheets
        self._values = [sheet.values for sheet in book.sheets]

    def value(self, place: Place) -> Value | None:
        return self._values[place.sheet].get(place[1:])

    def number(self, place: Place) -> float | None:
        return as_number(self.value(place))

    def count(self, place: Place) -> float | None:
        """Return the cell's number if it could be a count of rows."""
        number = self.number(place)
        return number if number is not None and number >= 0 and number.is_integer() else None

    def text(self, place: Place) -> str | None:
        """Return the cell's text, unless that spells a number."""
        value = self.value(place)
        return value if isinstance(value, str) and not _NUMBER.fullmatch(value) else None

    def formula(self, place: Place) -> str | None:
        return self.sheets[place.sheet].formulas.get(place[1:])

    def texts(self, test: Callable[[str], object]) -> Iterator[Place]:
        """Yield the cells whose text passes a test. Each distinct text is tried once, since raw rows repeat theirs."""
        for index, texts in enumerate(self._texts):
            if passing := set(filter(test, texts)):
                yield from (Place(index, *cell) for cell, value in self._values[index].items() if value in passing)

    @cached_property
    def _texts(self) -> list[list[str]]:
        return [[value for value in set(values.values()) if type(value) is str] for values in self._values]

    def address(self, place: Place, seen_from: Place) -> str:
        """Return a cell's address as a formula in another cell would spell it."""
        prefix = "" if place.sheet == seen_from.sheet else quote_sheet(self.sheets[place.sheet].name) + "!"
        return prefix + a1(place.row, place.column)

    def name(self, place: Place) -> str:
        """Return a cell's address as the reports spell it."""
        return f"{self.sheets[place.sheet].name}!{a1(place.row, place.column)}"

    def range_name(self, block: Block) -> str:
        first = self.name(block.corner)
        return first if block.height == block.width == 1 else f"{first}:{a1(block.bottom, block.right)}"

    @cached_property
    def lines_in_use(self) -> list[tuple[set[int], set[int]]]:
        """The rows and the columns of each sheet that have anything in them."""
        return [({row for row, _ in values}, {column for _, column in values}) for values in self._values]

    @cached_property
    def last_rows(self) -> list[dict[int, int]]:
        """The last row in use in each column of each sheet."""
        return [{column: row for row, column in sorted(values)} for values in self._values]
