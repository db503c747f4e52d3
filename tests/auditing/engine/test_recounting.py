"""Raw rows and lists of counts, however they are laid out, prove what the working's counts should be."""

import pytest
from scipy.stats import entropy

from tests.auditing.engine.cases import WITH_ROWS, H, thesis
from tests.auditing.engine.sheets import WEATHER, audit, by_cell, mismatches

ROWS = [line.split(" | ") for line in WEATHER.strip().splitlines()]
LAYOUTS = {
    "a blank row under the headings": [ROWS[0], [], *ROWS[1:]],
    "blank rows among the cases": [*ROWS[:6], [], *ROWS[6:11], [], *ROWS[11:]],
    "a blank column before the class": [[*row[:4], "", row[4]] for row in ROWS],
    "a blank column among the attributes": [[*row[:2], "", *row[2:]] for row in ROWS],
    "a blank row and a blank column": [[*row[:2], "", *row[2:]] for row in [*ROWS[:8], [], *ROWS[8:]]],
    "transposed": list(zip(*ROWS, strict=True)),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_raw_rows_prove_a_miscount_whose_margins_add_up(layout):
    data = "\n".join(" | ".join(row) for row in LAYOUTS[layout])
    work = WITH_ROWS["a miscount whose margins add up"]
    checked = audit(work, Data=data)
    assert mismatches(work, checked) == {}
    assert by_cell(checked)["G9"].proof.basis == "rows"
    assert mismatches(thesis(), audit(thesis(), Data=data)) == {}


def scan(last_row):
    """A list of counts by age, and a split at each of three ages. The ranges above a cut end in `last_row`."""
    lines = """Age | Yes | No
20 | 1 | 4
30 | 2 | 3
40 | 4 | 2
50 | 5 | 1
60 | 3 | 2
Total | =SUM(B2:B6) | =SUM(C2:C6)

Cut | Yes <= | No <= | Yes > | No > | Entropy <= | Entropy > | Weighted entropy""".splitlines()
    left, right = (
        "=" + "".join(f"-{count}#/({a}#+{b}#)*LOG({count}#/({a}#+{b}#),2)" for count in (a, b)) for a, b in ("BC", "DE")
    )
    for row, cut in ((2, 25), (3, 35), (4, 45)):
        last = last_row if cut == 35 else 6
        sums = f"=SUM(B2:B{row}) | =SUM(C2:C{row}) | =SUM(B{row + 1}:B{last}) | =SUM(C{row + 1}:C{last})"
        lines.append(f"{cut} | {sums} | {left} | {right} | =((B#+C#)*F#+(D#+E#)*G#)/SUM(B#:E#)")
    return "\n" + "\n".join(lines)


def test_a_scan_over_a_list_of_counts_need_not_reach_its_totals_row():
    found = by_cell(audit(scan(6)))
    assert {finding.verdict for finding in found.values()} == {"right"}
    assert {"H10", "H11", "H12"} <= found.keys()


def test_a_scan_whose_sums_stop_short_of_the_list_of_counts_is_wrong_in_those_sums():
    found = by_cell(audit(scan(5)))
    wrong = {cell: (own.expected, own.correction) for cell, own in found.items() if own.verdict == "wrong"}
    assert wrong == {"D11": (12, "=SUM(B4:B6)"), "E11": (5, "=SUM(C4:C6)")}
    assert [found[cell].verdict for cell in ("H10", "H11", "H12")] == ["right", "follows", "right"]
    assert found["H11"].expected == pytest.approx((10 * entropy([3, 7], base=2) + 17 * entropy([12, 5], base=2)) / 27)


def restated(counts, parent, gain):
    """The root's working, and under it a child's table that is headed by the root's counts."""
    return f"""
Outlook | Total | Yes | No | Entropy | Gain
All | 14 | 9 | 5 | {H} @right
Sunny | 5 | 2 | 3 | {H} @right | =E2-(B3/B2*E3+B4/B2*E4+B5/B2*E5) @right::0.24675
Overcast | 4 | 4 | 0 | 0 @right
Rain | 5 | 3 | 2 | {H} @right

Outlook = Sunny | Total | Yes | No | Entropy | Gain
All | {counts} | {H} {parent}
Wind
Weak | 3 | 1 | 2 | {H} @right | {gain}
Strong | 2 | 1 | 1 | {H} @right
"""


ON_RESTATED = "=E8-(B10/B8*E10+B11/B8*E11)"


@pytest.mark.parametrize("others", [{}, {"Data": WEATHER}], ids=["alone", "with the raw rows"])
def test_the_roots_counts_restated_over_a_childs_table_are_right_while_its_gain_does_not_use_them(others):
    work = restated("14 | 9 | 5", "@right", "=E3-(B10/B3*E10+B11/B3*E11) @right::0.019973")
    assert mismatches(work, audit(work, **others)) == {}


def test_the_roots_counts_as_a_childs_parent_are_unchecked_and_the_childs_branches_are_not_accused():
    work = restated("14 | 9 | 5", "@unchecked", f"{ON_RESTATED} @unchecked")
    checked = audit(work)
    assert mismatches(work, checked) == {}
    assert "a node higher up" in by_cell(checked)["E8"].message


def test_the_raw_rows_prove_the_roots_counts_wrong_as_a_childs_parent():
    counts = "14 @wrong:miscount:5 | 9 @wrong:miscount:2 | 5 @wrong:miscount:3"
    work = restated(counts, "@follows::0.970951", f"{ON_RESTATED} @follows::0.019973")
    assert mismatches(work, audit(work, Data=WEATHER)) == {}
