"""Kinds of sheet on which it is easy to give a false verdict, or none. See `sheets` for the notation."""

import pytest
from scipy.stats import entropy

import xlgain
from tests.auditing.engine.cases import H
from tests.auditing.engine.sheets import audit, by_cell, mismatches, workbook

GARDEN = """
Soil | Light | Pot | Grows
Clay | Sun | Big | Yes
Clay | Sun | Big | No
Clay | Shade | Big | No
Clay | Shade | Small | No
Clay | Shade | Small | No
Sand | Sun | Big | Yes
Sand | Sun | Big | Yes
Sand | Sun | Small | Yes
Sand | Shade | Big | Yes
Sand | Sun | Small | No
Loam | Sun | Big | Yes
Loam | Sun | Big | Yes
Loam | Sun | Small | Yes
Loam | Shade | Big | Yes
Loam | Shade | Small | Yes
Loam | Shade | Big | No
"""
VALUES = {"Soil": ["Clay", "Sand", "Loam"], "Light": ["Sun", "Shade"], "Pot": ["Big", "Small"]}
SOIL, LIGHT, POT = [(1, 4), (4, 1), (5, 1)], [(7, 2), (3, 4)], [(7, 3), (3, 3)]


def bits(*counts):
    return entropy(counts, base=2)


def weighted(branches):
    return sum(sum(branch) * bits(*branch) for branch in branches) / sum(map(sum, branches))


def gain(branches):
    return bits(*map(sum, zip(*branches, strict=True))) - weighted(branches)


def as_marked(work, **others):
    """Return the findings by cell, once they are seen to be what the sheet's marks say."""
    checked = audit(work, **others)
    assert mismatches(work, checked) == {}
    return by_cell(checked)


@pytest.fixture
def report(tmp_path):
    """A function that gives the text of a workbook's report, on one line."""

    def text(work, **others):
        (tmp_path / "work.xlsx").write_bytes(workbook(work, **others))
        return " ".join(str(xlgain.audit(tmp_path / "work.xlsx")).split())

    return text


def counted(attributes, root, last_row=17):
    """A table of COUNTIFS and a gain for each attribute, and the root that the working names."""
    lines = ["Entropy(S) | =-10/16*LOG(10/16,2)-6/16*LOG(6/16,2)"]
    for name in attributes:
        column = "ABC"[list(VALUES).index(name)]
        lines += ["", f"{name} | Rows | Yes | No | Entropy"]
        first = len(lines) + 1
        for value in VALUES[name]:
            count = f"=COUNTIFS(Data!{column}2:{column}{last_row},A#,Data!D2:D{last_row},"
            guarded = f"=IF(C#*D#=0,0,{H[1:]})"
            lines.append(f'{value} | =C#+D# | {count}"Yes") | {count}"No") | {guarded}')
        lines.append(f"Gain | =B1-SUMPRODUCT(B{first}:B{len(lines)},E{first}:E{len(lines)})/16")
    return "\n" + "\n".join([*lines, "", f"Root node: | {root}"])


def two_attributes(pot_gain="=E2-(B5/B2*E5+B6/B2*E6) @right"):
    """One list of nodes whose first row is the root, with the gains at its foot."""
    return f"""
| Rows | Yes | No | Entropy
all | =C#+D# | 10 | 6 | {H} @right
Light=Sun | =C#+D# | 7 | 2 | {H} @right
Light=Shade | =C#+D# | 3 | 4 | {H} @right
Pot=Big | =C#+D# | 7 | 3 | {H} @right
Pot=Small | =C#+D# | 3 | 3 | {H} @right

Gain Light | | | | =E2-(B3/B2*E3+B4/B2*E4) @right::{gain(LIGHT)}
Gain Pot | | | | {pot_gain}
"""


def test_a_gain_that_weights_shares_for_entropies_is_wrong_and_its_counts_are_not():
    found = as_marked(f"""
Node | Mails | Spam | Ham | p | Entropy
Root | =C#+D# | 8 | 8 | =C#/B# | {H} @right
Long | =C#+D# | 7 | 1 | =C#/B# | {H} @right
Short | =C#+D# | 1 | 7 | =C#/B# | {H} @right
Information gain | =F2-(B3/B2*E3+B4/B2*E4) @wrong::{gain([(7, 1), (1, 7)])}
""")
    assert found["B5"].correction == "=F2-(B3/B2*F3+B4/B2*F4)"


def test_a_negative_weighted_entropy_is_wrong_and_its_gain_follows():
    found = as_marked(f"""
Node | Rows | Yes | No | Entropy
All | =C#+D# | 10 | 6 | {H} @right
Sun | =C#+D# | 7 | 2 | {H} @right
Shade | =C#+D# | 3 | 4 | {H} @right
Weighted entropy | =-B3/B2*E3-B4/B2*E4 @wrong:sign or bracket:{weighted(LIGHT)}
Gain | =E2-B5 @follows::{gain(LIGHT)}
""")
    assert found["B6"].follows_from == ("Work!B5",)


