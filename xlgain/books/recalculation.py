"""Calculating the formulas of a file that was saved without their results."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby

import formualizer

from xlgain.core.functions import MEASURES
from xlgain.files.limits import CELLS_PER_ALLOWANCE, MAX_FORMULA_LENGTH
from xlgain.files.workers import run_apart

from .address import a1, quote_sheet
from .book import EPOCH, Book, Cell, Sheet, Value
from .engine import OMITTED, ORDINARY, WHOLE_COLUMN, from_engine, knows, new_engine, to_engine
from .references import mover

Place = tuple[str, Cell]
Results = dict[Place, Value | None]

_TOKEN = re.compile(
    r"""(?P<text>"[^"]*"|\#[A-Z/0]+[!?]?)
    | (?P<call>(?:(?:'[^']*'|\[\d+\]|[\w.]+)!)?[A-Za-z_][\w.]*)\(
    | (?P<number>(?:\d+\.?\d*|\.\d+)(?:[Ee][-+]?\d+)?(?![\d:]))
    | (?P<operand>(?:'[^']*'|\[(?:[^][]|\[[^]]*\])*\]|[\w.$!:\\])+)
    | (?P<other>.)""",
    re.VERBOSE | re.DOTALL,
)
_ADD_IN = re.compile(r"^.*!|^_xldudf_(?:xlgain_)?|^_xll\.|^_xludf\.", re.IGNORECASE)
_COLUMNS = re.compile(r"(?:.*!)?\$?[A-Z]{1,3}:\$?[A-Z]{1,3}", re.IGNORECASE)
_ADDRESS = re.compile(r"(?:\$?[A-Z]{1,3}\$?\d+|\$?[A-Z]{1,3}(?=:)|(?<=:)\$?[A-Z]{1,3}|\$?\d+|:)*", re.IGNORECASE)
_THIS_ROW = re.compile(r"(.*?)\[\[#this row\], ?\[([^]]*)\]\]")
_COMMA_CRITERION = re.compile(r'"[<>=]+ ?-?\d+,\d+"')
"""What ">=3,8" counts depends on the language of the author's computer."""
_STAND_INS: tuple[Value, ...] = ("#N/A", 0.3719)
_DEEPEST_NAME = 20
_MOST_ARRAY_CELLS = 100_000


class _BeyondEngineError(Exception):
    """A formula uses a function, a name or another file that the engine doesn't have."""


def recalculate(file: str, book: Book, stale: dict[str, list[Cell]]) -> Book:
    """Fill in the results of the given formulas. One that can't be worked out for certain is left blank."""
    sheets = {sheet.name: sheet for sheet in book.sheets}
    places = [(name, cell) for name, cells in stale.items() for cell in cells if cell in sheets[name].formulas]
    before = [sheets[name].values.pop(cell, "") for name, cell in places]
    cells = len(places) + sum(len(sheet.values) for sheet in book.sheets)
    # The engine ends its whole process when it runs out of memory, and nothing can interrupt it.
    results = run_apart(partial(_results, places=places), book, file, allowances=1 + cells // CELLS_PER_ALLOWANCE)
    for (name, cell), result in results.items():
        sheets[name].values.pop(cell, None)
        if result is None:
            sheets[name].unknown.add(cell)
        elif result != "":
            sheets[name].values[cell] = result
    notes = []
    if any(results[place] != saved for place, saved in zip(places, before, strict=True)):
        notes.append("The file was saved without the results of its formulas, so they were calculated.")
    if unknown := sum(len(sheet.unknown) for sheet in book.sheets):
        notes.append(f"{unknown:,} of them could not be; open the file in a spreadsheet and save it again.")
    return replace(book, notes=[*book.notes, *notes])


def _results(book: Book, places: list[Place]) -> Results:
    sheets = {sheet.name: sheet for sheet in book.sheets}
    speller = _Speller(book)
    formulas: dict[Place, str] = {}
    beyond: list[Place] = []
    for name, cell in places:
        try:
            formulas[name, cell] = "=" + speller.spell(sheets[name].formulas[cell], name, cell)
        except _BeyondEngineError:
            beyond += [(name, inner) for inner in _filled(sheets[name], cell)]
    filled = [(name, inner) for name, cell in places for inner in _filled(sheets[name], cell)]
    try:
        engine = _loaded(book, formulas, set(filled))
        results = _run(engine, beyond, "#N/A", filled)
        beyond += [place for place, result in results.items() if result is None]
        if not beyond:
            return results
        # IFERROR would hide an unknown input, so try two: a result that is the same for both doesn't rest on it.
        one, other = (_run(engine, beyond, stand_in, filled) for stand_in in _STAND_INS)
    except (formualizer.ExcelEvaluationError, formualizer.FormualizerHostError, RuntimeError, ValueError):
        return dict.fromkeys(filled)
    return {place: result if result == other[place] else None for place, result in one.items()}


def _filled(sheet: Sheet, cell: Cell) -> Iterator[Cell]:
    top, left, bottom, right = sheet.arrays.get(cell, (*cell, *cell))
    if (bottom - top + 1) * (right - left + 1) > _MOST_ARRAY_CELLS:
        bottom, right = top, left
    return ((row, column) for row in range(top, bottom + 1) for column in range(left, right + 1))


def _loaded(book: Book, formulas: dict[Place, str], filled: set[Place]) -> formualizer.Workbook:
    engine = new_engine(from_1904=book.epoch != EPOCH)
    for sheet in book.sheets:
        engine.add_sheet(sheet.name)
        given = sorted((cell[::-1], value) for cell, value in sheet.values.items() if (sheet.name, cell) not in filled)
        # A call for each unbroken run down a column takes a fraction of the time of a call for each cell.
        for _, group in groupby(enumerate(given), lambda item: (item[1][0][0], item[1][0][1] - item[0])):
            run = [entry for _, entry in group]
            column, row = run[0][0]
            engine.set_values_batch(sheet.name, row + 1, column + 1, [[to_engine(value)] for _, value in run])
    for table in book.tables:
        top, left, bottom, right = (edge + 1 for edge in table.area)
        rows = {"header_row": bool(table.heading_rows), "totals_row": bool(table.totals_rows)}
        engine.add_table(table.name, table.sheet, (top, left, bottom, right), list(table.columns), **rows)
    for (name, (row, column)), formula in formulas.items():
        engine.set_formula(name, row + 1, column + 1, formula)
    return engine


def _run(engine: formualizer.Workbook, beyond: list[Place], stand_in: Value, places: list[Place]) -> Results:
    for name, (row, column) in beyond:
        engine.set_value(name, row + 1, column + 1, to_engine(stand_in))
    engine.evaluate_all()
    return {(name, cell): from_engine(engine.get_value(name, cell[0] + 1, cell[1] + 1)) for name, cell in places}


class _Speller:
    """Rewrites formulas for the engine: names become what they stand for, and add-ins' prefixes go."""

    def __init__(self, book: Book) -> None:
        self.names = {((name.sheet or "").lower(), name.name.lower()): name.formula for name in book.names}
        self.sheets = {sheet.name.lower() for sheet in book.sheets}
        self.tables = {table.name.lower(): table for table in book.tables}

    def spell(self, formula: str, sheet: str, cell: Cell, depth: int = 0) -> str:
        pieces: list[str] = []
        brackets: list[list[int] | None] = []  # For a call of a measure, where in `pieces` each argument starts.
        for match in _TOKEN.finditer(formula, 1):
            piece = match[0]
            if match.lastgroup == "call":
                function = _function(match["call"])
                piece = f"{function}("
                brackets.append([len(pieces) + 1] if function in MEASURES else None)
            elif match.lastgroup == "operand":
                piece = self._operand(piece, sheet, cell, depth)
            elif _COMMA_CRITERION.fullmatch(piece):
                raise _BeyondEngineError
            elif piece in "({":
                brackets.append(None)
            elif piece == "," and brackets and (starts := brackets[-1]):
                starts.append(len(pieces) + 1)
            elif piece in ")}" and brackets and (starts := brackets.pop()):
                piece = f',"{_letters(pieces, starts)}")'
            pieces.append(piece)
        spelled = "".join(pieces)
        if len(spelled) > 4 * MAX_FORMULA_LENGTH:
            raise _BeyondEngineError
        return spelled

    def _operand(self, operand: str, sheet: str, cell: Cell, depth: int) -> str:
        owner, _, local = operand.lower().rpartition("!")
        owner = owner[1:-1].replace("''", "'") if owner.startswith("'") else owner
        if owner and owner not in self.sheets:
            raise _BeyondEngineError
        meaning = self.names.get((owner or sheet.lower(), local)) or self.names.get(("", local))
        if meaning and depth < _DEEPEST_NAME:
            # A name's relative references are stored as seen from A1.
            spelled = self.spell(mover(meaning)(*cell), sheet, cell, depth + 1)
            return spelled if (only := _TOKEN.fullmatch(spelled)) and only.lastgroup == "operand" else f"({spelled})"
        if (this_row := _THIS_ROW.fullmatch(local)) and (table := self.tables.get(this_row[1])):
            columns = [column.lower() for column in table.columns]
            if this_row[2] in columns:
                return f"{quote_sheet(table.sheet)}!{a1(cell[0], table.area.left + columns.index(this_row[2]))}"
        known = local in ("true", "false") or local.startswith("_xlpm.") or local.partition("[")[0] in self.tables
        if known or _ADDRESS.fullmatch(local):
            return operand
        raise _BeyondEngineError


def _function(name: str) -> str:
    plain = _ADD_IN.sub("", name).upper()
    if plain not in MEASURES and not knows(plain):
        raise _BeyondEngineError
    return plain


def _letters(pieces: list[str], starts: list[int]) -> str:
    ends = [start - 1 for start in starts[1:]] + [len(pieces)]
    arguments = ["".join(pieces[start:end]).strip() for start, end in zip(starts, ends, strict=True)]
    return "".join(
        OMITTED if not text else WHOLE_COLUMN if _COLUMNS.fullmatch(text) else ORDINARY for text in arguments
    )
