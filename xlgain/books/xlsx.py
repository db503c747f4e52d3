"""Reading xlsx and xlsm files."""

import re
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime
from functools import cached_property
from typing import NamedTuple
from xml.etree.ElementTree import Element

from xlgain.files.limits import check_cells

from .address import area, column_index
from .book import EPOCH, Book, Cell, Kind, Name, Sheet, Table, Value, serial
from .formats import BUILT_IN
from .package import Package, growing_tree, linked, relationship_id, unescape
from .references import mover

_SMALLEST_CELL = len("<c><v>1</v></c>")
_TRUE = ("1", "true")
_ROW_END = b"</row>"
_PLAIN_CELL = re.compile(r'<c r="([A-Z]+)([0-9]+)"(?: s="([0-9]+)")?(?: t="([ns])")?(?:/>|><v>([^<&]+)</v></c>)')
"""A number, a shared string or a blank, as Excel and LibreOffice write them."""


class Tab(NamedTuple):
    """A worksheet as the workbook lists it."""

    name: str
    hidden: bool
    part: str


class Workbook:
    """The workbook part of a package, and the parts that all its sheets share."""

    def __init__(self, package: Package) -> None:
        self.package = package
        self.part = linked(package.relationships(""), "officeDocument")[0]
        self.root = package.xml(self.part)
        self.links = package.relationships(self.part)
        # The namespace differs between the transitional and the strict edition of the format.
        self.ns = self.root.tag[: self.root.tag.find("}") + 1]
        listed = list(self.root.iterfind(f"{self.ns}sheets/{self.ns}sheet"))
        self.sheet_names = [unescape(sheet.attrib["name"]) for sheet in listed]
        """Chart sheets too."""
        self.tabs = [
            Tab(name, sheet.get("state", "visible") != "visible", link.part)
            for name, sheet in zip(self.sheet_names, listed, strict=True)
            if (link := self.links.get(relationship_id(sheet.items()))) and link.kind == "worksheet"
        ]
        settings = self.root.find(f"{self.ns}workbookPr")
        self.epoch = datetime(1904, 1, 1) if settings is not None and settings.get("date1904") in _TRUE else EPOCH

    @cached_property
    def strings(self) -> list[str]:
        strings: list[str] = []
        for part in linked(self.links, "sharedStrings"):
            if part in self.package:
                for root, complete in self.package.growing_xml(part):
                    strings += map(self.text, _take(root, complete))
        return strings

    @cached_property
    def formats(self) -> dict[str, str]:
        """The number format of each cell style that has one, by the style's number as a cell gives it."""
        parts = [part for part in linked(self.links, "styles") if part in self.package]
        if not parts:
            return {}
        root, ns = self.package.xml(parts[0]), self.ns
        own = {int(one.attrib["numFmtId"]): one.get("formatCode", "") for one in root.iterfind(f"{ns}numFmts/*")}
        codes = BUILT_IN | own
        styles = (codes.get(int(style.get("numFmtId", 0)), "") for style in root.iterfind(f"{ns}cellXfs/*"))
        return {str(index): code for index, code in enumerate(styles) if code.lower() not in ("", "general")}

    def text(self, item: Element) -> str:
        """Return a string that may be in several runs, without its phonetic guide."""
        plain = f"{self.ns}t"
        return unescape("".join([(run.text if run.tag == plain else self._run(run)) or "" for run in item]))

    def _run(self, run: Element) -> str | None:
        return run.findtext(f"{self.ns}t") if run.tag == f"{self.ns}r" else None

    def names(self) -> list[Name]:
        scopes = {str(index): name for index, name in enumerate(self.sheet_names)}
        return [
            Name(
                name.attrib["name"],
                "=" + (name.text or "").removeprefix("="),
                scopes.get(name.get("localSheetId", "")),
                unescape(name.get("comment", "")),
            )
            for name in self.root.iterfind(f"{self.ns}definedNames/*")
        ]

    def tables(self, tab: Tab) -> list[Table]:
        parts = linked(self.package.relationships(tab.part), "table")
        return [
            Table(
                table.get("displayName") or table.attrib["name"],
                tab.name,
                area(table.attrib["ref"]),
                tuple(unescape(column.attrib["name"]) for column in table.iterfind(f"{self.ns}tableColumns/*")),
                int(table.get("headerRowCount", 1)),
                int(table.get("totalsRowCount", 0)),
            )
            for table in (self.package.xml(part) for part in parts if part in self.package)
        ]


def _take(parent: Element, complete: bool) -> list[Element]:
    """Remove and return the children that have been parsed to their end."""
    end = None if complete else -1
    children = parent[:end]
    del parent[:end]
    return children


