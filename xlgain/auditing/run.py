"""Auditing files: read each one, check it, and perhaps write its marked copy."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Any

from xlgain.books.address import position
from xlgain.core.errors import FileError, InputError
from xlgain.files.gather import Entry, gather
from xlgain.files.source import Blob
from xlgain.files.workers import Loss, map_in_order

from .findings import Checked, Data, Finding
from .reports.records import file_record
from .reports.report import FileReport
from .reports.text import text_lines

if TYPE_CHECKING:
    from xlgain.books.book import Book
    from xlgain.tables.dataset import Dataset

StrPath = str | PathLike[str]


@dataclass(frozen=True)
class Report:
    """What an audit found. `str()` gives the terminal's report and `to_dict()` the JSON."""

    files: tuple[FileReport, ...]

    @property
    def cells(self) -> list[Finding]:
        """Every cell that was recognised, in all the files."""
        return [cell for file in self.files for cell in file.cells]

    @property
    def mistakes(self) -> list[Finding]:
        """The cells where a mistake is made, without those that only inherit one."""
        return [cell for cell in self.cells if cell.verdict == "wrong"]

    def to_dict(self) -> dict[str, Any]:
        return {"files": [file_record(file) for file in self.files]}

    def __str__(self) -> str:
        return "\n".join(text_lines(self.files))


def audit(path: StrPath | Iterable[StrPath], *, data: StrPath | None = None, target: str | int | None = None) -> Report:
    """Check the hand calculations in a workbook, a folder or a zip, or in a list of them.

    `data` is a table of the raw rows, for workbooks that lack them, and `target` is its class column. A file that
    can't be read has its `error` set, unless it is the only one: then a FileError is raised.
    """
    entries = find_files([path] if isinstance(path, str | PathLike) else path, skip=[Path(data)] if data else [])
    column, table = None if target is None else str(target), None
    if data is not None:
        from xlgain.tables.loading import load_dataset
        from xlgain.tables.options import Choices, Source

        dataset = load_dataset(fspath(data), Source(), Choices(target=column))
        column, table = dataset.target.name, as_data(dataset)
    files = tuple(audit_entries(entries, data=table, target=column))
    if len(files) == 1 and files[0].error:
        raise FileError(files[0].error)
    return Report(files)


def find_files(paths: Iterable[StrPath], *, skip: Iterable[Path] = ()) -> list[Entry]:
    """Return the files to audit; there is at least one."""
    given = list(paths)
    entries = gather(given, skip=skip)
    if not entries:
        raise FileError(f"there are no files in {', '.join(map(str, given))}; give a workbook, a folder or a zip")
    return entries


def as_data(dataset: Dataset) -> Data:
    """Return a cleaned table as the checks take it."""
    columns = sorted([*dataset.attributes, dataset.target], key=lambda column: column.position)
    rows = tuple(zip(*(column.cells_with_unit() for column in columns), strict=True))
    return Data(tuple(column.name for column in columns), rows, dataset.name)


def audit_entries(
    entries: Sequence[Entry], *, data: Data | None = None, target: str | None = None, mark: Path | None = None
) -> Generator[FileReport, None, None]:
    """Audit the files in worker processes. Whatever goes wrong with one is told in its report."""
    return map_in_order(partial(audit_entry, data=data, target=target, mark=mark), entries, _lost)


def _lost(entry: Entry, loss: Loss) -> FileReport:
    return FileReport(entry.name, error=loss.message(entry.name))


def audit_entry(
    entry: Entry, *, data: Data | None = None, target: str | None = None, mark: Path | None = None
) -> FileReport:
    """Audit one file, and write its marked copy under the folder `mark`. A bad file gives a report with an error."""
    # Only a worker needs these, and they take longer to import than a small file takes to check.
    from xlgain.books.read import read_book

    from .check import check_book

    try:
        blob = entry.load()
        book = read_book(blob)
        report = _report(entry.name, book, check_book(_without_summary(book), data, target))
    except InputError as error:
        return FileReport(entry.name, error=str(error))
    return report if mark is None else _with_copy(report, blob, book, mark / entry.relative, mark)


def _without_summary(book: Book) -> Book:
    from .reports.markup import earlier_summary

    summary = earlier_summary(book)
    return replace(book, sheets=[sheet for sheet in book.sheets if sheet.name != summary])


def _report(name: str, book: Book, checked: Checked) -> FileReport:
    formulas = {sheet.name: sheet.formulas for sheet in book.sheets}
    judged = sum(position(cell.cell) in formulas[cell.sheet] for cell in checked.findings)
    others = sum(map(len, formulas.values())) - judged
    notes = [*book.notes, *checked.notes]
    if book.pictures and not checked.findings:
        notes.append("If the working is in the pictures, ask for the spreadsheet that they were taken from.")
    return FileReport(name, checked, notes=tuple(notes), other_formulas=others, pictures=book.pictures)


def _with_copy(report: FileReport, blob: Blob, book: Book, path: Path, folder: Path) -> FileReport:
    from xlgain.sheets.editing.marking import marked_copy

    from .reports.markup import markup

    try:
        content, suffix = marked_copy(blob, book, markup(report, book))
    except InputError as error:
        return replace(report, notes=(*report.notes, f"No marked copy was made: {error}."))
    if path.suffix.lower() != suffix:
        path = path.with_suffix(suffix)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return replace(report, marked_copy=path.relative_to(folder).as_posix())
