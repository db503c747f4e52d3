"""What xlgain writes, it audits as right, with nothing unchecked."""

import csv
from random import Random

import pytest

from tests.solving.test_recalculation import random_rows, table
from xlgain.auditing.check import check_book
from xlgain.books.read import read_book
from xlgain.cli.main import main


def not_right(path):
    checked = check_book(read_book(path))
    assert checked.findings
    assert not checked.tree_changes
    return [finding for finding in checked.findings if finding.verdict != "right"]


@pytest.mark.parametrize("algorithm", ["id3", "c45", "cart"])
@pytest.mark.parametrize("name", ["fund", "weather", "weather-numeric", "profit"])
def test_a_solved_table(name, algorithm, tmp_path):
    assert main(["solve", name, "--algorithm", algorithm, "-o", str(tmp_path / "solved.xlsx")]) == 0
    assert not_right(tmp_path / "solved.xlsx") == []


def write_table(path, seed):
    """Write rows with categories, numbers, blanks and two or three classes."""
    random = Random(seed)
    classes = ["yes", "no", "maybe"][: 2 + seed % 2]
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["soil", "light", "rain", "growth"])
        for _ in range(random.randint(15, 40)):
            row = [random.choice(["clay", "sand", "loam"]), random.choice(["sun", "shade"]), random.randint(1, 12)]
            writer.writerow([*("" if random.random() < 0.1 else cell for cell in row), random.choice(classes)])


@pytest.mark.parametrize(("seed", "algorithm"), list(enumerate(["id3", "c45", "cart"] * 2)))
def test_a_solved_table_with_blanks_and_fractional_weights(seed, algorithm, tmp_path):
    write_table(tmp_path / "plants.csv", seed)
    arguments = [str(tmp_path / "plants.csv"), "--algorithm", algorithm, "--max-depth", "3"]
    assert main(["solve", *arguments, "-o", str(tmp_path / "solved.xlsx")]) == 0
    assert not_right(tmp_path / "solved.xlsx") == []


def test_the_keys_of_a_class(tmp_path):
    assert main(["assign", "--students", "3", "--topics", "all", "--seed", "1", "-o", str(tmp_path / "class")]) == 0
    keys = sorted((tmp_path / "class" / "keys").iterdir())
    assert len(keys) == 3
    assert [finding for key in keys for finding in not_right(key)] == []


@pytest.mark.parametrize(
    ("seed", "algorithm"),
    [(100, "c45"), (106, "c45"), (120, "id3"), (128, "cart"), (130, "c45")],
)
def test_tiny_nodes_whose_numbers_coincide(seed, algorithm, tmp_path):
    data = table(tmp_path / "tiny.csv", random_rows(seed)[: Random(seed).randint(6, 25)])
    assert main(["solve", str(data), "--header", "--algorithm", algorithm, "-o", str(tmp_path / "solved.xlsx")]) == 0
    assert not_right(tmp_path / "solved.xlsx") == []
