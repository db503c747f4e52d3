"""Results that are typed or copied, and not worked out in their own cell."""

import pytest
from scipy.stats import entropy

from tests.auditing.engine.cases import GAIN, LAYOUTS, outlook
from tests.auditing.engine.sheets import WEATHER, audit, by_cell, mismatches

ROOT, SUNNY = entropy([9, 5], base=2), entropy([2, 3], base=2)
OUTLOOK = ROOT - 10 / 14 * SUNNY


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(("miss", "verdict"), [(0.0019, "right"), (0.0095, "unchecked"), (0.0105, "wrong")])
def test_a_typed_result_is_right_within_two_thousandths_and_wrong_only_beyond_a_hundredth(sign, miss, verdict):
    assert by_cell(audit(outlook(GAIN, sunny=f"{SUNNY + sign * miss:.6f}")))["E3"].verdict == verdict
    assert by_cell(audit(outlook(f"{OUTLOOK + sign * miss:.6f}")))["F3"].verdict == verdict


@pytest.mark.parametrize("total", ["", "Total | 14\n"], ids=["straight under", "under a row of totals"])
@pytest.mark.parametrize("typed", ["0.940 @right:", "0.840 @wrong:wrong result", "0.41 @wrong:"])
def test_a_number_typed_at_the_foot_of_worked_terms_is_checked_as_their_sum(typed, total):
    work = f"""
Class | Count | p | Term
Yes | 9 | =B#/14 | =-C#*LOG(C#,2)
No | 5 | =B#/14 | =-C#*LOG(C#,2)
{total}Entropy | | | {typed}:{ROOT}
"""
    assert mismatches(work, audit(work)) == {}


@pytest.mark.parametrize("heading", ["Weight x entropy", "Weighted entropy", "Entropy"])
def test_a_typed_column_of_weight_times_entropy_with_no_entropies_raises_nothing(heading):
    work = f"""
Outlook | Yes | No | Total | {heading}
Sunny | 2 | 3 | 5 | {5 / 14 * SUNNY:.3f}
Overcast | 4 | 0 | 4 | 0
Rain | 3 | 2 | 5 | {5 / 14 * SUNNY:.3f}
"""
    assert audit(work).findings == ()
    assert mismatches(work, audit(work, Data=WEATHER)) == {}


def test_a_link_to_a_result_can_follow_but_is_never_right():
    summary = "\nSummary\nGain of Outlook | =F3"
    sound = by_cell(audit(outlook(GAIN) + summary))
    assert (sound["F3"].verdict, sound.get("B8")) == ("right", None)
    slipped = by_cell(audit(outlook("=E2-AVERAGE(E3:E5)") + summary))
    assert (slipped["B8"].verdict, slipped["B8"].follows_from) == ("follows", ("Work!F3",))


def test_a_gain_on_typed_entropies_that_have_no_counts_has_no_expected_value():
    gain = by_cell(audit(LAYOUTS["a sum of terms that stops after one"]))["B5"]
    assert (gain.verdict, gain.expected, gain.proof) == ("follows", None, None)
