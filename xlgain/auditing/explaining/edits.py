"""Small changes to a formula's text. The one that makes it right is both its cause and its correction."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from typing import Literal, NamedTuple

from xlgain.books.address import a1, position

_TOKEN = re.compile(
    r"""
    "[^"]*" | \[[^]]*\]+
    | (?<![\w.$])(?P<sheet>(?:'(?:[^']|'')+'|[\w.]+)!)?
      (?P<cell>\$?[A-Z]{1,3}\$?\d+)(?P<end>:\$?[A-Z]{1,3}\$?\d+)?(?![\w(])
    | '[^']*'
    | (?<![\w.])(?P<log>IMLOG10|IMLN|LOG10|LOG|LN)\(
    | [A-Za-z_][\w.]*
    | (?P<number>\d*\.?\d+(?:E[-+]?\d+)?)
    | (?P<sign>[-+])
    """,
    re.VERBOSE,
)
_ADDRESS = re.compile(r"(\$?)[A-Z]+(\$?)\d+")
_UNSQUARED = re.compile(r"(\)|[A-Z]\$?\d+)(?=[-+]|$)")
MOST_CELLS_MISSED = 3
"""A range is tried with an end up to this many cells further in or out."""


class Edit(NamedTuple):
    kind: Literal["base", "sign", "square", "swap", "range"]
    formula: str
    old: str = ""
    new: str = ""
    is_divisor: bool = False
    is_forced: bool = False
    """Whether it takes out the only use of a cell that the step should read, so that it may mend by chance."""


def _tokens(formula: str, kind: str) -> list[re.Match[str]]:
    return [match for match in _TOKEN.finditer(formula) if match[kind]]


def _replaced(formula: str, changes: Sequence[tuple[int, int, str]]) -> str:
    for start, end, text in sorted(changes, reverse=True):
        formula = formula[:start] + text + formula[end:]
    return formula


def base_edits(formula: str) -> Iterator[Edit]:
    """Yield the formula with all its logs in base 2, and then with each one."""
    changes = [(log[0], change) for log in _tokens(formula, "log") if (change := _to_base_2(formula, log))]
    if changes:
        yield Edit("base", _replaced(formula, [piece for _, change in changes for piece in change]), changes[0][0])
    if len(changes) > 1:
        for log, change in changes:
            yield Edit("base", _replaced(formula, change), log)


def _to_base_2(formula: str, log: re.Match[str]) -> list[tuple[int, int, str]]:
    depth, comma = 1, None
    for end in range(log.end(), len(formula)):
        if formula[end] == "(":
            depth += 1
        elif formula[end] == ")":
            depth -= 1
        elif formula[end] == "," and depth == 1:
            comma = end
        if not depth:
            if log["log"].startswith("IM"):
                return [(*log.span("log"), "IMLOG2")]
            if formula[comma or end : end].strip(", ") == "2":
                return []
            return [(*log.span("log"), "LOG"), (comma or end, end, ",2")]
    return []


def sign_edits(formula: str) -> Iterator[Edit]:
    """Yield the formula with one sign turned, with all but the first turned, and with a minus in front."""
    signs = [(*sign.span(), _turned(formula, sign)) for sign in _tokens(formula, "sign")]
    for chosen in [*([sign] for sign in signs), signs[1:], signs]:
        if chosen:
            yield Edit("sign", _replaced(formula, chosen))
    yield Edit("sign", f"=-({formula[1:]})")


def square_edits(formula: str) -> Iterator[Edit]:
    """Yield a Gini's formula with one more bracket or reference squared, and with them all."""
    ends = [match.end() for match in _UNSQUARED.finditer(formula)]
    if not formula.startswith("=1-") or not ends:
        return
    for chosen in [*([end] for end in ends), ends]:
        yield Edit("square", _replaced(formula, [(end, end, "^2") for end in chosen]))


def _turned(formula: str, sign: re.Match[str]) -> str:
    is_unary = formula[: sign.start()].rstrip()[-1] in "=(,*/^"
    if sign[0] == "+":
        return "-"
    return "" if is_unary else "+"


def swap_edits(formula: str, cells: Sequence[str], numbers: Sequence[str]) -> Iterator[Edit]:
    """Yield the formula with one reference or number changed to one of those that it should read.

    Those that it shouldn't read come first, and each is changed everywhere before it is changed in one place.
    """
    places: dict[str, list[re.Match[str]]] = {}
    for token in _TOKEN.finditer(formula):
        is_base = token["number"] and formula[: token.start()].rstrip()[-1] in ",^"
        if (token["cell"] and not token["end"]) or (token["number"] and not is_base):
            places.setdefault(token[0].replace("$", ""), []).append(token)
    known = {*cells, *numbers}
    everywhere = list(places.items())
    singly = [(old, [token]) for old, tokens in places.items() if len(tokens) > 1 for token in tokens]
    # A count stands twice in its term: before the log, and in it.
    paired = [(old, list(pair)) for old, tokens in places.items() if len(tokens) > 2 for pair in pairwise(tokens)]
    for old, tokens in sorted(everywhere + singly + paired, key=lambda pair: pair[0] in known):
        is_divisor = formula[: tokens[0].start()].rstrip("( ")[-1] == "/"
        is_forced = old in cells and len(places[old]) == 1
        for new in _replacements(tokens[0], cells, numbers, is_divisor):
            if new != old:
                changes = [(*token.span(), _anchored_like(new, token["cell"])) for token in tokens]
                yield Edit("swap", _replaced(formula, changes), old, new, is_divisor, is_forced)


def _replacements(token: re.Match[str], cells: Sequence[str], numbers: Sequence[str], is_divisor: bool) -> list[str]:
    """Return others of a token's own kind. A number may also become the first cell, and a divisor the total."""
    if not token["cell"]:
        return [*numbers, *cells[:1]]
    return [*cells, *numbers[:1]] if is_divisor else list(cells)


def _anchored_like(reference: str, model: str | None) -> str:
    """Return a reference with the dollar signs of the one that it replaces."""
    sheet, mark, address = reference.rpartition("!")
    anchors = _ADDRESS.fullmatch(model or "")
    letters = address.rstrip("0123456789")
    if not anchors or not letters[:1].isalpha():
        return reference
    return f"{sheet}{mark}{anchors[1]}{letters}{anchors[2]}{address.removeprefix(letters)}"


def ranges_in(formula: str) -> list[re.Match[str]]:
    return _tokens(formula, "end")


def with_rows(formula: str, top: int, bottom: int) -> str:
    """Return a formula with each of its ranges over other rows."""
    changes = []
    for token in ranges_in(formula):
        for group, row in (("cell", top), ("end", bottom)):
            changes.append((*token.span(group), re.sub(r"\d+", str(row + 1), token[group])))
    return _replaced(formula, changes)


def range_edits(formula: str) -> Iterator[Edit]:
    """Yield the formula with one end of all its ranges moved along them."""
    tokens = ranges_in(formula)
    if not tokens:
        return
    steps = [step for size in range(1, MOST_CELLS_MISSED + 1) for step in (size, -size)]
    for step, group in product(steps, ("end", "cell")):
        changes = []
        for token in tokens:
            is_down = position(token["cell"])[1] == position(token["end"][1:])[1]
            colon, address = (":", token["end"][1:]) if group == "end" else ("", token["cell"])
            row, column = position(address)
            row, column = (row + step, column) if is_down else (row, column + step)
            changes.append((*token.span(group), colon + _anchored_like(a1(max(row, 0), max(column, 0)), address)))
        yield Edit("range", _replaced(formula, changes), tokens[0][0].replace("$", ""))
