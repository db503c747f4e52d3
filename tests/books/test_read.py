from datetime import date, datetime
from random import Random

import pytest

from tests.support.office import convert
from tests.support.packages import MAIN, ods, unzipped, with_parts, with_rows, written, zipped
from xlgain.books import office
from xlgain.books.address import Area
from xlgain.books.book import Name, Table
from xlgain.books.grids import read_grids
from xlgain.books.kinds import is_workbook
from xlgain.books.openformula import to_excel
from xlgain.books.read import VALUES_ONLY, read_book
from xlgain.books.references import mover
from xlgain.core.errors import FileError
from xlgain.files.source import Blob

VALUES = {
    (0, 0): "größe  <5",
    (0, 1): 9.0,
    (0, 2): True,
    (1, 0): 45352.0,
    (1, 1): 5.0,
    (1, 2): 0.5,
    (2, 0): "merged",
    (3, 0): 14.0,
    (3, 1): "#DIV/0!",
    (3, 2): 3.0,
    (4, 0): 106.0,
}
FORMULAS = {
    (3, 0): "=SUM(B1:B2)",
    (3, 1): "=1/0",
    (3, 2): "=LOG('it''s hidden'!$A$1,2)",
    (4, 0): "=SUM(counts*counts)",
}


def everything(book, sheet):
    sheet.write_row(0, 0, ["größe  <5", 9, True])
    sheet.write_datetime(1, 0, date(2024, 3, 1), book.add_format({"num_format": "d mmm yyyy"}))
    sheet.write(1, 1, 5)
    sheet.write(1, 2, 0.5, book.add_format({"num_format": "0.000"}))
    sheet.merge_range("A3:C3", "merged")
    for cell in [(3, 0), (3, 1), (3, 2)]:
        sheet.write_formula(*cell, FORMULAS[cell], None, VALUES[cell])
    sheet.write_array_formula("A5:A5", FORMULAS[4, 0], None, 106)
    sheet.write_comment("B1", "a note is no part of the value")
    hidden = book.add_worksheet("it's hidden")
    hidden.write(0, 0, 8)
    hidden.hide()
    book.define_name("counts", "=Sheet1!$B$1:$B$2")


@pytest.fixture(scope="module")
def saved_as(tmp_path_factory):
    folder = tmp_path_factory.mktemp("formats")
    (folder / "book.xlsx").write_bytes(written(everything).content)

    def save(kind):
        path = folder / f"book.{kind}"
        return path if path.exists() else convert([folder / "book.xlsx"], folder, to=kind)[0]

    return save


KINDS = ["xlsx", pytest.param("ods", marks=pytest.mark.office), pytest.param("xls", marks=pytest.mark.office)]


@pytest.mark.parametrize("kind", KINDS)
def test_every_format_gives_the_same_cells_whatever_the_file_is_called(saved_as, kind):
    book = read_book(Blob("really a workbook.csv", saved_as(kind).read_bytes()))
    sheet, hidden = book.sheets
    assert book.kind == kind
    assert sheet.values == VALUES
    assert sheet.values[0, 2] is True
    assert {cell: formula for cell, formula in sheet.formulas.items() if formula != "=TRUE()"} == FORMULAS
    assert (sheet.merged, sheet.arrays) == ([Area(2, 0, 2, 2)], {(4, 0): Area(4, 0, 4, 0)})
    assert [cell for cell in sheet.values if sheet.is_date(cell)] == [(1, 0)]
    assert book.date(sheet.values[1, 0]) == datetime(2024, 3, 1)
    assert sheet.formats[1, 2] == "0.000"
    assert (hidden.name, hidden.hidden, sheet.hidden) == ("it's hidden", True, False)
    assert [(name.name, name.formula.replace("'", "")) for name in book.names] == [("counts", "=Sheet1!$B$1:$B$2")]
    assert book.notes == []


