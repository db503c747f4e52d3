"""A table of raw rows."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import cache

from xlgain.auditing.cells import Block, key_of
from xlgain.auditing.findings import Data

Rows = frozenset[int]
Reader = Callable[[int], list[object]]
"""Returns the cells of a column."""

SPELLINGS = 3
"""A label is taken to have at most this many spellings, such as "Yes", "yes" and "YES"."""


class RawTable:
    """Rows of cases under headings. A column is read when it is first needed."""

    def __init__(self, name: str, headings: Sequence[str], size: int, read: Reader, block: Block | None) -> None:
        self.name = name
        self.headings = list(headings)
        self.size = size
        self.block = block
        """Where it is, with its headings; None unless it has a row on the sheet for each case."""
        self.is_given = False
        """Whether it is the lecturer's."""
        self.keys = cache(self._keys)
        self.groups = cache(self._groups)
        self.read = cache(read)
        self.has_few = cache(self._has_few)

    def _keys(self, column: int) -> list[Hashable | None]:
        return list(map(key_of, self.read(column)))

    def _groups(self, column: int) -> dict[Hashable, Rows]:
        """Return the rows that have each value, without the blanks."""
        groups = defaultdict(list)
        for row, key in enumerate(self.keys(column)):
            groups[key].append(row)
        return {key: frozenset(rows) for key, rows in groups.items() if key is not None}

    def _has_few(self, column: int, most: int) -> bool:
        """Whether a column has several values, but no more than `most`. Spellings of one label are few too."""
        if len(set(self.read(column))) > SPELLINGS * most:
            return False
        return 1 < len(self.groups(column)) <= most

    def is_text(self, column: int) -> bool:
        return not any(isinstance(key, float) for key in self.groups(column))

    def spelling(self, column: int, rows: Rows) -> str:
        """Return the value that some rows share, as the first of them has it."""
        value = self.read(column)[min(rows)]
        return f"{value:g}" if isinstance(value, float) else str(value).strip()


def table_of(data: Data) -> RawTable:
    table = RawTable(data.name, data.headings, len(data.rows), lambda column: [row[column] for row in data.rows], None)
    table.is_given = True
    return table
