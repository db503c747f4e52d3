"""How much input is too much. Each limit is far above what a class brings."""

import re
from typing import TYPE_CHECKING

from xlgain.core.errors import FileError

if TYPE_CHECKING:
    from zipfile import ZipFile

MEGABYTE = 1_000_000

MAX_FILE_BYTES = 500 * MEGABYTE
MAX_UNPACKED_BYTES = 2_000 * MEGABYTE
MAX_PACKING = 500
"""How many times its own size an archive may unpack to. Real workbooks stay under 200."""
MAX_ARCHIVE_FILES = 20_000
MAX_TABLE_CELLS = 50_000_000
"""In a table of data: a sheet's 1,048,576 rows, by 47 columns."""
MAX_BOOK_CELLS = 5_000_000
"""Filled cells in a workbook that is read with its formulas, to be audited or graded."""
MAX_FORMULA_LENGTH = 16_384
"""Excel allows 8,192 characters as typed; a file adds prefixes to them."""
MAX_NESTING = 100
"""Brackets within brackets in one formula. Excel allows 64 levels of functions."""
MAX_WORK_BYTES = 2_000 * MEGABYTE
"""The memory to audit, grade or recalculate one file. No look at a file can tell this, so the work is watched."""
MAX_WORK_SECONDS = 120
CELLS_PER_ALLOWANCE = 1_000_000
"""To recalculate a table of data, that memory and time are allowed for each so many cells. They need about half."""

_BRACKET_OR_TEXT = re.compile(r"""[()]|"[^"]*"|'[^']*'""")


def check_size(name: str, size: int) -> None:
    """Refuse a file of too many bytes."""
    if size > MAX_FILE_BYTES:
        raise FileError(
            f"{name} is {size // MEGABYTE:,} MB, over the limit of {MAX_FILE_BYTES // MEGABYTE:,} MB; "
            "save the part that you need as a file of its own"
        )


def check_archive(name: str, archive: "ZipFile") -> None:
    """Refuse a zip, or a workbook, that unpacks to too much. Unpacking never goes past the sizes declared here."""
    members = archive.infolist()
    if len(members) > MAX_ARCHIVE_FILES:
        raise FileError(f"{name} holds {len(members):,} files, over the limit of {MAX_ARCHIVE_FILES:,}; split it up")
    packed = sum(member.compress_size for member in members)
    unpacked = sum(member.file_size for member in members)
    limit = min(MAX_UNPACKED_BYTES, max(50 * MEGABYTE, MAX_PACKING * packed))
    if unpacked > limit:
        raise FileError(
            f"{name} unpacks to {unpacked // MEGABYTE:,} MB, over the limit of {limit // MEGABYTE:,} MB for a file of "
            "its size; save the part that you need as a file of its own"
        )


def check_cells(name: str, cells: int, limit: int = MAX_TABLE_CELLS) -> None:
    """Refuse a file of too many cells."""
    if cells > limit:
        raise FileError(f"{name} has more than the limit of {limit:,} cells; save a copy with fewer rows or sheets")


def formula_excess(formula: str) -> str | None:
    """Return the limit that a formula is past, in words, if there is one."""
    if len(formula) > MAX_FORMULA_LENGTH:
        return f"is longer than the limit of {MAX_FORMULA_LENGTH:,} characters"
    if formula.count("(") <= MAX_NESTING:
        return None
    depth = 0
    for piece in _BRACKET_OR_TEXT.findall(formula):
        depth += (piece == "(") - (piece == ")")
        if depth > MAX_NESTING:
            return f"is nested deeper than the limit of {MAX_NESTING} brackets"
    return None
