"""Whatever a workbook holds, the audit ends, and without a traceback. FUZZ_SEEDS sets how many are tried."""

import os
from dataclasses import replace
from itertools import pairwise
from math import isfinite, log2
from random import Random

import pytest

from tests.auditing.engine import cases
from tests.auditing.engine.sheets import WEATHER, workbook
from xlgain.auditing.cells import Cells, Place
from xlgain.auditing.check import check_book
from xlgain.auditing.tracing.evaluation import KNOWN_FUNCTIONS, Evaluation, parse
from xlgain.auditing.tracing.tracer import MALFORMED, Tracer
from xlgain.books.address import a1
from xlgain.books.book import Book, Name, Sheet
from xlgain.books.read import read_book
from xlgain.files.source import Blob
from xlgain.mistakes import SLIPS

SEEDS = int(os.environ.get("FUZZ_SEEDS", "150"))
SIZE = 9
ODD_VALUES = [
    *[0.0, 0.0, 1.0, 2.0, 3.0, 5.0, 14.0, -1.0, -3.0, 0.5, 0.971, 0.94, 2.5, 1e308, 1e-320, 1e15, True, False],
    *[
        "Yes",
        "No",
        "Gain",
        "Entropy",
        "Gini",
        "Gain Ratio",
        "Sunny",
        "<=3",
        "1-2",
        "-",
        "0,5",
        "#DIV/0!",
        "#NUM!",
        "1e999",
    ],
    *["H = -(2/5)log2(2/5) - (3/0)log2(0/5) = 0.9", "1 - (1/3)2 - (2/3)2", "(5/14)*0.9 + (9/14)*0 = 7", "[(", "1e999"],
]
FUNCTIONS = [*KNOWN_FUNCTIONS, "ENTROPY", "GINI", "INFOGAIN", "GAINRATIO", "SPLITINFO", "NOSUCH"]


def expression(random, depth=0):
    def cell():
        return a1(random.randrange(SIZE), random.randrange(SIZE))

    def part():
        return expression(random, depth + 1)

    a, b, n = cell(), cell(), cell()
    leaves = [a, a, b, f"{a}:{b}", str(random.choice([0, 1, 2, 5, 0.5, 0.94])), '"x"', "A:A", "2:2", "loop", "{1,2}"]
    shapes = [
        lambda: f"{part()}{random.choice('+-*/^&=<')}{part()}",
        lambda: f"-({part()})",
        lambda: f"{random.choice(FUNCTIONS)}({','.join(part() for _ in range(random.randrange(4)))})",
        lambda: f"-{a}/{n}*LOG({a}/{n},2)-{b}/{n}*LOG({b}/{n},2)",
        lambda: f"-{a}/({a}+{b})*LN({a}/({a}+{b}))-{b}/({a}+{b})*LN({b}/({a}+{b}))",
        lambda: f"1-({a}/({a}+{b}))^2-({b}/({a}+{b}))^2",
        lambda: f"{part()}-({a}/{n}*{cell()}+{b}/{n}*{cell()})",
    ]
    return random.choice(leaves) if depth > 2 or random.random() < 0.15 * depth else random.choice(shapes)()


def calculated(sheets):
    """Return a book whose saved values mostly agree with its formulas, so that the audit follows them."""
    book = Book(sheets, [Name("loop", "=loop+1")])
    for _ in range(4):
        tracer = Tracer(Cells(book))
        for cell, formula in sheets[0].formulas.items():
            try:
                scope = Evaluation(tracer, Place(0, *cell))
                value = scope.scalar(scope.operand(parse(formula))).value
            except (*MALFORMED, Exception):
                value = 0.5
            sheets[0].values[cell] = value if isfinite(value) else "#NUM!"
    return book


def assert_sane(checked):
    for finding in checked.findings:
        assert finding.verdict not in ("wrong", "fragile") or (finding.cause in SLIPS and finding.message)
        assert finding.verdict != "follows" or finding.follows_from
        assert finding.verdict != "right" or finding.expected is not None
        assert all(number is None or isfinite(number) for number in (finding.found, finding.expected))


@pytest.mark.parametrize("seed", range(SEEDS))
def test_generated_formulas_and_grids(seed):
    random = Random(seed)
    cells = [(row, column) for row in range(SIZE) for column in range(SIZE)]
    counts = [float(count) for count in range(7)] * random.choice([0, 3, 30])
    values = {cell: random.choice(ODD_VALUES + counts) for cell in cells if random.random() < 0.85}
    formulas = {cell: "=" + expression(random) for cell in random.sample(cells, random.randrange(30))}
    assert_sane(check_book(calculated([Sheet("Work", values=values, formulas=formulas)])))


