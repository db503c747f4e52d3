"""Slips of the hand in one cell. Each kind yields every way in which it could be made in a formula."""

import re

from .references import STRING, references


def _spliced(formula, span, text):
    return formula[: span[0]] + text + formula[span[1] :]


def _matches(pattern, formula):
    """Return the matches that lie outside strings and references."""
    masked = re.sub(STRING, lambda match: "_" * len(match[0]), formula)
    for start, end in references(formula, None):
        masked = _spliced(masked, (start, end), "_" * (end - start))
    return list(re.finditer(pattern, masked))


def _end(formula, start, stops):
    """Return where the first of `stops`, or else the closing bracket, comes at the depth of `start`."""
    depth = 0
    for index in range(start, len(formula)):
        character = formula[index]
        is_unary = character in "+-" and formula[index - 1] in "*/^"
        if depth == 0 and not is_unary and character in f"{stops})":
            return index
        depth += (character == "(") - (character == ")")
    return len(formula)


def _shifted(formula, rows, columns):
    for span, old in references(formula, None).items():
        for step in (-1, 1):
            down, across = step * rows, step * columns
            new = old._replace(
                top=old.top + down, bottom=old.bottom + down, left=old.left + across, right=old.right + across
            )
            if min(new.top, new.left) >= 0:
                yield _spliced(formula, span, new.spelled(None))


def row_out(formula):
    return _shifted(formula, 1, 0)


def column_out(formula):
    return _shifted(formula, 0, 1)


def sign(formula):
    for match in _matches("[+-]", formula):
        is_unary = formula[match.start() - 1] in "=(,*"
        yield _spliced(formula, match.span(), "-" if match[0] == "+" else "" if is_unary else "+")


def digit(formula):
    for match in _matches(r"(?<![\w.])\d+(?![\w.])", formula):
        for number in (int(match[0]) - 1, int(match[0]) + 1):
            if number > 0:
                yield _spliced(formula, match.span(), str(number))


def log_base(formula):
    for match in _matches(r"\bLOG\(", formula):
        comma = _end(formula, match.end(), ",")
        if formula.startswith(",2)", comma):
            yield _spliced(formula, (comma, comma + 2), "")
    for match in _matches(r"/(LN|LOG|LOG10)\(2\)", formula):
        yield _spliced(formula, match.span(), "")
    for match in _matches("IMLOG2", formula):
        yield _spliced(formula, match.span(), "IMLOG10")


def dropped_term(formula):
    for match in _matches(r"(?<=[\w) ])[+-]", formula):
        yield _spliced(formula, (match.start(), _end(formula, match.end(), "+-,")), "")
    for (start, end), area in references(formula, None).items():
        if formula.endswith("SUM(", 0, start) and area.corners[0] != area.corners[1]:
            shorter = area._replace(bottom=max(area.top, area.bottom - 1), right=max(area.left, area.right - 1))
            yield _spliced(formula, (start, end), shorter.spelled(None))


IN_FORMULAS = {slip.__name__: slip for slip in (row_out, column_out, sign, digit, log_base, dropped_term)}
TYPED_OVER = "typed_over"
HAND_SLIPS = (*IN_FORMULAS, TYPED_OVER)
