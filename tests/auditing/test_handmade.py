"""The audit on hand-style workbooks that it was not written from. HANDMADE_SEEDS sets how many are tried."""

import os
from random import Random

import pytest
from scipy.stats import entropy

from tests.auditing.handmade.layouts import LAYOUTS, Key
from tests.auditing.handmade.slips import SLIPS
from tests.auditing.handmade.workbook import HABITS, SHEET, handmade
from tests.support.office import assert_saved_values_hold, convert
from xlgain.auditing.check import check_book
from xlgain.books.read import read_book
from xlgain.files.source import Blob

SEEDS = int(os.environ.get("HANDMADE_SEEDS", "12"))
ONLY_IN_FORMULAS = ("parent_reference_slipped", "count_range_slipped", "error_hidden_as_zero")
NO_SIZES = {("plain_average_everywhere", 6)}
"""Sheets whose pure branches are typed 0s with neither counts nor weights, so that their gains can't be known."""
RESULTS = ("impurity", "weighted", "gain", "split", "ratio")


def findings(book):
    checked = check_book(read_book(Blob("handmade.xlsx", book.content)))
    return {cell.cell if cell.sheet == SHEET else cell.place: cell for cell in checked.findings}


def having(found, *verdicts):
    return {address: cell.message for address, cell in found.items() if cell.verdict in verdicts}


def slack(book):
    return 30 * 10**-book.style.places if book.style.places else 1e-6


UNHARMED = [(seed, ()) for seed in range(10 * SEEDS)] + [(seed, (habit,)) for habit in HABITS for seed in range(SEEDS)]


def unconfirmed(book, found):
    # A typed 0 with no counts in sight has nothing to be checked against.
    hidden = book.style.layout in ("lines", "apart")
    return {cell for cell in book.cells(*RESULTS) if book.values[cell] or not hidden} - set(having(found, "right"))


@pytest.mark.parametrize(("seed", "habits"), UNHARMED, ids=str)
def test_an_unharmed_sheet_raises_nothing_and_its_formulas_are_confirmed(seed, habits):
    book = handmade(seed, habits=habits)
    found = findings(book)
    assert having(found, "wrong", "follows", "fragile") == {}, book.style
    assert book.style.typed or unconfirmed(book, found) == set(), book.style


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize("slip", SLIPS)
def test_a_slip_in_a_formula_is_blamed_on_its_own_cell_with_its_cause(slip, seed):
    book = handmade(seed, slip, typed=False)
    found = findings(book)
    wrong = having(found, "wrong")
    unproved = book.blamed & set(having(found, "unchecked")) if (slip, seed) in NO_SIZES else set()
    assert set(wrong) == book.blamed - unproved, (book.style, wrong)
    for cell in wrong:
        # Fractions typed into a faulty formula may fit several counts, and then no true value is claimed.
        if found[cell].expected is None and book.style.layout == "lines":
            continue
        assert found[cell].cause in book.causes, (book.style, found[cell])
        assert found[cell].expected == pytest.approx(book.truth[cell], abs=slack(book)), (book.style, found[cell])
    spoiled = {cell for cell in book.cells(*RESULTS) if abs(book.values[cell] - book.truth[cell]) > 0.005}
    assert spoiled & set(having(found, "right", "fragile")) == set(), book.style
    assert all(book.values[cell] != book.truth[cell] for cell in having(found, "follows")), book.style


# With no formulas, only a number's value and place say what it is, so these two ask for most cases and not for all.


def test_most_results_on_sheets_with_no_formulas_are_confirmed():
    books = [handmade(seed, typed=True) for seed in range(4 * SEEDS)]
    left = sum(len(unconfirmed(book, findings(book))) for book in books)
    assert left <= 0.05 * sum(len(book.cells(*RESULTS)) for book in books)


def test_most_slips_on_sheets_with_no_formulas_are_found_and_no_right_number_is_accused():
    cases = [(seed, slip) for slip in SLIPS if slip not in ONLY_IN_FORMULAS for seed in range(SEEDS // 2)]
    missed, accused = [], []
    for seed, slip in cases:
        book = handmade(seed, slip, typed=True)
        wrong = set(having(findings(book), "wrong"))
        missed += [(seed, slip)] * (not wrong & book.blamed)
        accused += [(seed, slip, cell) for cell in wrong if book.values[cell] == book.truth[cell]]
    assert accused == []
    assert len(missed) <= 0.1 * len(cases), missed


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_file_saved_with_no_values_gets_the_same_verdicts(layout):
    with_values, without = (
        findings(handmade(1, "base_10", saved_values=saved, layout=layout, typed=False)) for saved in (True, False)
    )
    assert having(with_values, "wrong")
    assert {key: cell.verdict for key, cell in without.items()} == {
        key: cell.verdict for key, cell in with_values.items()
    }


@pytest.mark.parametrize("seed", range(40))
def test_the_generator_agrees_with_scipy(seed):
    habits = tuple(Random(seed).sample([habit for habit in HABITS if habit != "nats"], seed % 3))
    book = handmade(seed, measure="entropy", places=None, typed=False, habits=habits)
    gains = []
    for working in book.workings:
        node = working.node
        for name in node.attributes:
            table = [node.counts(name, value) for value in node.values(name)]
            left = sum(sum(row) * entropy(row, base=2) for row in table if any(row)) / len(node.rows)
            gains.append((book.values[working.ref(Key("gain", name))], entropy(node.counts(), base=2) - left))
    assert [found for found, _ in gains] == pytest.approx([right for _, right in gains], abs=1e-9)


@pytest.mark.office
def test_libreoffice_gives_the_generators_values(tmp_path):
    books = [handmade(seed, slip, typed=False) for seed, slip in enumerate(SLIPS)]
    books += [handmade(0, typed=False, habits=(habit,)) for habit in HABITS]
    paths = [tmp_path / f"{number}.xlsx" for number in range(len(books))]
    for path, book in zip(paths, books, strict=True):
        path.write_bytes(book.content)
    for path, recalculated in zip(paths, convert(paths, tmp_path / "fresh"), strict=True):
        assert_saved_values_hold(path, recalculated)