def _cut_after_rows(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Yield the same bytes in pieces that end with a row, where a chunk has the end of one."""
    rest = b""
    for chunk in chunks:
        rows, end, rest = (rest + chunk).rpartition(_ROW_END)
        if end:
            yield rows + end
        else:
            yield rest
            rest = b""
    yield rest


class _SheetReader:
    def __init__(self, workbook: Workbook, tab: Tab, *, formats: bool) -> None:
        self.workbook = workbook
        self.tab = tab
        self.formats = workbook.formats if formats else {}
        self.sheet = Sheet(tab.name, tab.hidden)
        self.unsaved: list[Cell] = []
        self.shared: dict[str, tuple[Cell, Callable[[int, int], str]]] = {}
        self.borrowers: list[tuple[Cell, str]] = []
        self.row = -1

    def read(self) -> Sheet:
        ns = self.workbook.ns
        parser, holder = growing_tree()
        starts_row = False
        for xml in _cut_after_rows(self.workbook.package.chunks(self.tab.part)):
            ends_row = xml.endswith(_ROW_END)
            if not (starts_row and ends_row and self._read_plain_rows(xml)):
                parser.feed(xml)
                self._read_parsed_rows(holder, complete=ends_row)
            starts_row = ends_row
        parser.close()
        self._read_parsed_rows(holder, complete=True)
        self.sheet.merged.extend(area(merge.attrib["ref"]) for merge in holder[0].iterfind(f"{ns}mergeCells/*"))
        for (row, column), group in self.borrowers:
            if group in self.shared:
                (top, left), move = self.shared[group]
                self.sheet.formulas[row, column] = move(row - top, column - left)
            else:
                del self.sheet.formulas[row, column]
        return self.sheet

    def _read_plain_rows(self, xml: bytes) -> bool:
        """Read rows that hold only plain cells, in half the time of parsing them, and say whether these are such."""
        if b"<f" in xml or b"<!" in xml:
            return False
        cells = _PLAIN_CELL.findall(xml.decode("latin-1"))
        last_row = xml[xml.rfind(b"<row") :]
        if not cells or len(cells) != xml.count(b"<c") or b"<c" not in last_row:
            return False
        values, formats, strings = self.sheet.values, self.formats, self.workbook.strings
        last_digits, row = "", self.row
        for letters, digits, style, kind, text in cells:
            if digits != last_digits:
                last_digits, row = digits, int(digits) - 1
            if not text:
                continue
            cell = row, column_index(letters)
            if kind != "s":
                values[cell] = float(text)
                if code := formats.get(style or "0"):
                    self.sheet.formats[cell] = code
            elif string := strings[int(text)]:
                values[cell] = string
        self.row = row
        return True

    def _read_parsed_rows(self, holder: Element, *, complete: bool) -> None:
        rows = holder.find(f"*/{self.workbook.ns}sheetData")
        if rows is not None:
            self._read_rows(_take(rows, complete))

    def _read_rows(self, rows: list[Element]) -> None:
        values, formats, strings = self.sheet.values, self.formats, self.workbook.strings
        value_tag, formula_tag = f"{self.workbook.ns}v", f"{self.workbook.ns}f"
        for line in rows:
            # The addresses of rows and cells are optional; without one, each follows the last.
            self.row = row = int(line.get("r", self.row + 2)) - 1
            column = -1
            for element in line:
                address = element.get("r")
                column = column_index(address.rstrip("0123456789")) if address else column + 1
                if not len(element):
                    continue
                cell, kind, text = (row, column), element.get("t", "n"), element.findtext(value_tag)
                if element[0].tag == formula_tag:
                    self._read_formula(
                        cell, element[0], saved=bool(text) or kind == "inlineStr" or self._blank(element)
                    )
                if text and kind == "n":
                    values[cell] = float(text)
                    if formats and (code := formats.get(element.get("s", "0"))):
                        self.sheet.formats[cell] = code
                elif (value := strings[int(text)] if text and kind == "s" else self._other(cell, element, text)) != "":
                    values[cell] = value

    def _blank(self, element: Element) -> bool:
        """Say whether a formula's saved result is empty text, which is not the same as none."""
        return element.get("t") == "str" and element.find(f"{self.workbook.ns}v") is not None

    def _other(self, cell: Cell, element: Element, text: str | None) -> Value:
        kind = element.get("t")
        if kind == "inlineStr" and (item := element.find(f"{self.workbook.ns}is")) is not None:
            return self.workbook.text(item)
        if not text:
            return ""
        if kind == "b":
            return text in _TRUE
        if kind == "d":
            self.sheet.formats[cell] = self.formats.get(element.get("s", "0"), BUILT_IN[22])
            day = text if "-" in text else f"{self.workbook.epoch:%Y-%m-%d}T{text.lstrip('T')}"
            return serial(datetime.fromisoformat(day), self.workbook.epoch)
        return unescape(text)

    def _read_formula(self, cell: Cell, element: Element, *, saved: bool) -> None:
        kind, formula = element.get("t"), "=" + (element.text or "").removeprefix("=")
        if kind == "shared" and element.text:
            self.shared[element.attrib["si"]] = cell, mover(formula)
        elif kind == "shared":
            self.borrowers.append((cell, element.attrib["si"]))
        elif not element.text:
            return
        elif kind == "array":
            self.sheet.arrays[cell] = area(element.attrib["ref"])
        self.sheet.formulas[cell] = formula
        if not saved:
            self.unsaved.append(cell)


def read_xlsx(
    name: str, kind: Kind, package: Package, wanted: Callable[[str], bool], *, formats: bool, limit: int
) -> tuple[Book, dict[str, list[Cell]]]:
    """Return the workbook, and each sheet's formula cells that were saved without a result."""
    workbook = Workbook(package)
    tabs = [tab for tab in workbook.tabs if wanted(tab.name)]
    if sum(package.size(tab.part) for tab in tabs) > limit * _SMALLEST_CELL:
        _count_cells(name, package, tabs, limit)
    readers = {tab: _SheetReader(workbook, tab, formats=formats) for tab in tabs}
    has_tables = any("tables/" in part for part in package.members)
    book = Book(
        sheets=[readers[tab].read() if tab in readers else Sheet(tab.name, tab.hidden) for tab in workbook.tabs],
        names=workbook.names(),
        tables=[table for tab in tabs for table in workbook.tables(tab)] if has_tables else [],
        kind=kind,
        pictures=sum("/media/" in part and not part.endswith("/") for part in package.members),
        epoch=workbook.epoch,
    )
    return book, {tab.name: reader.unsaved for tab, reader in readers.items()}


def _count_cells(name: str, package: Package, tabs: list[Tab], limit: int) -> None:
    cells = 0
    for tab in tabs:
        for chunk in package.chunks(tab.part):
            cells += chunk.count(b"c>")
            check_cells(name, cells, limit)
