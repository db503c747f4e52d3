"""What is timed against what. Each group yields its results as they come."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median

import pandas as pd
from scipy.stats import entropy
from sklearn.feature_selection import mutual_info_classif
from sklearn.metrics import mutual_info_score
from sklearn.tree import DecisionTreeClassifier

import xlgain
from xlgain import udfs

from . import peers
from .tables import number_table, sparse_table, text_table
from .timing import Result, run_process, run_xlgain, time_call

SMALL, LARGE, TEN_TIMES = 14, 100_000, 1_000_000
STUDENTS = 300
USUAL_GOAL = 2
SMALL_AUDIT_GOAL, LARGE_AUDIT_GOAL = 6, 1


@dataclass(frozen=True)
class Setting:
    folder: Path
    seed: int
    workbooks: Path | None

    def csv(self, table: pd.DataFrame) -> Path:
        path = self.folder / "table.csv"
        table.to_csv(path, index=False)
        return path


def _race(
    work: str, ours: Callable[[], object], peer: str, theirs: Callable[[], object], goal: float = USUAL_GOAL
) -> Result:
    return Result(work, time_call(ours), peer, time_call(theirs), goal)


def _column(values: list[object]) -> list[list[object]]:
    return [[value] for value in values]


def _factorised(table: pd.DataFrame) -> tuple[pd.DataFrame, object]:
    codes = pd.DataFrame({name: pd.factorize(column)[0] for name, column in table.items()})
    return codes.drop(columns="class"), codes["class"]


def _mutual_information(table: pd.DataFrame) -> object:
    return mutual_info_classif(*_factorised(table), discrete_features=True)


def _stumps(table: pd.DataFrame) -> object:
    labels = pd.factorize(table["class"])[0]
    stump = DecisionTreeClassifier(criterion="entropy", max_depth=1)
    return [stump.fit(table[[name]].to_numpy(), labels) for name in table.columns[:-1]]


def cells(setting: Setting) -> Iterator[Result]:
    """The functions as xlwings calls them, on lists of rows."""
    functions = vars(udfs)
    for rows in (SMALL, LARGE):
        table, numbers = text_table(rows, setting.seed, 4), number_table(rows, setting.seed, 3)[["number 1", "class"]]
        values, labels = table["text 1"].tolist(), table["class"].tolist()
        call = partial(functions["INFOGAIN"], _column(values), _column(labels))
        score = partial(mutual_info_score, values, labels)
        yield _race(f"`INFOGAIN`, {rows:,} rows", call, "`mutual_info_score`", score, 20 if rows == SMALL else 2)
        call = partial(functions["ENTROPY"], _column(labels))
        by_scipy = partial(lambda labels: entropy(pd.Series(labels).value_counts(), base=2), labels)
        yield _race(f"`ENTROPY`, {rows:,} rows", call, "SciPy on `value_counts`", by_scipy)
        grid = numbers.to_numpy().tolist()
        call = partial(functions["BESTSPLIT"], [row[:1] for row in grid], [row[1:] for row in grid])
        stump = partial(lambda grid: _stumps(pd.DataFrame(grid, columns=["x", "class"])), grid)
        yield _race(f"`BESTSPLIT`, {rows:,} rows", call, "depth-1 scikit-learn tree", stump)
        grid = [list(table.columns), *table.to_numpy().tolist()]
        ranking = partial(lambda grid: _mutual_information(pd.DataFrame(grid[1:], columns=grid[0])), grid)
        yield _race(
            f"`GAINTABLE`, {rows:,} × 4", partial(functions["GAINTABLE"], grid), "`mutual_info_classif`", ranking
        )
        yield Result(f"`DECISIONTREE`, {rows:,} × 4", time_call(partial(functions["DECISIONTREE"], grid)))
    values, labels = (column.tolist() for _, column in sparse_table(LARGE, setting.seed).items())
    call = partial(functions["INFOGAIN"], _column(values), _column(labels))
    work = f"`INFOGAIN`, {LARGE:,} rows, {LARGE // 2:,} values, 1,000 classes"
    yield _race(work, call, "`mutual_info_score`", partial(mutual_info_score, values, labels))


def python(setting: Setting) -> Iterator[Result]:
    for rows in (SMALL, LARGE):
        text, numbers = text_table(rows, setting.seed), number_table(rows, setting.seed)
        columns, large = (text["text 1"], text["class"]), rows == LARGE
        gain, score = partial(xlgain.info_gain, *columns), partial(mutual_info_score, *columns)
        yield _race(f"`info_gain`, Series of {rows:,}", gain, "`mutual_info_score`", score)
        ours, theirs = partial(xlgain.rank, text, "class"), partial(_mutual_information, text)
        yield _race(f"`rank`, {rows:,} × 20 text", ours, "`mutual_info_classif`", theirs, 5 if large else 2)
        ours, theirs = partial(xlgain.rank, numbers, "class"), partial(_stumps, numbers)
        yield _race(f"`rank`, {rows:,} × 20 numbers", ours, "depth-1 scikit-learn trees", theirs, 4 if large else 2)
    separate = text.astype(object).map(lambda word: word.encode().decode())
    ours, theirs = partial(xlgain.rank, separate, "class"), partial(_mutual_information, separate)
    yield _race(f"`rank`, {LARGE:,} × 20 text, a new string in each cell", ours, "`mutual_info_classif`", theirs, 5)
    weka = peers.weka_id3_seconds(setting.csv(text))
    for kind, table in (("text", text), ("objects", text.astype(object))):
        seconds = time_call(partial(xlgain.grow, table, "class"))
        yield Result(f"`grow`, ID3, {LARGE:,} × 20 {kind}", seconds, "Weka's `Id3`, build only", weka, 3)
    cart = partial(xlgain.grow, numbers, "class", "cart", max_depth=8)
    fit = partial(DecisionTreeClassifier(max_depth=8).fit, numbers.drop(columns="class"), numbers["class"])
    yield _race(f"`grow`, CART to depth 8, {LARGE:,} × 20 numbers", cart, "`DecisionTreeClassifier`", fit)
    yield Result(f"`predict`, {LARGE:,} × 20 text", time_call(partial(xlgain.grow(text, "class").predict, text)))


def commands(setting: Setting) -> Iterator[Result]:
    output = ["--force", "-o", setting.folder / "out.xlsx"]
    peer, pandas = "`import pandas`", run_process([sys.executable, "-c", "import pandas"], 9).seconds
    yield Result("`xlgain --help`", run_xlgain("--help", runs=9).seconds, peer, pandas, 1 / 0.6)
    yield Result("`xlgain solve`, fund", run_xlgain("solve", *output, runs=9).seconds, peer, pandas, 0.5)
    yield Result("`xlgain rank`, fund", run_xlgain("rank", "fund", runs=9).seconds, peer, pandas)
    yield Result("`xlgain lesson`", run_xlgain("lesson", *output).seconds, peer, pandas)
    table = setting.csv(text_table(LARGE, setting.seed))
    ours, weka = run_xlgain("rank", table), peers.weka_ranking(table)
    work, peer = f"`xlgain rank`, CSV of {LARGE:,} × 20 text", "Weka's `InfoGainAttributeEval`"
    yield Result(work, ours.seconds, peer, weka.seconds if weka else None, 6)
    if ours.megabytes:
        yield Result("The same, peak memory", ours.megabytes, peer, weka.megabytes if weka else None, 8, "MB")
    yield Result("`xlgain solve`, the same CSV", run_xlgain("solve", table, *output, runs=1).seconds)
    embedding = run_xlgain("embed", output[-1], "--force", "-o", setting.folder / "embedded.xlsx")
    yield Result("`xlgain embed`, that workbook", embedding.seconds)
    table = setting.csv(number_table(LARGE, setting.seed))
    work, peer = f"`xlgain rank`, CSV of {LARGE:,} × 20 numbers", "pandas, then depth-1 scikit-learn trees"
    yield Result(work, run_xlgain("rank", table).seconds, peer, peers.stumps_seconds(table), USUAL_GOAL)


def audit(setting: Setting) -> Iterator[Result]:
    """Without a folder of hand-made workbooks, the project's own examples stand in."""
    examples = Path(__file__).parents[2] / "workbooks"
    files = sorted(setting.workbooks.iterdir()) if setting.workbooks else sorted(examples.glob("[fw]*.xlsx"))
    files.sort(key=lambda file: file.stat().st_size)
    ours = [run_xlgain("audit", file, statuses=(0, 1, 3)).seconds for file in files]
    theirs = [seconds for file in files if (seconds := peers.office_seconds(file, setting.folder))]
    peer = "LibreOffice, open and convert"
    work = f"`xlgain audit`, median of {len(files)}"
    yield Result(work, median(ours), peer, median(theirs) if theirs else None, SMALL_AUDIT_GOAL)
    rows = {0: "smallest", -1: "largest", -2: "next largest"}
    for at, name in rows.items():
        goal = LARGE_AUDIT_GOAL if at else SMALL_AUDIT_GOAL
        yield Result(f"`xlgain audit`, the {name}", ours[at], peer, theirs[at] if theirs else None, goal)


