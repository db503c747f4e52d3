"""The rows that a label stands for: "Sunny", "E(Outlook=Rain)", "<= 77.5", "31-40"."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable
from math import inf
from typing import NamedTuple

from xlgain.auditing.cells import key_of
from xlgain.auditing.words import words

from .rawdata import RawTable, Rows

_NUMBER = r"(-?\d+(?:[.,]\d+)?)"
_COMPARISON = re.compile(rf"(<|>|≤|≥)\s*(=?)\s*{_NUMBER}")
_BETWEEN = re.compile(rf"{_NUMBER}\s*(?:-|–|\.{{2,3}}|…|to|s/?d|a|<=?\s*\w+\s*<=?)\s*{_NUMBER}")
MOST_VALUES_NAMED = 60
"""A column with more values than this is matched only by labels that are a value and nothing else."""


class Interval(NamedTuple):
    """A stretch of numbers. An end is True if it is included, and None if the label doesn't say."""

    low: float = -inf
    high: float = inf
    has_low: bool | None = None
    has_high: bool | None = None


def interval(label: str) -> Interval | None:
    """Return the numbers that a label describes.

    >>> interval("Humidity <= 77,5")
    Interval(low=-inf, high=77.5, has_low=None, has_high=True)
    """
    if between := _BETWEEN.search(label):
        low, high = (float(number.replace(",", ".")) for number in between.groups())
        return Interval(low, high)
    found = Interval()
    for sign, equals, digits in _COMPARISON.findall(label):
        number, is_included = float(digits.replace(",", ".")), bool(equals) or sign in "≤≥"
        if sign in "<≤":
            found = found._replace(high=number, has_high=is_included)
        else:
            found = found._replace(low=number, has_low=is_included)
    return found if found != Interval() else None


def rows_where(table: RawTable, column: int, holds: Callable[[Hashable], bool]) -> Rows:
    return frozenset().union(*[rows for key, rows in table.groups(column).items() if holds(key)])


def rows_within(table: RawTable, column: int, span: Interval, ends: tuple[bool, bool]) -> Rows:
    """Return the rows in an interval. `ends` says whether to include the ends that its label leaves open."""
    has_low = ends[0] if span.has_low is None else span.has_low
    has_high = ends[1] if span.has_high is None else span.has_high

    def holds(key: Hashable) -> bool:
        if not isinstance(key, float):
            return False
        return span.low < key < span.high or (has_low and key == span.low) or (has_high and key == span.high)

    return rows_where(table, column, holds)


def values_named(table: RawTable, column: int, label: object) -> list[Hashable]:
    """Return the values of a column that a label is, or that it has among its words."""
    groups = table.groups(column)
    if (key := key_of(label)) in groups:
        return [key]
    if not isinstance(label, str) or len(groups) > MOST_VALUES_NAMED:
        return []
    # A comparison such as "x > 3" holds a value without meaning it.
    if re.search("[<>≤≥≠]", label.rstrip("<>≤≥= ")):
        return []
    text = words(label)
    found: list[Hashable] = []
    for value in sorted((value for value in groups if isinstance(value, str)), key=len, reverse=True):
        if words(value).strip() and words(value) in text:
            text = text.replace(words(value), " ")
            found.append(value)
    after_equals = key_of(label.rpartition("=")[2].strip(" )]}"))
    return found or ([after_equals] if after_equals in groups else [])
