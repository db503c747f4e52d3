"""Cells that call xlgain's own functions."""

from dataclasses import replace

import pytest
from scipy.stats import entropy

from tests.auditing.engine.sheets import WEATHER, cells_of
from xlgain.auditing.check import check_book
from xlgain.books.address import position
from xlgain.books.book import Book, Sheet

COUNTS = "\nWind | Yes | No | Total\nWeak | 6 | 2 | 8\nStrong | 3 | 3 | 6\nTotal | 9 | 5 | 14"
HUMIDITY = [85, 90, 86, 96, 80, 70, 65, 95, 70, 80, 70, 90, 75, 91]
MEASURED = "\n".join(
    f"{humidity} | {line.split('|')[-1]}"
    for humidity, line in zip(["Humidity", *HUMIDITY], WEATHER.strip().splitlines(), strict=True)
)


def findings(table, **calls):
    """Audit a table together with calls, each given as its formula and the value that its cell shows."""
    sheet = Sheet("Work", values={position(address): content for address, content, _ in cells_of(table)})
    sheet = replace(
        sheet,
        values=sheet.values | {position(address): value for address, (_, value) in calls.items()},
        formulas={position(address): formula for address, (formula, _) in calls.items()},
    )
    return {finding.cell: finding for finding in check_book(Book([sheet])).findings}


WIND = entropy([9, 5], base=2) - 8 / 14 * entropy([6, 2], base=2) - 6 / 14


@pytest.mark.parametrize(
    ("table", "formula", "value"),
    [
        (WEATHER, "=ENTROPY(E2:E15)", entropy([9, 5], base=2)),
        (WEATHER, "=[1]!ENTROPY(E:E)", entropy([9, 5], base=2)),
        (WEATHER, "=_xldudf_GINI(E2:E15)", 90 / 196),
        (WEATHER, "=INFOGAIN(D2:D15,E2:E15)", WIND),
        (COUNTS, "=GAINRATIO(B2:C3)", WIND / entropy([8, 6], base=2)),
    ],
)
def test_a_sound_call_is_right(table, formula, value):
    assert findings(table, H1=(formula, value))["H1"].verdict == "right"


@pytest.mark.parametrize(
    ("table", "formula", "value", "cause", "correction", "expected"),
    [
        (WEATHER, "=ENTROPY(E1:E15)", "#VALUE!", "heading in the range", "=ENTROPY(E2:E15)", 0.940286),
        (
            WEATHER,
            '=ENTROPY(E1:E15,"labels")',
            entropy([9, 5, 1], base=2),
            "heading in the range",
            '=ENTROPY(E2:E15,"labels")',
            0.940286,
        ),
        (WEATHER, "=INFOGAIN(D1:D15,E1:E15)", "#VALUE!", "heading in the range", "=INFOGAIN(D2:D15,E2:E15)", WIND),
        (COUNTS, "=ENTROPY(B4:D4)", entropy([9, 5, 14], base=2), "totals in the range", "=ENTROPY(B4:C4)", 0.940286),
        (COUNTS, "=INFOGAIN(B2:C4)", WIND / 2, "totals in the range", "=INFOGAIN(B2:C3)", WIND),
        (
            MEASURED,
            "=INFOGAIN(A2:A15,B2:B15)",
            entropy([9, 5], base=2) - 3 / 14 * entropy([2, 1], base=2) - 2 / 14,
            "no threshold",
            "=INFOGAIN(A2:A15,B2:B15,82.5)",
            0.151836,
        ),
    ],
)
def test_a_slip_in_the_ranges_is_named_and_corrected(table, formula, value, cause, correction, expected):
    finding = findings(table, H1=(formula, value))["H1"]
    assert (finding.verdict, finding.cause, finding.correction) == ("wrong", cause, correction)
    assert finding.expected == pytest.approx(expected, abs=1e-6)


def test_a_macro_of_the_same_name_is_left_unchecked():
    assert findings(WEATHER, H1=("=ENTROPY(E2:E15)", 0.651757))["H1"].verdict == "unchecked"


def test_a_formula_that_stands_on_calls_is_checked():
    parent, weak = entropy([9, 5], base=2), entropy([6, 2], base=2)
    calls = {"E2": ("=ENTROPY(B2:C2)", weak), "E3": ("=ENTROPY(B3:C3)", 1.0), "E4": ("=ENTROPY(B4:C4)", parent)}
    assert findings(COUNTS, **calls, F2=("=E4-D2/D4*E2-D3/D4*E3", WIND))["F2"].verdict == "right"
    assert findings(COUNTS, **calls, F2=("=E4-(E2+E3)/2", parent - (weak + 1) / 2))["F2"].cause == "unweighted children"