@pytest.mark.parametrize("kind", KINDS)
def test_every_format_gives_the_same_grid(saved_as, kind):
    first, second = read_grids(saved_as(kind))
    assert (first.hidden, second.hidden) == (False, True)
    assert first.read().rows[:4] == [
        ["größe  <5", 9, True],
        [date(2024, 3, 1), 5, 0.5],
        ["merged", "", ""],
        [14, "#DIV/0!", 3],
    ]


@pytest.mark.office
def test_without_libreoffice_an_xls_gives_its_values_and_says_so(saved_as, monkeypatch):
    path = saved_as("xls")
    monkeypatch.setattr(office, "find_office", lambda: None)
    book = read_book(path)
    assert (book.sheets[0].values, book.sheets[0].formulas, book.notes) == (VALUES, {}, [VALUES_ONLY])


def test_libreoffice_is_found_where_windows_installs_it(tmp_path, monkeypatch):
    program = tmp_path / "LibreOffice" / "program" / "soffice.exe"
    program.parent.mkdir(parents=True)
    program.touch()
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("PROGRAMW6432", str(tmp_path))
    assert office.find_office() == program


def test_a_shared_formula_is_expanded():
    rows = (
        '<row r="1"><c r="B1"><f t="shared" ref="B1:C2" si="0">A1+$A1</f><v>1</v></c></row>'
        '<row r="2"><c r="C2"><f t="shared" si="0"/><v>2</v></c></row>'
    )
    assert read_book(with_rows(rows)).sheets[0].formulas == {(0, 1): "=A1+$A1", (1, 2): "=B2+$A2"}


@pytest.mark.parametrize(
    ("formula", "moved"),
    [
        ("=LOG10(A1)+IMLOG2(A$1)", "=LOG10(B3)+IMLOG2(B$1)"),
        ("=SUM(A:$B,1:$2)", "=SUM(B:$B,3:$2)"),
        ("='Q1 A1'!A1+Q1!A1:B2", "='Q1 A1'!B3+Q1!B3:C4"),
        ('=T1[[#This Row],[A1]]&"A1""B2"', '=T1[[#This Row],[A1]]&"A1""B2"'),
        ("=1E5+rate_A1+A1.x", "=1E5+rate_A1+A1.x"),
    ],
)
def test_only_relative_references_move(formula, moved):
    assert mover(formula)(2, 1) == moved


@pytest.mark.parametrize(
    ("stored", "excel"),
    [
        ('of:=IF([.A1]="a;b|[c]";{1;2|3;4};0)', '=IF(A1="a;b|[c]",{1,2;3,4},0)'),
        ("of:=SUM([$'a.b''s'.$A$1:.B2])", "=SUM('a.b''s'!$A$1:B2)"),
        ("of:=COUNTA([.$E$1:.$E$1048576];[.A:.A])", "=COUNTA($E:$E,A:A)"),
        ("of:=COM.MICROSOFT.CONCAT([.#REF!];#DIV/0!)", "=CONCAT(#REF!,#DIV/0!)"),
        ("of:=['file:///c:/x.ods'#$Data.A1]", "='[1]Data'!A1"),
        ("of:=ORG.XLGAIN.FUNCTIONS.INFOGAIN([.A1:.B2])", "=INFOGAIN(A1:B2)"),
    ],
)
def test_ods_formulas_get_excels_syntax(stored, excel):
    assert to_excel(stored) == excel


def test_repeated_ods_cells_are_expanded_but_repeated_blanks_cost_nothing():
    blank = '<table:table-cell table:number-columns-repeated="16000"/>'
    two = '<table:table-cell table:number-columns-repeated="2" office:value-type="float" office:value="7"/>'
    rows = "".join(
        f'<table:table-row table:number-rows-repeated="{times}">{cells}</table:table-row>'
        for times, cells in [(1_000_000, blank), (2, two + blank)]
    )
    assert read_book(ods(rows)).sheets[0].values == {(1_000_000 + r, c): 7 for r in (0, 1) for c in (0, 1)}


