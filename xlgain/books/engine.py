"""formualizer, the calculation engine, with this product's functions added and some of its own mended."""

import math
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import formualizer

from xlgain.core.errors import ErrorCellError, InputError
from xlgain.core.functions import MEASURES
from xlgain.core.ranges import Range

from .book import Value

OMITTED, WHOLE_COLUMN, ORDINARY = "o", "w", "-"
"""The engine passes an omitted argument as 0 and `A:A` as any other range, so each call of a measure is given a last
argument that has one of these letters for each of the others."""

_CODES = {"Div": "#DIV/0!", "Value": "#VALUE!", "Ref": "#REF!", "Num": "#NUM!", "Na": "#N/A", "Null": "#NULL!"}
_KINDS = {code: kind for kind, code in _CODES.items()}
_LONGEST_TEXT = 32_767
"""Excel gives #VALUE! for a longer result. The engine has no limit."""


def new_engine(*, from_1904: bool = False) -> formualizer.Workbook:
    """Return an empty workbook."""
    settings = formualizer.EvaluationConfig()
    settings.enable_parallel = False
    settings.date_system = "1904" if from_1904 else "1900"
    engine = formualizer.Workbook(config=formualizer.WorkbookConfig(eval_config=settings, enable_changelog=False))
    engine.set_temporal_egress("serial")
    for name, measure in MEASURES.items():
        engine.register_function(name, partial(_call_measure, measure))
    # Its own versions of these fail on arrays, which is how SUMPRODUCT gives an entropy.
    for name, single in {"LOG": _log, "LN": _ln, "LOG10": _log}.items():
        engine.register_function(name, partial(_over_arrays, single), min_args=1, allow_override_builtin=True)
    return engine


@cache
def knows(function: str) -> bool:
    """Say whether the engine has a function."""
    engine = new_engine()
    engine.add_sheet("probe")
    try:
        engine.set_formula("probe", 1, 1, f"={function}()")
        result = engine.evaluate_cell("probe", 1, 1)
    except formualizer.ExcelEvaluationError:
        return False
    return not (isinstance(result, dict) and result["kind"] in ("Name", "NImpl"))


def to_engine(value: Value) -> Any:
    """Return a cell's value as the engine takes it."""
    if isinstance(value, str) and value in _KINDS:
        return formualizer.LiteralValue.error(_KINDS[value], "")
    return value


def from_engine(result: object) -> Value | None:
    """Return a result as a cell holds it, or None if the engine could not work it out."""
    if isinstance(result, dict):
        return _CODES.get(result["kind"])
    if isinstance(result, str) and len(result) > _LONGEST_TEXT:
        return "#VALUE!"
    if isinstance(result, str | bool):
        return result
    if isinstance(result, int | float):
        return float(result) if math.isfinite(result) else "#NUM!"
    return None


def _call_measure(measure: Callable[..., float], *given: Any) -> Any:
    *arguments, letters = given or ("",)
    if not 1 <= len(arguments) <= measure.__code__.co_argcount:
        return to_engine("#VALUE!")
    try:
        return measure(*map(_argument, arguments, letters))
    except InputError as error:
        return formualizer.LiteralValue.error(_KINDS.get(error.code, "Name"), "")


def _argument(given: Any, letter: str) -> Range | None:
    if letter == OMITTED:
        return None
    rows = given if isinstance(given, list) else [[given]]
    cells = [[(from_engine(cell) or "#NAME?") if isinstance(cell, dict) else cell for cell in row] for row in rows]
    return Range(cells, whole_column=letter == WHOLE_COLUMN)


def _over_arrays(single: Callable[..., float], *arguments: Any) -> Any:
    shape = next((argument for argument in arguments if isinstance(argument, list)), None)
    if shape is not None:
        return [
            [
                _over_arrays(single, *(_at(argument, row, column) for argument in arguments))
                for column in range(len(line))
            ]
            for row, line in enumerate(shape)
        ]
    try:
        return single(*map(_number, arguments))
    except ErrorCellError as error:
        return formualizer.LiteralValue.error(_KINDS.get(error.code, "Name"), "")
    except ZeroDivisionError:
        return to_engine("#DIV/0!")
    except (ValueError, TypeError):
        return to_engine("#NUM!")


def _at(argument: Any, row: int, column: int) -> Any:
    if not isinstance(argument, list):
        return argument
    line = argument[row % len(argument)]
    return line[column % len(line)]


def _number(cell: Any) -> float:
    if isinstance(cell, dict):
        raise ErrorCellError(_CODES.get(cell["kind"], "#NAME?"))
    try:
        return float(cell or 0)
    except ValueError:
        raise ErrorCellError("#VALUE!") from None


def _log(number: float, base: float = 10) -> float:
    return math.log2(number) / math.log2(base)


def _ln(number: float) -> float:
    return math.log(number)