def test_a_gain_on_another_attributes_branches_is_wrong():
    found = as_marked(two_attributes(f"=E2-(B3/B2*E3+B4/B2*E4) @wrong::{gain(POT)}"), Data=GARDEN)
    assert found["E9"].correction == "=E2-(B5/B2*E5+B6/B2*E6)"


def test_a_row_misread_in_every_table_is_a_miscount_though_the_tables_agree():
    work = f"""
| Rows | Yes | No | Entropy
all | =C#+D# | 9 @wrong:miscount:10 | 7 @wrong:miscount:6 | {H} @follows::{bits(10, 6)}
Light=Sun | =C#+D# | 6 @wrong:miscount:7 | 3 @wrong:miscount:2 | {H} @follows::{bits(7, 2)}
Light=Shade | =C#+D# | 3 | 4 | {H} @right
Pot=Big | =C#+D# | 6 @wrong:miscount:7 | 4 @wrong:miscount:3 | {H} @follows::{bits(7, 3)}
Pot=Small | =C#+D# | 3 | 3 | {H} @right

Gain Light | | | | =E2-(B3/B2*E3+B4/B2*E4) @follows::{gain(LIGHT)}
Gain Pot | | | | =E2-(B5/B2*E5+B6/B2*E6) @follows::{gain(POT)}
"""
    assert "(10, 6)" in as_marked(work, Data=GARDEN)["C2"].message


def test_a_zero_lost_from_a_written_gain_is_a_wrong_result_and_no_missing_branch():
    found = as_marked(f"""
Decision tree for the seedlings
Entropy(S) = -10/16 log2(10/16) - 6/16 log2(6/16) = 0.954 @right
Entropy(big) = -7/10 log2(7/10) - 3/10 log2(3/10) = 0.881 @right
Entropy(small) = -3/6 log2(3/6) - 3/6 log2(3/6) = 1.0 @right
Gain(S, Pot) = 0.954 - (10/16)0.881 - (6/16)1.0 = 0.29 @wrong:wrong result:{gain(POT)}
""")
    assert found["A5"].correction.endswith(f"= {gain(POT):.3f}")


def test_base_3_beside_base_2_is_named_as_mixed_bases():
    def three(base):
        return "=" + "".join(f"-({column}#/B#)*LOG({column}#/B#,{base})" for column in "CDE")

    found = as_marked(f"""
Batch | Rows | Red | Pink | White | Entropy
All | =SUM(C#:E#) | 5 | 6 | 2 | {three(3)} @wrong:mixed log bases:{bits(5, 6, 2)}
Early | =SUM(C#:E#) | 4 | 1 | 2 | {three(3)} @wrong:mixed log bases:{bits(4, 1, 2)}
Late | =SUM(C#:E#) | 1 | 5 | 0 | {H} @right
Gain | =F2-(B3/B2*F3+B4/B2*F4) @follows::{gain([(4, 1, 2), (1, 5, 0)])}
""")
    assert "base 3" in found["F2"].message
    assert found["F2"].correction == three(2).replace("#", "2")


def test_base_10_is_a_mistake_where_the_labels_say_bits():
    def log10(yes, no):
        return "(" + "".join(f"-({count}/{yes + no})*LOG({count}/{yes + no})" for count in (yes, no)) + ")"

    work = f"""
Entropy (bits) | ={log10(10, 6)} @wrong:log base 10:{bits(10, 6)}
Gain(Light) in bits | =B1-(9/16*{log10(7, 2)}+7/16*{log10(3, 4)}) @wrong:log base 10:{gain(LIGHT)}
Gain(Pot) in bits | =B1-(10/16*{log10(7, 3)}+6/16*{log10(3, 3)}) @wrong:log base 10:{gain(POT)}
"""
    checked = audit(work, Data=GARDEN)
    assert mismatches(work, checked) == {}
    assert checked.notes == ()


def test_typed_entropies_of_three_classes_that_fit_no_counts_are_not_passed_over():
    work = """
Bed | Red | Pink | White | Info(r,p,w)
North | 12 | 9 | 0 | 0
East | 20 | 25 | 15 | 0.4127
South | 11 | 0 | 14 | 0
West | 23 | 31 | 0 | 0
Porch | 0 | 16 | 0 | 0
Information gain homework
"""
    verdicts = {cell: finding.verdict for cell, finding in by_cell(audit(work)).items()}
    assert {verdicts.get(cell) for cell in ("E2", "E3", "E4", "E5")} <= {"wrong", "unchecked"}
    assert verdicts.get("E6") != "wrong"


def test_lines_in_a_textbooks_notation_are_checked_and_a_gain_with_no_working_is_not_accused():
    found = as_marked(f"""
Info(D) = I(10,6) = -10/16 log2(10/16) - 6/16 log2(6/16) = 0.954 @right
Info_soil(D) = 5/16 I(1,4) + 5/16 I(4,1) + 6/16 I(5,1) = 0.695 @right::{weighted(SOIL)}
Gain(soil) = 0.954 - 0.695 = 0.259 @right::{gain(SOIL)}
Info_light(D) = 9/16 I(7,2) + 7/16 I(3,4) = 0.764 @wrong::{weighted(LIGHT)}
Gain(light) = 0.954 - 0.764 = 0.190 @follows::{gain(LIGHT)}
Gain(pot) = 0.029 @unchecked
So the root is soil
""")
    assert found["A5"].follows_from == ("Work!A4",)


