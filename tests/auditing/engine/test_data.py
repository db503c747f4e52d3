"""Recounting from the lecturer's file."""

import pytest

from tests.auditing.engine.cases import WITH_ROWS, thesis
from tests.auditing.engine.sheets import WEATHER, audit, by_cell, mismatches
from xlgain.auditing.findings import Data
from xlgain.core.errors import InputError

HEADINGS, *ROWS = (tuple(cell.strip() for cell in line.split("|")) for line in WEATHER.strip().splitlines())
DATA = Data(HEADINGS, tuple(ROWS), "weather.csv")
MISCOUNTED = WITH_ROWS["a miscount whose margins add up"]


def test_a_miscount_whose_margins_add_up_shows_only_with_the_rows():
    assert by_cell(audit(MISCOUNTED))["H7"].verdict == "right"
    assert mismatches(MISCOUNTED, audit(MISCOUNTED, DATA)) == {}


@pytest.mark.parametrize("target", ["play", "1"])
def test_the_class_column_may_be_any_by_heading_or_number(target):
    data = Data(HEADINGS[::-1], tuple(row[::-1] for row in ROWS))
    assert mismatches(MISCOUNTED, audit(MISCOUNTED, data, target)) == {}


def test_a_child_node_is_recounted_from_the_file():
    work = WITH_ROWS["a miscount in a child node"]
    assert mismatches(work, audit(work, DATA)) == {}


def test_a_class_column_that_the_file_lacks_is_refused():
    with pytest.raises(InputError, match=r"weather\.csv has no column 'Golf'"):
        audit(thesis(), DATA, "Golf")


def test_a_class_column_that_the_workbook_lacks_is_noted():
    (note,) = audit(thesis(), None, "Golf", Data=WEATHER).notes
    assert "'Golf'" in note


def test_the_same_table_in_another_order_raises_no_note():
    heading, *lines = WEATHER.strip().splitlines()
    assert audit(thesis(), DATA, Data="\n".join([heading, *sorted(lines)]).upper()).notes == ()


def test_a_table_that_differs_from_the_file_is_reported_by_row():
    changed = WEATHER.replace("Rain | Cool | Normal | Strong | No", "Rain | Cool | Normal | Strong | Yes")
    (note,) = audit(thesis(), DATA, Data=changed).notes
    assert "differs from weather.csv" in note
    assert "row 7" in note


def test_bins_of_a_measured_column_are_recounted():
    rows = tuple((age, "y" if age % 3 else "n") for age in range(21, 64))
    h = "=-(B#/D#)*LOG(B#/D#,2)-(C#/D#)*LOG(C#/D#,2)"
    work = f"""
Age | y | n | Total | Entropy
<=30 | 6 | 4 | 10 | {h} @right
31-40 | 8 @wrong:miscount:7 | 2 @wrong:miscount:3 | 10 | {h} @follows::0.881291
>40 | 15 | 8 | 23 | {h} @right
"""
    assert mismatches(work, audit(work, Data(("Age", "Buys"), rows))) == {}


def test_a_file_that_none_of_the_working_counts_is_noted():
    rows = tuple((f"v{number % 4}", f"c{number % 3}") for number in range(60))
    checked = audit(thesis(), Data(("Kind", "Class"), rows, "other.csv"))
    assert mismatches(thesis(), checked) == {}
    assert any("other.csv" in note for note in checked.notes)
