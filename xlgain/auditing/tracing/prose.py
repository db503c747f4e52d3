"""Arithmetic written out as text, such as "Gini = 1 – (2/5)2 – (3/5)2 = 0.48", turned into a formula."""

from __future__ import annotations

import re
from collections.abc import Iterator

from xlgain.auditing.cells import as_number

LONGEST_TEXT = 1_000
MOST_WORDS_IN_NAME = 4
"""A longer text before "= 0.25" is a sentence, and the number may be anything that it mentions."""

_SIGNS = str.maketrans("–—−×·∙⋅•xX\N{ASTERISK OPERATOR}[]{}÷₂", "---********()()/2") | {ord("²"): "^2"}
_FRACTION = r"\d+\s*/\s*\d+"
_LOG = re.compile(
    rf"(?P<name>(?:im)?log|ln|lg)\s*(?:_?(?P<base>2|10)(?=\s*\(|\s+\d))?\s*"
    rf"(?:\(\s*(?P<inner>[\d./ ]+?|\({_FRACTION}\))\s*(?:[,;]\s*(?P<given>2|10)\s*)?\)|(?P<bare>{_FRACTION}|\d*\.\d+))",
    re.IGNORECASE,
)
_BASE_IN_FRONT = re.compile(r"²\s*log", re.IGNORECASE)
_DECIMAL_COMMA = re.compile(r"(?<![\d/.])(\d),(?=\d)")
_DOT_FOR_TIMES = re.compile(r"(?<=\))\s*\.|\.\s*(?=[(A-Za-z])|\s\.\s")
_SQUARE = re.compile(r"\)2(?![\d./])")
_IMPLIED_TIMES = re.compile(r"(?<=[\d)])\s*(?=\(|LOG)|(?<=\))\s*(?=\d)")
_DECIMALS = re.compile(r"\d(\.\d+)?(\s*[-+/]\s*\(?\d(\.\d+)?\)?)+")
_NODE = re.compile(
    r"(?<![^\W\dx])(?P<name>entrop[^\W\d]+|info|gini|[EIH])\s*(?:\(S\)\s*=\s*)?"
    r"(?:\(\[|[([])(?P<counts>\d{1,9}\+?(?:\s*[,;]\s*\d{1,9}[-−+]?)+)(?:\]\)|[])])",
    re.IGNORECASE,
)
_UNIT = re.compile(r"\s*(bits?)?\.?\s*$", re.IGNORECASE)
_ARITHMETIC = re.compile(r"(LOG|[-+*/^().,\d\s])+")


def may_be_working(text: str) -> bool:
    return len(text) <= LONGEST_TEXT and ("=" in text or "≈" in text or "/" in text)


def written_working(text: str) -> Iterator[tuple[str, float | None]]:
    """Yield the formulas that a text may mean, likeliest first, each with the result that the text states.

    >>> list(written_working("Gini = 1 – (2/5)2 – (3/5)2 = 1 – 0.16 – 0.36 = 0.48"))
    [('=1 - (2/5)^2 - (3/5)^2', 0.48)]
    >>> list(written_working("Gain(credit) = 0,048"))
    [('=0.048', 0.048)]
    """
    spelled_out = _NODE.sub(_spelled_out, " ".join(text.split()))
    sides = re.split("[=≈]", _DECIMAL_COMMA.sub(r"\1.", spelled_out))
    stated = as_number(_UNIT.sub("", sides[-1]).translate(_SIGNS)) if len(sides) > 1 else None
    for side in sides:
        # A bare "log" means base 2 to most who write about trees, and base 10 to a calculator.
        formulas = list(dict.fromkeys(_formula(side, base) for base in ("2", "10")))
        if _is_working(formulas[0]):
            yield from (("=" + formula, stated) for formula in formulas)
            return
    if stated is not None and len(sides) == 2 and len(sides[0].split()) <= MOST_WORDS_IN_NAME:
        yield f"={stated!r}", stated


def _is_working(formula: str) -> bool:
    if not _ARITHMETIC.fullmatch(formula):
        return False
    return bool(re.search("[*^]", formula) or ("." in formula and _DECIMALS.fullmatch(formula)))


def _spelled_out(node: re.Match[str]) -> str:
    """Return the working that the textbooks' shorthand for a node stands for, as in "I(9,5)" or "info([9,5])"."""
    counts = [int(count) for count in re.findall(r"\d+", node["counts"])]
    shares = [f"({count}/{sum(counts)})" for count in counts if count]
    if node["name"].lower() == "gini":
        return "(1" + "".join(f"-{share}^2" for share in shares) + ")"
    return "(" + ("".join(f"-{share}*log2{share}" for share in shares) or "0") + ")"


def _formula(side: str, default_base: str) -> str:
    def log(match: re.Match[str]) -> str:
        natural = "2.718281828459045" if match["name"].lower() == "ln" else default_base
        return f"LOG({match['inner'] or match['bare']},{match['base'] or match['given'] or natural})"

    text = _DOT_FOR_TIMES.sub("*", _BASE_IN_FRONT.sub("log2", side).translate(_SIGNS))
    return _IMPLIED_TIMES.sub("*", _LOG.sub(log, _SQUARE.sub(")^2", text))).strip()
