"""Finding and rewriting the references in the text of a formula, apart from the audit's own parser."""

import re
from typing import NamedTuple

from xlsxwriter.utility import xl_cell_to_rowcol, xl_col_to_name

from .cells import Place, formulas

LAST_ROW, LAST_COLUMN = 1_048_575, 16_383
STRING = r'"(?:[^"]|"")*"'
_COLUMN, _ROW = r"\$?[A-Z]{1,3}", r"\$?\d+"
_REFERENCE = re.compile(
    rf"""{STRING}|(?<![\w.$])(?:(?P<sheet>'(?:[^']|'')+'|[\w.]+)!)?
    (?P<area>{_COLUMN}{_ROW}(?::{_COLUMN}{_ROW})?|{_COLUMN}:{_COLUMN}|{_ROW}:{_ROW})(?![\w.(!])""",
    re.VERBOSE,
)
_CORNER = re.compile(r"(?:(\$?)([A-Z]+))?(?:(\$?)(\d+))?")
_IGNORES_BLANKS = re.compile(r"\b(SUM|SUMSQ|AVERAGE|COUNT|MIN|MAX)\($")


class Reference(NamedTuple):
    sheet: str
    top: int
    left: int
    bottom: int
    right: int
    anchors: tuple = (("", ""), ("", ""))
    """The "$" before the row and before the column, for each corner."""
    may_stretch: bool = False
    """Whether blank cells could be put inside it with no effect on the formula."""
    has_colon: bool = False
    """Whether it is spelled as a range, which even one cell can be."""

    @property
    def is_whole_columns(self):
        return (self.top, self.bottom) == (0, LAST_ROW)

    @property
    def is_whole_rows(self):
        return (self.left, self.right) == (0, LAST_COLUMN)

    @property
    def corners(self):
        return Place(self.sheet, self.top, self.left), Place(self.sheet, self.bottom, self.right)

    def holds(self, place):
        return (
            place.sheet == self.sheet
            and self.top <= place.row <= self.bottom
            and self.left <= place.column <= self.right
        )

    def meets(self, other):
        nearest = Place(other.sheet, max(self.top, other.top), max(self.left, other.left))
        return self.holds(nearest) and other.holds(nearest)

    def spelled(self, home):
        """Return the reference as a formula on the sheet `home` spells it."""
        corners = [
            ("" if self.is_whole_rows else column_anchor + xl_col_to_name(corner.column))
            + ("" if self.is_whole_columns else f"{row_anchor}{corner.row + 1}")
            for corner, (row_anchor, column_anchor) in zip(self.corners, self.anchors, strict=True)
        ]
        prefix = "" if self.sheet == home else "'" + self.sheet.replace("'", "''") + "'!"
        return prefix + (":".join(corners) if self.has_colon or self.corners[0] != self.corners[1] else corners[0])


def _read(match, home):
    sheet = match["sheet"] or home
    if match["sheet"] and sheet.startswith("'"):
        sheet = sheet[1:-1].replace("''", "'")
    ends = match["area"].split(":")
    corners = [_CORNER.fullmatch(end).groups("") for end in (ends[0], ends[-1])]
    rows = sorted(int(corner[3]) - 1 for corner in corners if corner[3]) or [0, LAST_ROW]
    columns = sorted(xl_cell_to_rowcol(f"{corner[1]}1")[1] for corner in corners if corner[1]) or [0, LAST_COLUMN]
    anchors = tuple((corner[2], corner[0]) for corner in corners)
    may_stretch = bool(_IGNORES_BLANKS.search(match.string[: match.start()])) and match.string.startswith(
        ")", match.end()
    )
    return Reference(sheet, rows[0], columns[0], rows[1], columns[1], anchors, may_stretch, len(ends) > 1)


def references(formula, home):
    """Return each reference of a formula on the sheet `home`, under its start and end in the text."""
    return {match.span(): _read(match, home) for match in _REFERENCE.finditer(formula) if match["area"]}


def rewritten(formula, home, new_home, move):
    return _REFERENCE.sub(
        lambda match: move(_read(match, home)).spelled(new_home) if match["area"] else match[0], formula
    )


def all_references(book):
    texts = [(text, place.sheet) for place, text in formulas(book).items()]
    texts += [(name.formula, name.sheet) for name in book.names]
    return {reference for text, home in texts for reference in references(text, home).values()}


def functions(book):
    """Return the name of every function that the book calls."""
    texts = [*formulas(book).values(), *(name.formula for name in book.names)]
    return {name.upper() for text in texts for name in re.findall(r"(\w+)\(", re.sub(STRING, "", text))}
