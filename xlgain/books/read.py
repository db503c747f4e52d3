"""Any workbook, as cells."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from zipfile import ZipFile

from xlgain.core.errors import FileError
from xlgain.files.limits import MAX_BOOK_CELLS, MAX_NESTING, formula_excess
from xlgain.files.source import ZIP_FAULTS, Blob, Source, damaged, load

from .address import a1
from .book import Book, Cell, Kind
from .kinds import identify, not_a_workbook
from .package import Package
from .xlsx import read_xlsx

VALUES_ONLY = (
    "The formulas of an xls file can be read only with LibreOffice, which is not installed or could not open it, "
    "so only the values were read. Save it as xlsx to have its formulas read."
)


def read_book(
    source: Source,
    *,
    sheets: Callable[[str], bool] | None = None,
    formulas: bool = True,
    formats: bool = True,
    limit: int = MAX_BOOK_CELLS,
) -> Book:
    """Read an xlsx, xlsm, ods or xls file, whatever it is called. No macro runs and no link is followed.

    Formulas that were saved without their results are calculated. The options save time: a sheet whose name `sheets`
    turns down is listed but may be empty; without `formulas`, an xls file doesn't go through LibreOffice; without
    `formats`, dates may not be told from numbers. Whatever goes wrong is a FileError.
    """
    blob = load(source)
    kind, archive = identify(blob)
    if kind is None:
        raise not_a_workbook(blob)
    wanted = sheets or _every
    if archive is None:
        return _read_xls(blob, wanted, formulas=formulas)
    book, unsaved = _parse(blob.name, kind, archive, wanted, formats, limit)
    stale = _stale(book, unsaved)
    if not stale:
        return book
    left_out = [sheet.name for sheet in book.sheets if not wanted(sheet.name)]
    if left_out and _looks_elsewhere(book, stale):
        book, unsaved = _parse(blob.name, kind, archive, _every, formats, limit)
        stale = _stale(book, unsaved)
    from .recalculation import recalculate

    return recalculate(blob.name, book, stale)


@contextmanager
def collection_paused() -> Iterator[None]:
    """Put off garbage collection. A large workbook is millions of objects that it would search again and again."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


@contextmanager
def parsing(name: str) -> Iterator[None]:
    """Turn whatever a damaged file makes a parser raise into a FileError."""
    try:
        with collection_paused():
            yield
    except FileError:
        raise
    except (*ZIP_FAULTS, SyntaxError, LookupError, ValueError, OverflowError, StopIteration):
        raise damaged(name) from None


def _every(_: str) -> bool:
    return True


def _parse(
    name: str, kind: Kind, archive: ZipFile, wanted: Callable[[str], bool], formats: bool, limit: int
) -> tuple[Book, dict[str, list[Cell]]]:
    with parsing(name):
        if kind == "ods":
            from .ods import read_ods

            book, unsaved = read_ods(name, Package(archive), wanted, limit=limit)
        else:
            book, unsaved = read_xlsx(name, kind, Package(archive), wanted, formats=formats, limit=limit)
    for sheet in book.sheets:
        for cell, formula in sheet.formulas.items():
            if len(formula) > MAX_NESTING and (excess := formula_excess(formula)):
                raise FileError(f"in {name}, the formula in {sheet.name}!{a1(*cell)} {excess}; split it into steps")
    for defined in book.names:
        if excess := formula_excess(defined.formula):
            raise FileError(f"in {name}, the formula named {defined.name} {excess}; split it into steps")
    return book, unsaved


def _read_xls(blob: Blob, wanted: Callable[[str], bool], *, formulas: bool) -> Book:
    from .calamine import read_xls
    from .office import to_xlsx

    # Calamine goes first, since it tells a damaged or encrypted file at once and LibreOffice doesn't.
    values = read_xls(blob, wanted)
    if not formulas:
        return values
    converted = to_xlsx(blob.content, "xls")
    if converted is None:
        return replace(values, notes=[VALUES_ONLY])
    book = read_book(Blob(blob.name, converted), sheets=wanted)
    for sheet, saved in zip(book.sheets, values.sheets, strict=False):
        # LibreOffice recalculates, and fails on a function from an add-in; the saved results are what the author saw.
        if sheet.name == saved.name:
            sheet.values.update({cell: saved.values[cell] for cell in sheet.formulas if cell in saved.values})
    return replace(book, kind="xls")


def _stale(book: Book, unsaved: dict[str, list[Cell]]) -> dict[str, list[Cell]]:
    """Return the formula cells that have no real result. Some programs save none, and some save 0 in every one."""
    if any(sheet.values.get(cell) for sheet in book.sheets for cell in sheet.formulas):
        return {name: cells for name, cells in unsaved.items() if cells}
    return {
        sheet.name: cells
        for sheet in book.sheets
        if (cells := [*unsaved.get(sheet.name, ()), *(cell for cell in sheet.formulas if cell in sheet.values)])
    }


def _looks_elsewhere(book: Book, stale: dict[str, list[Cell]]) -> bool:
    """Say whether the formulas might read another sheet."""
    text = " ".join(sheet.formulas.get(cell, "") for sheet in book.sheets for cell in stale.get(sheet.name, ())).lower()
    return "!" in text or "[" in text or "indirect" in text or any(name.name.lower() in text for name in book.names)
