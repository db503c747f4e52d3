"""The report as colours and notes on a workbook's own cells, and a summary sheet that links to them."""

from collections.abc import Iterator
from dataclasses import replace

from xlgain.auditing.findings import Finding, Verdict
from xlgain.books.address import position
from xlgain.books.book import Book, Cell
from xlgain.sheets import styles
from xlgain.sheets.editing.marks import Item, Look, Mark, Markup, Page

from . import wording
from .report import FileReport

TITLE = "Audit by xlgain"
MOST_ROWS = 1_000
"""In each table of the summary. Every cell is still coloured."""

FILLS: dict[Verdict, str] = {
    "wrong": "F8B4B0",
    "follows": "FDDCB0",
    "fragile": "FFF3A6",
    "unchecked": "D9DEE4",
    "right": "D5EFD8",
}
_MEANINGS: dict[Verdict, str] = {
    "wrong": "The mistake is made in this cell.",
    "follows": "A sound step on a wrong input. It comes right when that input is mended.",
    "fragile": "Right only by luck, or an error that does no harm here.",
    "unchecked": "It looks like working, but could not be verified. Check it by eye.",
    "right": "Recomputed and found right. These cells have no note, and keep any colour of their own.",
}
_COLUMNS = {"Cell": 20, "Verdict": 11, "Quantity": 18, "Shows": 11, "Should be": 11, "Cause": 24, "Explanation": 70}

_TEXT = Look(colour=styles.INK[1:])
_TITLE = Look(size=18, bold=True, colour=styles.BLUE[1:])
_HEADING = replace(_TITLE, size=13)
_HEADER = Look(bold=True, colour="FFFFFF", fill=styles.BLUE[1:])
_CELL = replace(_TEXT, ruled=True)
_LINK = replace(_CELL, colour=styles.BLUE[1:], underline=True)


def earlier_summary(book: Book) -> str | None:
    """Return the name of the summary sheet, if the workbook is a marked copy. One with formulas has become working."""
    summaries = (sheet for sheet in book.sheets if sheet.values.get((0, 0)) == TITLE and not sheet.formulas)
    return next((sheet.name for sheet in summaries), None)


def markup(report: FileReport, book: Book) -> Markup:
    """Return all that a marked copy adds."""
    marks: dict[str, dict[Cell, Mark]] = {}
    for cell in report.cells:
        right = cell.verdict == "right"
        mark = Mark(FILLS[cell.verdict], "" if right else _note(cell), gentle=right)
        marks.setdefault(cell.sheet, {})[position(cell.cell)] = mark
    page = Page("Audit", list(_COLUMNS.values()), list(_summary(report)))
    return Markup(marks, page, earlier_summary(book), FILLS.values())


def _note(cell: Finding) -> str:
    verdict = f"{cell.verdict} ({cell.cause})" if cell.cause else cell.verdict
    opening = f"{verdict}. The {wording.quantity(cell)} {wording.values(cell)}."
    return "\n".join(filter(None, [opening, cell.message, *wording.cure(cell), wording.proof(cell)]))


def _summary(report: FileReport) -> Iterator[list[Item]]:
    yield [Item(TITLE, _TITLE)]
    yield [Item(f"{wording.headline(report)}.", replace(_TEXT, size=13, bold=True))]
    for sentence in (*wording.effect(report), *wording.coverage(report), *report.notes):
        yield [Item(sentence, _TEXT)]
    mistakes = [row for cell, heirs in report.grouped() for row in [(cell, 0), *((heir, 1) for heir in heirs)]]
    yield from _table("Mistakes, each with the cells that inherit it", mistakes)
    yield from _table("Fragile cells", [(cell, 0) for cell in report.having("fragile")])
    yield from _table("Cells to check by eye", [(cell, 0) for cell in report.having("unchecked")])
    if report.cells:
        yield from ([], [Item("What the colours mean", _HEADING)])
        for verdict, meaning in _MEANINGS.items():
            yield [Item(f"{verdict}: {meaning[0].lower()}{meaning[1:]}", replace(_TEXT, fill=FILLS[verdict]))]
    yield from _table("Right cells, each with its proof", [(cell, 0) for cell in report.having("right")])


def _table(heading: str, rows: list[tuple[Finding, int]]) -> Iterator[list[Item]]:
    if not rows:
        return
    yield from ([], [Item(heading, _HEADING)], [Item(name, _HEADER) for name in _COLUMNS])
    for cell, indent in rows[:MOST_ROWS]:
        numbers = ("" if number is None else number for number in wording.shown(cell))
        explanation = "\n".join(filter(None, [cell.message, *wording.cure(cell), wording.proof(cell)]))
        yield [
            Item(cell.place, replace(_LINK, indent=indent), (cell.sheet, position(cell.cell))),
            Item(cell.verdict, replace(_CELL, fill=FILLS[cell.verdict], bold=cell.verdict == "wrong")),
            *(Item(value, _CELL) for value in (wording.quantity(cell), *numbers, cell.cause or "", explanation)),
        ]
    if len(rows) > MOST_ROWS:
        yield [Item(f"... and {len(rows) - MOST_ROWS:,} more, each coloured on its own sheet.", _TEXT)]