def test_xml_as_other_programs_write_it():
    sheet = (
        f'<x:worksheet xmlns:x="{MAIN}"><x:sheetData><x:row><x:c t="inlineStr"><x:is><x:r><x:t>a</x:t></x:r>'
        "<x:r><x:t>b_x000A__x005F_x0041_</x:t></x:r><x:rPh><x:t>guide</x:t></x:rPh></x:is></x:c><x:c/>"
        "<x:c t='d'><x:v>2024-03-01T00:00:00Z</x:v></x:c></x:row><x:row><x:c><x:v>2</x:v></x:c></x:row>"
        "</x:sheetData></x:worksheet>"
    )
    blob = with_parts(with_rows(""), {"xl/worksheets/sheet1.xml": sheet})
    assert read_book(blob).sheets[0].values == {(0, 0): "ab\n_x0041_", (0, 2): 45352, (1, 0): 2}
    assert read_grids(blob)[0].read().rows == [["ab\n_x0041_", "", date(2024, 3, 1)], [2, "", ""]]


def test_a_long_sheet_loses_no_row_between_chunks():
    blob = written(lambda book, sheet: sheet.write_column(0, 0, [f"label {number}" for number in range(9000)]))
    assert read_book(blob).sheets[0].values == {(number, 0): f"label {number}" for number in range(9000)}


def test_dates_count_from_1904_where_the_file_says_so():
    blob = written(
        lambda book, sheet: sheet.write_datetime(0, 0, date(2024, 3, 1), book.add_format({"num_format": 14})),
        date_1904=True,
    )
    book = read_book(blob)
    assert book.date(book.sheets[0].values[0, 0]) == datetime(2024, 3, 1)


def test_tables_local_names_and_chart_sheets():
    def fill(book, sheet):
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"values": "=Sheet1!$B$3:$B$4"})
        book.add_chartsheet("Chart").set_chart(chart)
        book.add_worksheet("Last")
        book.define_name("Last!size", "=14")
        sheet.add_table("B2:C5", {"name": "Cases", "total_row": True, "columns": [{"header": "x"}, {"header": "y"}]})

    book = read_book(written(fill))
    assert [sheet.name for sheet in book.sheets] == ["Sheet1", "Last"]
    assert book.names == [Name("size", "=14", "Last")]
    assert book.tables == [Table("Cases", "Sheet1", Area(1, 1, 4, 2), ("x", "y"), 1, 1)]


def test_sheets_that_are_not_wanted_are_listed_but_not_read():
    book = read_book(written(everything), sheets=lambda name: name != "Sheet1")
    assert [sheet.values for sheet in book.sheets] == [{}, {(0, 0): 8}]


def test_a_far_off_cell_keeps_its_address_and_makes_no_huge_grid():
    def fill(book, sheet):
        sheet.write_column(0, 0, ["a", "b"])
        sheet.write("XFD1048576", "stray")

    block = read_grids(written(fill))[0].read()
    assert (block.row_numbers, block.column_numbers) == ([0, 1, 2, 3, 4, 1_048_575], [0, 1, 2, 3, 16_383])
    assert (block.rows[1][0], block.rows[-1][-1]) == ("b", "stray")


@pytest.mark.parametrize("far_off", [False, True])
def test_a_value_merged_down_a_column_is_in_each_of_its_rows(far_off):
    def fill(book, sheet):
        for cells, text in [("A1:B1", "title"), ("A2:A3", "outlook"), ("B2:B3", "play"), ("A4:A5", "sunny")]:
            sheet.merge_range(cells, text)
        sheet.write_column("B4", ["no", "yes", "no"])
        sheet.write("XFD9000", "stray" if far_off else "")

    rows = [row[:2] for row in read_grids(written(fill))[0].read().rows[:6]]
    assert rows == [["title", ""], ["outlook", "play"], ["", ""], ["sunny", "no"], ["sunny", "yes"], ["", "no"]]