def classroom(setting: Setting) -> Iterator[Result]:
    folder = setting.folder / "class"
    assigning = run_xlgain("assign", "--students", STUDENTS, "--seed", setting.seed, "--force", "-o", folder)
    peer = peers.openpyxl_seconds(folder, save=True)
    yield Result(f"`xlgain assign`, {STUDENTS} students", assigning.seconds, "openpyxl, load and save", peer, 2)
    grading = run_xlgain("grade", folder, folder / "keys", "--force", "-o", setting.folder / "marks")
    peer = peers.openpyxl_seconds(folder / "keys", save=False)
    yield Result(f"`xlgain grade`, {STUDENTS} students", grading.seconds, "openpyxl, load", peer, 4)


def scaling(setting: Setting) -> Iterator[Result]:
    """Ten times the rows. The peer is ten times xlgain's own figure at a tenth of the size, so 1× is linear growth."""
    peer = "10 × at a tenth"
    for name, make in (("text", text_table), ("numbers", number_table), ("values against 1,000 classes", sparse_table)):
        small, large = (
            run_xlgain("rank", setting.csv(make(rows, setting.seed)), runs=1) for rows in (LARGE, TEN_TIMES)
        )
        yield Result(f"`xlgain rank`, {TEN_TIMES:,} rows of {name}", large.seconds, peer, 10 * small.seconds)
        if large.megabytes and small.megabytes:
            yield Result("The same, peak memory", large.megabytes, peer, 10 * small.megabytes, unit="MB")
    less, more = (
        time_call(partial(xlgain.grow, text_table(rows, setting.seed), "class")) for rows in (LARGE, TEN_TIMES)
    )
    yield Result(f"`grow`, ID3, {TEN_TIMES:,} × 20 text", more, peer, 10 * less)


GROUPS = {group.__name__: group for group in (cells, python, commands, audit, classroom, scaling)}
