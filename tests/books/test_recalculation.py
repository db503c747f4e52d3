from io import BytesIO

import openpyxl
import pytest
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.table import Table

from tests.books.runaway import TOO_MUCH_MEMORY, doubling_text, lower_memory_limit
from tests.support.packages import ods, with_rows, written
from xlgain.books.grids import read_grids
from xlgain.books.read import read_book
from xlgain.core.errors import FileError
from xlgain.files.source import Blob


def saved_by_openpyxl(*formulas):
    """Return a workbook with no saved results, whose formulas go down column F."""
    book = openpyxl.Workbook()
    sheet = book.active
    for row in [["n", "wind", "play"], [9, "weak", "yes"], [5, "strong", "no"]]:
        sheet.append(row)
    sheet.add_table(Table(displayName="Cases", ref="A1:C3"))
    book.create_sheet("Other sheet")["A1"] = 8
    book.defined_names["counts"] = DefinedName("counts", attr_text="Sheet!$A$2:$A$3")
    book.defined_names["size"] = DefinedName("size", attr_text="SUM(counts)")
    for row, formula in enumerate(formulas, 2):
        sheet.cell(row, 6, formula)
    output = BytesIO()
    book.save(output)
    return Blob("book.xlsx", output.getvalue())


@pytest.mark.parametrize(
    ("formula", "result"),
    [
        ("=-SUMPRODUCT(A2:A3/14*LOG(A2:A3/14,2))", 0.940286),
        ("=-SUMPRODUCT(counts/size,LN(counts/size))/LN(2)", 0.940286),
        ("=-(9/14)*IMLOG2(9/14)-(5/14)*IMLOG2(5/14)", 0.940286),
        ("=LOG(1000)+LOG('Other sheet'!A1,2)", 6),
        ("=SUM(Cases[n])+Cases[[#This Row],[n]]", 23),
        ('=[1]!ENTROPY(A2:A3,"counts")', 0.940286),
        ("=_xll.ENTROPY({9,5},,10)", 0.283054),
        ("=INFOGAIN(B:B,C:C)", 1),
        ("=ENTROPY(A2:A3)", "#VALUE!"),
        ("=ENTROPY(1/0)", "#DIV/0!"),
        ("=LOG(0,2)", "#NUM!"),
        ("=IFERROR(0*LOG(A9,2),7)", 7),
        ('=_xlfn.CONCAT("a,",B2)', "a,weak"),
        ("=DATE(2024,3,1)", 45352),
        ("=A2>A3", True),
    ],
)
def test_a_formula_saved_with_no_result_is_calculated(formula, result):
    book = read_book(saved_by_openpyxl(formula), sheets=lambda name: name == "Sheet")
    assert book.sheets[0].values[1, 5] == pytest.approx(result, abs=1e-6)
    assert "calculated" in book.notes[0]


@pytest.mark.parametrize(
    "formula", ["=MYMACRO(1)", "=[1]Data!A1", "=nameless", "=F2+1", '=COUNTIF(A:A,">3,5")', "=SUM("]
)
def test_what_cannot_be_calculated_is_unknown_and_so_is_all_that_rests_on_it(formula):
    book = read_book(saved_by_openpyxl(formula, "=IFERROR(F2,0)", "=A2+A3"))
    sheet = book.sheets[0]
    assert (sheet.unknown, sheet.values[3, 5]) == ({(1, 5), (2, 5)}, 14)
    assert not sheet.unknown & set(sheet.values)
    assert "2 of them could not be" in book.notes[1]


def test_a_zero_saved_in_every_formula_is_no_result():
    blob = written(lambda book, sheet: sheet.write_row(0, 0, [2, "=A1*3", "=A1-2"]))
    assert read_book(blob).sheets[0].values == {(0, 0): 2, (0, 1): 6, (0, 2): 0}
    assert read_grids(blob)[0].read().rows == [[2, 6, 0]]


def test_saved_results_are_what_the_author_saw_and_are_kept():
    book = read_book(with_rows('<row><c><f>1+1</f><v>5</v></c><c t="str"><f>""</f><v></v></c></row>'))
    assert (book.sheets[0].values, book.notes) == ({(0, 0): 5}, [])


def test_a_grid_shows_an_error_and_not_a_blank_for_an_unknown_result():
    rows = read_grids(saved_by_openpyxl("=A2*2", "=MYMACRO(1)", "=MYMACRO(2)"))[0].read().rows
    assert [row[5] for row in rows] == ["", 18, "#NAME?", "#NAME?"]


def test_an_ods_formula_with_no_result_is_calculated():
    blob = ods('<table:table-row><table:table-cell table:formula="of:=LOG(8;2)"/></table:table-row>')
    assert read_book(blob).sheets[0].values == {(0, 0): 3}


def test_long_chains_and_long_formulas_are_calculated():
    chain = ["=" + "+".join(["1"] * 200), *(f"=F{row}+1" for row in range(2, 5002))]
    assert read_book(saved_by_openpyxl(*chain)).sheets[0].values[5001, 5] == 5200


def test_the_longest_formula_that_excel_allows_does_not_crash_the_engine():
    sheet = read_book(saved_by_openpyxl("=" + "+".join(["1"] * 4090), "=A2")).sheets[0]
    assert (sheet.values.get((1, 5), 4090), sheet.values[2, 5]) == (4090, 9)


def test_a_text_longer_than_a_cell_holds_is_an_error():
    values = read_book(doubling_text(times=14)).sheets[0].values
    assert (values[14, 0], values[15, 0]) == ("abc" * 2**13, "#VALUE!")


def test_a_table_whose_calculation_floods_the_memory_is_refused(monkeypatch):
    lower_memory_limit(monkeypatch)
    with pytest.raises(FileError, match=f"book.xlsx {TOO_MUCH_MEMORY}"):
        read_grids(doubling_text())[0].read()