def test_a_grid_of_settings_is_no_working(report):
    gap = "|" * 9
    work = f"""
| {gap} volts | on
| {gap} 300 | 0
| {gap} 300 | 1
| {gap} 700 | 0
precision | 0.00001 {gap} 700 | 1
| {gap} | 0
| {gap} | 1
"""
    assert "no working was found" in report(work)


def test_a_count_whose_range_stops_short_is_corrected_by_its_range():
    found = by_cell(audit(counted(["Soil"], "Soil", last_row=16), Data=GARDEN))
    assert [cell for cell, finding in found.items() if finding.verdict == "wrong"] == ["D6"]
    assert (found["D6"].found, found["D6"].expected) == (0, 1)
    assert found["D6"].correction.replace("$", "") == '=COUNTIFS(Data!A2:A17,A6,Data!D2:D17,"No")'


def test_the_best_of_some_attributes_is_not_called_the_right_root(report):
    assert gain(SOIL) > gain(LIGHT) > gain(POT)
    text = report(counted(["Light", "Pot"], "Light"), Data=GARDEN)
    assert "The working has no score at the root for Soil." in text
    assert "The root is Soil, which scores better than Light, the best of the others." in text
    assert "the right root" not in text


def test_a_conclusion_against_the_workings_own_gains_is_wrong():
    found = as_marked(counted(VALUES, f"Pot @wrong:wrong choice:{gain(SOIL)}"), Data=GARDEN)
    assert "It names Pot as the root, but Soil has the best score" in found["B19"].message


def test_a_wrong_conclusion_is_not_reported_as_the_right_root(report):
    assert "the scores pick Soil, which is the right root" in report(counted(VALUES, "Soil"), Data=GARDEN)
    assert "working picks Soil" not in report(counted(VALUES, "Pot"), Data=GARDEN)


def test_the_root_is_named_for_its_attribute_and_not_for_the_row_of_totals(report):
    as_marked(two_attributes())
    assert "Of the 2 attributes that the working scores at the root, Light is the best." in report(two_attributes())


@pytest.mark.parametrize(
    "sentence",
    ["Pot is not the root", "Pot no es la raíz", "Pot goes below the root", "Root: see diagram. Next split: Pot"],
)
def test_a_sentence_that_only_mentions_the_root_is_no_conclusion(sentence):
    work = counted(VALUES, "Soil").replace("Root node: | Soil", sentence)
    assert {finding.verdict for finding in as_marked(work, Data=GARDEN).values()} == {"right"}


@pytest.mark.parametrize("sentence", ["So we choose Pot as the root node.", "Jadi Pot menjadi node akar"])
def test_a_sentence_that_names_the_wrong_root_is_wrong(sentence):
    work = counted(VALUES, "Soil").replace("Root node: | Soil", f"{sentence} @wrong:wrong choice")
    assert as_marked(work, Data=GARDEN)["A19"].quantity == "choice"


def test_a_typed_0_that_fits_only_with_the_classes_swapped_is_not_confirmed():
    work = """
Entropy(S) | =-9/17*LOG(9/17,2)-8/17*LOG(8/17,2) @right
Entropy(young) | 0 @unchecked
Entropy(middle) | 0 @unchecked
Entropy(old) | =-3/7*LOG(3/7,2)-4/7*LOG(4/7,2) @right
Gain(age) | =B1-5/17*B2-5/17*B3-7/17*B4 @unchecked
"""
    assert mismatches(work, audit(work)) == {}


def test_a_retyped_impurity_stands_for_the_nearest_true_one():
    """0.496 is also within rounding of the parent's 0.495."""
    work = """
Gini(S) | =1-(11/20)^2-(9/20)^2 @right
Gini(yes) | =1-(6/9)^2-(3/9)^2 @right
Gini(no) | =1-(5/11)^2-(6/11)^2 @right
Weighted Gini | =9/20*0.444+11/20*0.496 @right::0.472727
"""
    assert mismatches(work, audit(work)) == {}


def test_a_total_that_adds_up_the_wrong_cells_gets_a_mended_sum():
    work = two_attributes()
    name, total, *rest = work.splitlines()[3].split("|")
    slipped = work.replace("|".join([name, total, *rest]), "|".join([name, " =SUM(C3:D4) ", *rest]))
    found = by_cell(audit(slipped))["B3"]
    assert (found.verdict, found.cause, found.correction) == ("wrong", "slipped reference", "=C3+D3")


def test_a_sum_that_reads_one_term_twice_is_blamed_and_its_shares_are_not():
    work = """
| Share | Term
Low | 0.55 | =-B#*LOG(B#,2)
Middle | 0.07 | =-B#*LOG(B#,2)
High | 0.38 | =-B#*LOG(B#,2)
Entropy | | =C2+C4+C4 @wrong
"""
    assert mismatches(work, audit(work)) == {}
