"""What an audit is given besides the workbook, and what it gives back."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

Verdict = Literal["right", "wrong", "follows", "fragile", "unchecked"]
"""`wrong` is where a mistake is made, `follows` is a sound step on a wrong input, `fragile` is right only by luck or
holds a harmless error, and `unchecked` looks like working but could not be verified."""

Quantity = Literal[
    "count", "share", "term", "entropy", "gini", "weighted", "gain", "split_info", "gain_ratio", "choice"
]

Basis = Literal["rows", "margins", "stated"]
"""What vouches for some counts: they were recounted from the raw rows, they add up to their parent's, or nothing."""


@dataclass(frozen=True)
class Proof:
    """The numbers that a verdict rests on."""

    counts: tuple[tuple[float, ...], ...]
    """The true counts or shares of the classes, with a row for each branch of a split."""
    is_counted: bool
    """False if they are shares."""
    basis: Basis
    cells: tuple[str, ...] = ()
    """The cells and ranges that give those numbers on the sheet."""
    weights: tuple[float, ...] = ()
    source: str = ""
    """The raw rows that they were recounted from."""


def spelled(counts: Sequence[float]) -> str:
    """Return counts or shares as a message gives them: "(9, 5)"."""
    return "(" + ", ".join(f"{round(count, 4):.12g}" for count in counts) + ")"


@dataclass(frozen=True)
class Explanation:
    message: str = ""
    cause: str | None = None
    correction: str | None = None


@dataclass(frozen=True)
class Data:
    """The lecturer's table: its headings, and a row of cell values for each case (None for a blank)."""

    headings: tuple[str, ...]
    rows: tuple[tuple[object, ...], ...]
    name: str = "the data file"


@dataclass(frozen=True)
class Finding:
    """The verdict on one cell."""

    sheet: str
    cell: str
    """An A1 address without the sheet."""
    quantity: Quantity
    verdict: Verdict
    found: float | None
    """What the cell shows; None for an error."""
    expected: float | None
    """The value with every upstream mistake mended, or None if it can't be known."""
    cause: str | None = None
    """The key of a slip in `xlgain.mistakes`, for a cell that is wrong or fragile."""
    follows_from: tuple[str, ...] = ()
    """The `place` of each wrong cell that this one inherits from."""
    message: str = ""
    """Whole sentences for a student."""
    correction: str | None = None
    """What to type instead, in English syntax: a formula starting with "=", or a number."""
    proof: Proof | None = None
    """None for a cell that is unchecked, or whose numbers break a law."""

    @property
    def place(self) -> str:
        """The cell as `Sheet1!F2`, with the sheet's name unquoted."""
        return f"{self.sheet}!{self.cell}"


@dataclass(frozen=True)
class Choice:
    """The attribute that the working picks at one node, and the one that the mended working picks."""

    sheet: str
    picked: str
    """The attribute's name, or the address of its score where the sheet gives no name."""
    right: str | None
    """None if the right value of a score can't be known."""
    rows: float | None = None
    """The size of the node."""

    @property
    def changes(self) -> bool:
        return self.right not in (None, self.picked)


@dataclass(frozen=True)
class Checked:
    """Everything that the audit learned from one workbook."""

    findings: tuple[Finding, ...] = ()
    """Every recognised cell, in reading order. It is empty when the workbook has no working."""
    notes: tuple[str, ...] = ()
    """Facts about the whole workbook that accuse no cell, such as its unit."""
    choices: tuple[Choice, ...] = ()
    """A choice for each node where two or more attributes are scored."""
    root_picked: str | None = None
    root_right: str | None = None
    root_scored: int = 0
    """How many attributes the working scores at the root."""
    root_unscored: tuple[str, ...] | None = None
    """The raw rows' attributes that it doesn't; None without raw rows, which alone can show that."""

    @property
    def tree_changes(self) -> bool:
        """Whether mending the mistakes changes the winner at any node."""
        return self.root_right not in (None, self.root_picked) or any(choice.changes for choice in self.choices)
