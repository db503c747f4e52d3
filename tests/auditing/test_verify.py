"""The promise that each verdict makes, on claims that are written out here."""

from dataclasses import replace
from math import nan
from random import Random
from typing import get_args

import pytest

from xlgain.auditing.findings import Proof, Verdict
from xlgain.auditing.verify import Claim, Reading, verify

PROOF = Proof(((9, 5),), True, "stated")
TRUE, OTHER = 0.940, 0.811
TOLERANCE, ALLOWANCE, CARRIED = 0.002, 0.01, 0.02
A, B, C, D = ((0, row, 0) for row in range(4))


def claim(place, found, values=(TRUE,), inputs=(), **facts):
    readings = tuple(Reading(value, PROOF) for value in values)
    return Claim(place, "entropy", found, readings, TOLERANCE, ALLOWANCE, frozenset(inputs), **facts)


INPUTS = {
    "right": claim(A, TRUE),
    "wrong": claim(A, 0.5),
    "fragile": claim(A, TRUE, is_faulty=True),
    "unchecked": claim(A, 0.5, is_evident=False),
}
SOUND = pytest.mark.parametrize("sound", [{"is_true_to_inputs": True}, {"redone": TRUE}], ids=["as is", "redone"])


def verdict(found, values=(TRUE,), on=None, **facts):
    """Return the verdict on a cell that stands alone, or on one input with the verdict `on`."""
    if on is None:
        return verify([claim(B, found, values, **facts)])[B].verdict
    rulings = verify([INPUTS[on], claim(B, found, values, [A], **facts)])
    assert rulings[A].verdict == on
    return rulings[B].verdict


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(
    ("miss", "expected"), [(0, "right"), (0.002, "right"), (0.003, "unchecked"), (0.01, "unchecked"), (0.011, "wrong")]
)
def test_right_within_the_tolerance_and_wrong_only_beyond_the_allowance(sign, miss, expected):
    assert verdict(TRUE + sign * miss) == expected


def test_right_needs_every_reading_to_agree():
    assert verdict(TRUE, [TRUE, TRUE + 0.001]) == "right"
    assert verdict(TRUE, [TRUE, OTHER]) == verdict(OTHER, [TRUE, OTHER]) == "unchecked"


def test_wrong_needs_every_reading_to_disagree():
    assert verdict(0.5, [TRUE, OTHER]) == "wrong"
    assert verdict(OTHER + 0.005, [TRUE, OTHER]) == "unchecked"


@pytest.mark.parametrize("found", [TRUE, nan])
def test_a_cell_with_no_reading_is_unchecked(found):
    assert verdict(found, []) == verdict(found, [], on="right", is_true_to_inputs=True) == "unchecked"


def test_the_true_value_is_right_whatever_it_stands_on():
    assert {verdict(TRUE, on=on, is_true_to_inputs=True) for on in INPUTS} == {"right"}


def test_nothing_is_right_on_counts_that_are_in_doubt():
    assert verdict(TRUE, is_in_doubt=True) == verdict(TRUE, is_in_doubt=True, is_faulty=True) == "unchecked"
    assert verdict(TRUE + 0.015, on="right", is_true_to_inputs=True, is_in_doubt=True) == "unchecked"


@SOUND
def test_a_sound_step_on_right_cells_may_carry_their_rounding_and_no_more(sound):
    assert verdict(TRUE + 0.015, on="right", **sound) == "right"
    assert verdict(TRUE + 0.025, on="right", **sound) != "right"


def test_an_unsound_step_carries_no_rounding():
    assert verdict(TRUE + 0.015, on="right") == "wrong"


def test_a_faulty_formula_is_fragile_while_it_gives_the_true_value():
    assert (verdict(TRUE, is_faulty=True), verdict(0.5, is_faulty=True)) == ("fragile", "wrong")


def test_a_faulty_formula_that_carries_rounding_is_fragile_too():
    assert verdict(TRUE + 0.005, on="right", is_true_to_inputs=True, is_faulty=True) == "fragile"


def test_an_error_is_wrong_unless_nothing_reads_it():
    assert (verdict(nan), verdict(nan, is_spare=True)) == ("wrong", "fragile")


@SOUND
@pytest.mark.parametrize("found", [0.5, nan])
def test_a_sound_step_on_a_wrong_cell_follows(found, sound):
    assert verdict(found, on="wrong", **sound) == verdict(found, on="wrong", is_evident=False, **sound) == "follows"


