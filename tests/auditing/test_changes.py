"""The audit on changed copies of generated workbooks. CHANGES_SEEDS sets how many seeds are tried."""

import os
from functools import lru_cache
from random import Random

import pytest
from scipy.stats import entropy

from tests.auditing.changes.cells import Place, contents, is_formula, numbers, recalculated, typed_in, values
from tests.auditing.changes.layouts import CHANGES, Outline, Unfaithful
from tests.auditing.changes.samples import KINDS, SEEDED_SLIPS, right, seeded, showing, slipped, slips_for
from tests.auditing.handmade.exercises import EXERCISES, exercise
from xlgain.auditing.check import check_book

SEEDS = range(int(os.environ.get("CHANGES_SEEDS", "1")))

# Every miss that is allowed is named here, with its reason. None of these lists can excuse a false accusation.
NOT_BLAMED = {}
"""Slips of the hand that the sheet does not prove, as in {"lines/typed_over/0": "why"}."""
NOT_CONFIRMED = {}
"""Right exercises that have results left unconfirmed, as in {"scan/right/0": "why"}."""
PROOF_REMOVED = {
    ("miscount_with_right_margins", "labels_removed"): "Nothing says which raw rows the table counts.",
    ("count_range_slipped", "labels_removed"): "The same, and a table one row short may only have left out a blank.",
}
"""Slips whose only proof a change takes away, as in {("weighted_as_gain", "labels_removed"): "why"}.

Pasting is the change "pasted".
"""

TURNS = 5
"""A workbook gets one in this many of the changes of layout, and the next seed's gets the next ones."""


def right_names(seed):
    return [f"{kind}/right/{seed}" for kind in KINDS]


def slipped_names(seed):
    return [f"{kind}/{slip}/{seed}" for kind in KINDS for slip in slips_for(kind)]


def mistaken_names(seed):
    """Each of the generator's own slips, and one slip of the hand in each exercise, which has few slips of its own."""
    by_hand = [f"{kind}/{Random(f'{kind} {seed}').choice(slips_for(kind))}/{seed}" for kind in EXERCISES]
    return [f"seeded/{slip}/{seed}" for slip in SEEDED_SLIPS] + by_hand


def over_seeds(*listings):
    return list(dict.fromkeys(name for seed in SEEDS for listing in listings for name in listing(seed)))


@lru_cache(maxsize=256)
def sample_named(name):
    kind, slip, seed = name.split("/")
    if kind == "seeded":
        return seeded(slip, int(seed))
    return right(kind, int(seed)) if slip == "right" else slipped(kind, slip, int(seed))


def audit(book):
    return {Place.at(found.sheet, found.cell): found for found in check_book(book, None, None).findings}


@lru_cache(maxsize=256)
def audit_named(name):
    return audit(sample_named(name).book)


@lru_cache(maxsize=256)
def audit_pasted(name, decimals):
    return audit(sample_named(name).pasted(decimals).book)


def having(findings, *verdicts):
    return {place for place, found in findings.items() if found.verdict in verdicts}


def accusing(sample):
    """Return the verdicts that a sound cell must not get. After a slip, one can follow from it and not have moved."""
    return ("wrong",) if sample.blamed else ("wrong", "follows", "fragile")


def described(findings, places):
    return {place: findings[place] for place in sorted(places)}


def is_provable(name, *changes):
    return not any((name.split("/")[1], change) in PROOF_REMOVED for change in changes)


# The exercises as they are


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("kind", EXERCISES)
def test_the_exercises_agree_with_scipy(kind, seed):
    made = exercise(seed, kind)

    def impurity(counts):
        return entropy(counts, base=2) if made.measure == "entropy" else 1 - sum((n / sum(counts)) ** 2 for n in counts)

    def gain(table):
        parent = [sum(counts) for counts in zip(*table, strict=True)]
        return impurity(parent) - sum(sum(counts) * impurity(counts) for counts in table) / sum(parent)

    gains = {key.attribute: made.values[cell] for cell, key in made.keys.items() if key.quantity == "gain"}
    expected = {name: gain(table) for name, table in made.tables.items()}
    assert gains == pytest.approx(expected, abs=0.004 if made.places else 1e-9)


@pytest.mark.parametrize("name", over_seeds(right_names))
def test_a_right_workbook_raises_nothing(name):
    findings = audit_named(name)
    assert described(findings, having(findings, "wrong", "follows", "fragile")) == {}


@pytest.mark.parametrize("name", [f"{kind}/right/{seed}" for kind in EXERCISES for seed in SEEDS])
def test_the_results_of_a_right_exercise_are_confirmed(name):
    unconfirmed = set(sample_named(name).results) - having(audit_named(name), "right")
    assert bool(unconfirmed) == (name in NOT_CONFIRMED), sorted(unconfirmed)


# Slipped


@pytest.mark.parametrize("name", over_seeds(slipped_names))
class TestASlipOfTheHand:
    @pytest.fixture
    def slip(self, name):
        sample = sample_named(name)
        (place,) = sample.blamed
        print(f"{place} holds {contents(sample.book)[place]}, and should show {sample.truth[place]}")
        return place

    def test_is_not_called_right(self, name, slip):
        findings = audit_named(name)
        assert described(findings, having(findings, "right", "fragile") & {slip}) == {}

    def test_gets_no_other_cell_accused(self, name, slip):
        findings = audit_named(name)
        assert described(findings, having(findings, "wrong") - {slip}) == {}

    def test_is_blamed(self, name, slip):
        findings = audit_named(name)
        assert (slip in having(findings, "wrong")) == (name not in NOT_BLAMED), findings.get(slip)