WORKS = [*cases.SLIPS.values(), *cases.LAYOUTS.values(), *cases.WITH_ROWS.values(), *cases.TEXTS.values()]


@pytest.mark.parametrize("seed", range(SEEDS))
def test_real_working_with_cells_spoiled(seed):
    random = Random(seed)
    work, data = read_book(Blob("work.xlsx", workbook(random.choice(WORKS), Data=WEATHER))).sheets
    values, formulas = dict(work.values), dict(work.formulas)
    for cell in random.choices(sorted(values), k=random.randint(1, 5)):
        if random.random() < 0.3:
            formulas[cell] = random.choice([*formulas.values(), "=" + expression(random)])
        else:
            formulas.pop(cell, None)
            values[cell] = random.choice(ODD_VALUES)
    spoiled = data.values | {random.choice(sorted(data.values)): random.choice(ODD_VALUES)}
    assert_sane(
        check_book(calculated([Sheet("Work", values=values, formulas=formulas), replace(data, values=spoiled)]))
    )


ENTROPY = -(9 / 14) * log2(9 / 14) - (5 / 14) * log2(5 / 14)


def verdicts(values, formulas):
    checked = check_book(Book([Sheet("Work", values=values, formulas=formulas)]))
    return {finding.cell: finding.verdict for finding in checked.findings}


@pytest.mark.parametrize("step", [1, -1])
def test_a_chain_of_thousands_of_cells_in_either_direction(step):
    rows = list(range(5000))[::step]
    formulas = {(row, 0): f"=A{source + 1}+0" for source, row in pairwise(rows)}
    last = f"A{rows[-1] + 1}"
    formulas[0, 2] = f"=-{last}/14*LOG({last}/14,2)-5/14*LOG(5/14,2)"
    assert verdicts({(row, 0): 9.0 for row in rows} | {(0, 2): ENTROPY}, formulas) == {"C1": "right"}


def test_a_chain_of_links_to_a_wrong_cell():
    formulas = {(row, 1): f"=B{row}" for row in range(1, 3000)} | {(0, 1): "=9/14*LOG(9/14,2)+5/14*LOG(5/14,2)"}
    found = verdicts({(row, 1): -ENTROPY for row in range(3000)} | {(0, 0): "Entropy"}, formulas)
    assert (found["B1"], found["B2"]) == ("wrong", "follows")


def test_a_chain_that_doubles_at_each_step():
    formulas = {(row, 0): f"=(A{row}+A{row})/2*1" for row in range(1, 400)}
    formulas[0, 0] = "=-9/14*LOG(9/14,2)-5/14*LOG(5/14,2)"
    found = verdicts({(row, 0): ENTROPY for row in range(400)}, formulas)
    assert found["A1"] == "right"
    assert "wrong" not in found.values()


@pytest.mark.parametrize("length", [1, 2, 3000])
def test_a_circular_reference(length):
    formulas = {(row, 0): f"=A{(row + 1) % length + 1}*1" for row in range(length)}
    formulas[0, 2] = "=-9/14*LOG(9/14,2)-5/14*LOG(5/14,2)"
    assert verdicts({(row, 0): 0.0 for row in range(length)} | {(0, 2): ENTROPY}, formulas) == {"C1": "right"}


def test_whole_column_ranges_on_a_sheet_with_a_far_off_cell():
    values = {(row, 0): "y" if row < 9 else "n" for row in range(14)} | {(1_048_575, 16_383): "end", (0, 2): ENTROPY}
    y, n = (f'COUNTIF(A:A,"{label}")/COUNTA(A:A)' for label in "yn")
    formulas = {(0, 2): f"=-{y}*LOG({y},2)-{n}*LOG({n},2)"}
    formulas |= {(row, 3): "=SUM(A:XFD)*SUMPRODUCT(A:A,B:B)*INFOGAIN(A:A,B:B)" for row in range(200)}
    formulas |= {(row, 4): "=ENTROPY(F:XFD)" for row in range(200)}
    assert verdicts(values | dict.fromkeys(formulas.keys() - {(0, 2)}, 0.0), formulas)["C1"] == "right"