def test_an_unsound_step_on_a_wrong_cell_is_a_mistake_of_its_own():
    rulings = verify([claim(A, 0.5), claim(B, 0.3, inputs=[A], redone=0.7)])
    assert rulings[B] == ("wrong", frozenset())


def test_a_cell_follows_from_where_the_mistakes_are_made_however_far_back():
    rulings = verify(
        [
            claim(A, 0.5),
            claim(B, 0.4),
            claim(C, 0.3, inputs=[A], is_true_to_inputs=True),
            claim(D, 0.2, inputs=[B, C], is_true_to_inputs=True),
        ]
    )
    assert (rulings[C], rulings[D]) == (("follows", {A}), ("follows", {A, B}))


@SOUND
@pytest.mark.parametrize("found", [0.5, TRUE + 0.015])
def test_a_sound_step_on_an_unchecked_cell_is_unchecked(found, sound):
    assert verdict(found, on="unchecked", **sound) == "unchecked"


@pytest.mark.parametrize("on", INPUTS)
def test_a_cell_is_not_wrong_if_true_inputs_would_bring_it_within_the_allowance(on):
    assert verdict(0.5, on=on, redone=TRUE + 0.005) == "unchecked"


@pytest.mark.parametrize("found", [0.5, nan])
def test_a_cell_that_may_be_meant_as_something_else_is_never_wrong(found):
    assert verdict(found, is_evident=False) == "unchecked"


@pytest.mark.parametrize("values", [[], [TRUE]])
def test_numbers_that_break_a_law_are_wrong_whatever_they_add_up_to(values):
    assert verdict(TRUE, values, breaks_law=True) == "wrong"
    assert verdict(TRUE, values, breaks_law=True, is_evident=False) == "unchecked"


def random_claims(random):
    def number():
        return random.choice([TRUE, TRUE, OTHER, nan]) + random.choice([0, 0, 0.001, -0.005, 0.015, -0.03, 0.3])

    places = [(0, row, 0) for row in range(8)]
    chances = dict.fromkeys(["is_in_doubt", "breaks_law", "is_faulty", "is_spare"], 0.1)
    chances |= {"is_true_to_inputs": 0.4, "is_evident": 0.8}
    for row, place in enumerate(places):
        values = random.choice([[], [TRUE], [TRUE], [TRUE], [TRUE, TRUE + 0.0005], [TRUE, OTHER]])
        inputs = random.sample(places[:row], random.randint(0, min(row, 3)))
        facts = {fact: random.random() < chance for fact, chance in chances.items()}
        yield claim(place, number(), values, inputs, redone=number(), **facts)


def assert_promise_kept(own, rulings):
    def near(value, within):
        return [abs(value - reading.value) <= within for reading in own.readings]

    def equals(value, within):
        return bool(own.readings) and all(near(value, within))

    ruling, inputs = rulings[own.place], {rulings[place].verdict for place in own.inputs}
    is_sound = own.is_true_to_inputs or equals(own.redone, TOLERANCE)
    carries_rounding = is_sound and inputs <= {"right", "fragile"} and equals(own.found, CARRIED)
    is_true = (equals(own.found, TOLERANCE) or carries_rounding) and not own.is_in_doubt and not own.breaks_law
    misses = bool(own.readings) and not any(near(own.found, ALLOWANCE) + near(own.redone, ALLOWANCE))
    is_inherited = is_sound and bool(inputs & {"wrong", "follows", "unchecked"})
    promises = {
        "right": is_true,
        "fragile": (is_true and own.is_faulty) or own.is_spare,
        "follows": is_sound and {rulings[place].verdict for place in ruling.sources} == {"wrong"},
        "wrong": own.is_evident and (own.breaks_law or (misses and not is_inherited)),
        "unchecked": True,
    }
    assert promises[ruling.verdict], (ruling, own)
    assert bool(ruling.sources) == (ruling.verdict == "follows")


def test_every_verdict_on_random_claims_keeps_its_promise():
    random, seen = Random(1), set()
    for _ in range(1_000):
        claims = list(random_claims(random))
        rulings = verify(claims)
        for own in claims:
            assert_promise_kept(own, rulings)
        seen |= {ruling.verdict for ruling in rulings.values()}
        guesses = verify(replace(own, is_evident=False) for own in claims)
        assert {ruling.verdict for ruling in guesses.values()} <= {"right", "fragile", "unchecked"}
    assert seen == set(get_args(Verdict))
