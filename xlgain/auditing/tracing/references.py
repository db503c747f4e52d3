"""What the text of a reference points to."""

from __future__ import annotations

import re

from xlgain.auditing.cells import Block, Cells, Place
from xlgain.books.address import MAX_COLUMNS, MAX_ROWS, column_index

LARGE_BLOCK = 1_000
WIDE_BLOCK = 100
LONGEST_PADDED = 200_000

_CORNER = r"\$?([A-Za-z]{1,3})?\$?([1-9]\d{0,6})?"
_AREA = re.compile(rf"{_CORNER}(?::{_CORNER})?")
_TABLE_PART = re.compile(r"\[((?:'.|[^][])+)\]")


class References:
    """Resolves addresses, table columns and defined names."""

    def __init__(self, cells: Cells) -> None:
        self._cells = cells
        self._sheets = {sheet.name.lower(): index for index, sheet in enumerate(cells.sheets)}
        self._tables = {table.name.lower(): table for table in cells.book.tables}
        self._names = {((name.sheet or "").lower(), name.name.lower()): name.formula for name in cells.book.names}
        self._known: dict[tuple[int, str], Block | None] = {}

    def block(self, text: str, home: Place) -> Block | None:
        """Return the cells that an address or a structured reference stands for."""
        if text.endswith("]"):
            return self._table_block(text, home)
        key = (home.sheet, text)
        if key not in self._known:
            self._known[key] = self._address_block(text, home.sheet)
        return self._known[key]

    def definition(self, text: str, home: Place) -> str | None:
        """Return the formula behind a defined name or a bare table name."""
        prefix, _, name = text.lower().rpartition("!")
        sheet = _unquoted(prefix) or self._cells.sheets[home.sheet].name.lower()
        table = f"={text}[#Data]" if name in self._tables else None
        return self._names.get((sheet, name)) or self._names.get(("", name)) or table

    def used(self, block: Block) -> Block:
        """Return a large block without the empty rows and columns past the end of its sheet."""
        if block.height * block.width < LARGE_BLOCK:
            return block
        ends = self._cells.last_rows[block.sheet]
        own = {column: row for column, row in ends.items() if block.left <= column <= block.right}
        # Columns keep one length, so that they can be paired, unless a stray cell makes the sheet far too long.
        bottom = max([row for row in ends.values() if row < LONGEST_PADDED] + list(own.values()), default=0)
        right = max(own, default=block.left) if block.width > WIDE_BLOCK else block.right
        return block._replace(bottom=max(block.top, min(block.bottom, bottom)), right=right)

    def _address_block(self, text: str, own_sheet: int) -> Block | None:
        prefix, _, address = text.rpartition("!")
        sheet = self._sheets.get(_unquoted(prefix).lower()) if prefix else own_sheet
        match = _AREA.fullmatch(address)
        if sheet is None or not match:
            return None
        left, top, right, bottom = match.groups()
        if ":" not in address:
            right, bottom = left, top
            if not (left and top):
                return None
        rows = sorted((int(top) - 1, int(bottom) - 1)) if top and bottom else [0, MAX_ROWS - 1]
        columns = sorted((column_index(left), column_index(right))) if left and right else [0, MAX_COLUMNS - 1]
        return Block(sheet, rows[0], columns[0], rows[1], columns[1])

    def _table_block(self, text: str, home: Place) -> Block | None:
        name, bracket, rest = text.partition("[")
        table = self._tables.get(name.lower())
        if table is None or table.sheet.lower() not in self._sheets:
            return None
        parts = [re.sub("'(.)", r"\1", part).lower() for part in _TABLE_PART.findall(bracket + rest)]
        headings = [heading.lower() for heading in table.columns]
        wanted = [part.removeprefix("@") for part in parts if not part.startswith("#")]
        if not set(wanted) <= set(headings):
            return None
        area = table.area
        columns = [area.left + headings.index(heading) for heading in wanted] or [area.left, area.right]
        top, bottom = area.top + table.heading_rows, area.bottom - table.totals_rows
        if "#this row" in parts or rest.startswith("@"):
            top = bottom = home.row
        spans = {"#all": (area.top, area.bottom), "#headers": (area.top,) * 2, "#totals": (area.bottom,) * 2}
        top, bottom = next((spans[part] for part in parts if part in spans), (top, bottom))
        return Block(self._sheets[table.sheet.lower()], top, min(columns), max(top, bottom), max(columns))


def _unquoted(sheet: str) -> str:
    return sheet[1:-1].replace("''", "'") if sheet.startswith("'") else sheet