# Pasted


@pytest.mark.parametrize("decimals", [None, 3, 2], ids=["in_full", "3_decimals", "2_decimals"])
@pytest.mark.parametrize("name", over_seeds(right_names, mistaken_names))
def test_pasting_values_accuses_no_sound_cell_and_confirms_no_mistake(name, decimals):
    sample, findings = sample_named(name).pasted(decimals), audit_pasted(name, decimals)
    accused = having(findings, *accusing(sample)) - set(sample.misses)
    confirmed = having(findings, "right", "fragile") & sample.mistaken if is_provable(name, "pasted") else set()
    assert described(findings, accused) == {}, "a sound cell is accused"
    assert described(findings, confirmed) == {}, "a mistake is called right"


# Mended


def as_typed(correction):
    try:
        return float(correction)
    except ValueError:
        return correction


def mended(sample, corrections):
    """Type in the corrections, and the true value of each typed number that only carried the mistake on."""
    held = contents(sample.book)
    carried = [place for place in sample.misses if place not in sample.blamed and not is_formula(held[place])]
    retyped = {place: showing(held[place], round(sample.truth[place], sample.decimals or 15)) for place in carried}
    return recalculated(typed_in(sample.book, retyped | corrections))


def mending_names(seed):
    return mistaken_names(seed) + slipped_names(seed)[seed % TURNS :: TURNS]


@pytest.mark.parametrize("name", over_seeds(mending_names))
class TestCorrections:
    @pytest.fixture
    def corrections(self, name):
        return {place: as_typed(found.correction) for place, found in audit_named(name).items() if found.correction}

    def test_are_offered_wherever_the_right_value_is_known(self, name, corrections):
        findings = audit_named(name)
        known = {place for place in having(findings, "wrong") if findings[place].expected is not None}
        assert described(findings, known - set(corrections)) == {}

    def test_of_formulas_are_formulas(self, name, corrections):
        held = contents(sample_named(name).book)
        assert {
            place: new for place, new in corrections.items() if is_formula(held.get(place)) and not is_formula(new)
        } == {}

    def test_give_the_expected_values_and_leave_nothing_wrong(self, name, corrections):
        if not corrections:
            pytest.skip("no correction is offered")
        sample, findings = sample_named(name), audit_named(name)
        book = mended(sample, corrections)
        shown = numbers(book)
        for place, correction in corrections.items():
            # Rounding adds up along the working, and a number may be offered to three decimals, or four in a formula.
            tolerance = 0.005 if sample.decimals else 0.0001 if is_formula(correction) else 0.0005
            for expected in (findings[place].expected, sample.truth.get(place)):
                assert place in shown, findings[place]
                assert expected is None or shown[place] == pytest.approx(expected, abs=tolerance), findings[place]
        after = audit(book)
        assert described(after, having(after, "wrong", "follows")) == {}, corrections


# Changed layouts


def layout_cases():
    for seed in SEEDS:
        for position, name in enumerate(right_names(seed) + mistaken_names(seed)):
            for offset, form in enumerate(("as_made", "pasted")):
                turn = (position + seed + 2 * offset) % TURNS
                yield from ((name, form, change) for change in list(CHANGES)[turn::TURNS])


def changed_layout(sample, change, random):
    """Return the changed workbook, once IronCalc has shown that its values are what they were."""
    try:
        changed = CHANGES[change](sample.book, random, Outline(set(sample.truth), sample.gains))
    except Unfaithful as reason:
        pytest.skip(str(reason))
    assert values(recalculated(changed.book)) == pytest.approx(values(changed.book), abs=1e-9)
    old, new = numbers(sample.book), numbers(changed.book)
    # A recap moves nothing: its origins are those of its rounded copies.
    moves = {} if change.endswith("recap") else {origin: place for place, origin in changed.origins.items()}
    assert {place: new[moves.get(place, place)] for place in sample.truth} == {
        place: old[place] for place in sample.truth
    }
    return changed


@pytest.mark.parametrize(("name", "form", "change"), list(layout_cases()))
def test_a_change_of_layout_accuses_no_sound_cell_and_confirms_no_mistake(name, form, change):
    sample = sample_named(name).pasted(3) if form == "pasted" else sample_named(name)
    changed = changed_layout(sample, change, Random(f"{name} {change}"))
    before = audit_pasted(name, 3) if form == "pasted" else audit_named(name)
    after = audit(changed.book)

    def newly(*verdicts):
        origins = {place: changed.origins.get(place) for place in having(after, *verdicts)}
        return {place: origin for place, origin in origins.items() if origin not in having(before, *verdicts)}

    accused = {place for place, origin in newly(*accusing(sample)).items() if origin not in sample.misses}
    confirmed = {place for place, origin in newly("right", "fragile").items() if origin in sample.mistaken}
    assert described(after, accused) == {}, "a sound cell is accused"
    if is_provable(name, form, change):
        assert described(after, confirmed) == {}, "a mistake is called right"