def test_a_grid_starts_at_a1():
    assert read_grids(written(lambda book, sheet: sheet.write("B2", 1)))[0].read().rows == [["", ""], ["", 1]]


COMPOUND = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
ODS_TYPE = "application/vnd.oasis.opendocument.spreadsheet"


@pytest.mark.parametrize(
    ("name", "content", "phrase"),
    [
        ("a.xlsx", b"", "is empty"),
        ("a.xlsx", written(everything).content[:2000], "cut short"),
        ("a.xlsx", with_rows("<row>").content, "damaged"),
        ("a.xls", COMPOUND + bytes(600), "damaged"),
        ("a.xlsx", COMPOUND + "EncryptedPackage\0".encode("utf-16-le"), "password"),
        ("a.ods", zipped({"mimetype": ODS_TYPE, "META-INF/manifest.xml": "<encryption-data/>"}), "password"),
        ("a.xlsx", b"%PDF-1.7", "a PDF"),
        ("a.xlsx", b"\x89PNG\r\n", "a picture"),
        ("a.xlsx", b"<!DOCTYPE html>", "web page"),
        ("a.csv", b"a,b\n1,2\n", "keeps no formulas"),
        ("a.docx", zipped({"[Content_Types].xml": "", "word/document.xml": ""}), "Word"),
        ("a.xlsb", zipped({"[Content_Types].xml": "", "xl/workbook.bin": ""}), "save it as xlsx"),
        ("a.xlsx", zipped({"one.txt": "1"}), "zip archive"),
        ("class/~$a.xlsx", b"\x04name", "lock file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_gets_its_own_message(name, content, phrase):
    with pytest.raises(FileError, match=phrase) as refusal:
        read_book(Blob(name, content))
    assert str(refusal.value).startswith(name)


def test_text_is_told_from_a_workbook():
    assert is_workbook(Blob("a.csv", written(everything).content))
    assert not is_workbook(Blob("a.xlsx", b"PK,name\n1,2\n"))


def test_damage_anywhere_is_read_past_or_refused_but_never_a_traceback():
    random, parts, refused = Random(1), unzipped(written(everything).content), 0
    for _ in range(400):
        name = random.choice(list(parts))
        start = random.randrange(len(parts[name]))
        broken = (
            parts[name][:start] + random.choice([b"", b"x", b"9", b'"']) + parts[name][start + random.randint(1, 9) :]
        )
        blob = Blob("a.xlsx", zipped(parts | {name: broken}))
        try:
            read_book(blob)
            [grid.read() for grid in read_grids(blob)]
        except FileError:
            refused += 1
    assert 0 < refused < 400


def test_a_long_sheet_is_read_alike_in_its_plain_stretches_and_around_its_other_cells():
    expected = {(row, column): row + column / 4 for row in range(9_000) for column in (0, 27)}
    expected |= {(row, 1): f"label {row % 7}" for row in range(9_000)} | {(3_000, 2): True, (6_000, 2): 5.0}

    def fill(book, sheet):
        percent = book.add_format({"num_format": "0%"})
        for (row, column), value in expected.items():
            sheet.write(row, column, value, percent if column == 27 else None)
            sheet.write_blank(row, 3, None, percent)
        sheet.write_formula(6_000, 2, "=2+3", None, 5)

    sheet = read_book(written(fill)).sheets[0]
    assert list(sheet.values.items()) == sorted(expected.items())
    assert sheet.formats == {(row, 27): "0%" for row in range(9_000)}
    assert sheet.formulas == {(6_000, 2): "=2+3"}


def test_rows_without_addresses_follow_a_plain_stretch():
    plain = "".join(f'<row r="{row}"><c r="A{row}"><v>{row}</v></c></row>' for row in range(1, 5_001))
    values = read_book(with_rows(plain + "<row><c><v>7</v></c></row>" * 5_000)).sheets[0].values
    assert values == {(row, 0): row + 1 if row < 5_000 else 7 for row in range(10_000)}
