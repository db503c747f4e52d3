"""Finding the tables of raw rows in a workbook."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Iterator, Mapping
from itertools import count, takewhile

from xlgain.auditing.cells import Block, Cells, Place, as_number
from xlgain.books.book import Cell, Value

from .rawdata import RawTable, Reader

MOST_BLANK_LINES = 3
"""A table goes on after this many blank rows or columns, if what follows is like it."""
MOSTLY_FILLED = 0.6
"""A column with at least this share of its cells filled only has some blanks."""
SHORTEST_HEADING = 4
"""A shorter text that comes again under itself is a value, such as "no", and not the heading of a new table."""
FIRST_CASES = 3
"""A heading that comes again within this many cases is a value too."""
ROWS_SAMPLED = 200
FEWEST_UNDER_TITLE = 8
"""Fewer rows than this don't show which values are usual in a column."""
FEWEST_ACROSS = 6
"""A table with a case in each column has at least this many."""
LARGEST_TURNED_SHEET = 20_000
"""A sheet with more cells is not searched for such tables."""


def find_tables(cells: Cells, working: set[Place]) -> Iterator[RawTable]:
    """Yield each block of cases under a row of headings, or beside a column of them, apart from the working."""
    for index, sheet in enumerate(cells.sheets):
        taken = {(row, column) for own, row, column in working if own == index}
        grid = _Grid(sheet.values, taken, index)
        blocks = list(grid.blocks())
        for block in blocks:
            name = f"the rows at {cells.name(block.corner)}"
            yield RawTable(name, grid.headings(block), block.height - 1, grid.reader(block), block)
        if len(sheet.values) <= LARGEST_TURNED_SHEET:
            turned = _Grid(
                {cell[::-1]: value for cell, value in sheet.values.items()}, {(c, r) for r, c in taken}, index
            )
            for block in (block for block in turned.blocks() if block.height > FEWEST_ACROSS):
                own = Block(index, block.left, block.top, block.right, block.bottom)
                if not any(own.meets(other) and other.height >= other.width for other in blocks):
                    name = f"the cases at {cells.name(own.corner)}"
                    yield RawTable(name, turned.headings(block), block.height - 1, turned.reader(block), None)


class _Grid:
    def __init__(self, values: Mapping[Cell, Value], working: Container[Cell], sheet: int) -> None:
        self._values = values
        self._working = working
        self._sheet = sheet

    def blocks(self) -> Iterator[Block]:
        ends: dict[int, int] = {}
        for row, column in sorted(cell for cell, value in self._values.items() if type(value) is str):
            if ends.get(column, -1) < row and (block := self._block_under(row, column)):
                ends.update(dict.fromkeys(range(block.left, block.right + 1), block.bottom))
                block = self._without_title(block)
                named = list(filter(None, self.headings(block)))
                if len(set(named)) >= len(named) - 1:
                    yield block

    def headings(self, block: Block) -> list[str]:
        return [str(self._values.get((block.top, column), "")) for column in range(block.left, block.right + 1)]

    def reader(self, block: Block) -> Reader:
        rows = range(block.top + 1, block.bottom + 1)
        return lambda index: [self._values.get((row, block.left + index)) for row in rows]

    def _is_text(self, row: int, column: int) -> bool:
        value = self._values.get((row, column))
        return isinstance(value, str) and as_number(value) is None

    def _filled(self, rows: range, column: int) -> int:
        return sum((row, column) in self._values and (row, column) not in self._working for row in rows)

    def _block_under(self, top: int, left: int) -> Block | None:
        start = self._next_filled(top, range(left, left + 1))
        if start is None:
            return None
        heights = self._heights(top, start, left)
        tall = Counter(height for height in heights.values() if height > 1)
        if tall.total() < 2 and not self._is_broken(top, start, list(heights)):
            return None
        height = max(tall, key=lambda height: (tall[height], height), default=1)
        rows = range(start, start + height)
        columns = list(takewhile(lambda own: heights[own] >= height or self._filled(rows, own) >= height / 2, heights))
        if len(columns) < 2:
            return None
        # Blanks cut some columns short, so a longer one gives the height if the others are mostly filled that far.
        for longer in sorted({heights[column] for column in columns if heights[column] > height + 1}, reverse=True):
            rest = range(start + height, start + longer)
            if all(self._filled(rest, column) >= MOSTLY_FILLED * len(rest) for column in columns):
                height = longer
                break
        return Block(self._sheet, top, left, self._past_gaps(start, start + height - 1, columns), columns[-1])

    def _is_broken(self, top: int, start: int, columns: list[int]) -> bool:
        """Whether a table has a blank row straight after its first case."""
        return len(columns) > 1 and self._past_gaps(start, start, columns) - top > FEWEST_UNDER_TITLE

    def _next_filled(self, row: int, columns: range | list[int]) -> int | None:
        rows = range(row + 1, row + MOST_BLANK_LINES + 2)
        return next((one for one in rows if any((one, column) in self._values for column in columns)), None)

    def _heights(self, top: int, start: int, left: int) -> dict[int, int]:
        """Return the length of each column that has a heading, as far as they stand together."""
        heights: dict[int, int] = {}
        last = left
        for column in count(left):
            if (top, column) not in self._values and (start, column) not in self._values:
                if column - last > MOST_BLANK_LINES:
                    break
                continue
            height = self._height(top, start, column) if self._is_text(top, column) else 0
            is_another_table = column - last > 1 and (height != heights[last] or self._repeats(top, column, heights))
            if not height or is_another_table:
                break
            heights[column], last = height, column
        return heights

    def _repeats(self, top: int, column: int, columns: Mapping[int, int]) -> bool:
        return any(self._values[top, column] == self._values[top, other] for other in columns)

    def _height(self, top: int, start: int, column: int) -> int:
        """Count the cells under a heading, up to a blank, the working, or the same heading again. 0 is for working."""
        values, working = self._values, self._working
        if (start, column) in working or (start + 1, column) in working:
            return 0
        heading = values[top, column]
        is_value = heading in [values.get((start + step, column)) for step in range(FIRST_CASES)]
        stop = None if is_value or len(str(heading)) < SHORTEST_HEADING else heading
        row = start
        while values.get((row, column)) not in (None, stop) and (row, column) not in working:
            row += 1
        return max(row - start, 1)

    def _past_gaps(self, start: int, bottom: int, columns: list[int]) -> int:
        """Return a table's last row. It goes on after blank rows while the rows are full, and mostly of its values."""
        sample = range(start, min(bottom + 1, start + ROWS_SAMPLED))
        seen = {column: {self._values.get((row, column)) for row in sample} for column in columns}
        while (row := self._next_filled(bottom, columns)) and self._is_case(row, seen, row - start):
            bottom = row
            for column in columns:
                seen[column].add(self._values[row, column])
        return bottom

    def _is_case(self, row: int, seen: Mapping[int, set[Value | None]], rows_before: int) -> bool:
        cells = [(row, column) for column in seen]
        if any(cell not in self._values or cell in self._working for cell in cells):
            return False
        if any({type(value) for value in seen[column]} == {float} and self._is_text(row, column) for column in seen):
            return False
        is_known = [self._values[row, column] in own for column, own in seen.items()]
        if rows_before < FEWEST_UNDER_TITLE:
            return any(is_known)
        return is_known[-1] and 2 * sum(is_known) >= len(seen)

    def _without_title(self, block: Block) -> Block:
        """A title or a row of symbols may stand above the headings."""
        columns = [column for column in range(block.left, block.right + 1) if (block.top, column) in self._values]
        while block.height > FEWEST_UNDER_TITLE and all(self._is_heading(block.top + 1, one, block) for one in columns):
            block = block._replace(top=block.top + 1)
        return block

    def _is_heading(self, row: int, column: int, block: Block) -> bool:
        under = range(row + 1, min(row + ROWS_SAMPLED, block.bottom) + 1)
        own = self._values.get((row, column))
        return self._is_text(row, column) and all(self._values.get((other, column)) != own for other in under)
