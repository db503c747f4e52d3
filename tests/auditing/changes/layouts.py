"""Changes of layout that leave every number as it was.

Each takes a Book, a Random and an Outline of its working, and gives a Changed. Nothing is recalculated: a change that
could alter a result raises Unfaithful.
"""

import re
from bisect import bisect_right
from dataclasses import replace
from functools import partial
from itertools import product
from typing import NamedTuple

from tests.auditing.handmade.cases import LANGUAGES
from xlgain.books.address import Area
from xlgain.books.book import Book, Sheet

from .cells import Place, contents, formulas, numbers, typed_in, values
from .references import LAST_COLUMN, LAST_ROW, STRING, Reference, all_references, functions, rewritten

READ_POSITIONS = set("ADDRESS ANCHORARRAY CELL COLUMN GETPIVOTDATA INDIRECT OFFSET ROW".split())
READ_SHAPES = set(
    "CHOOSECOLS CHOOSEROWS COLUMNS DCOUNT DCOUNTA DROP DSUM FILTER FREQUENCY HLOOKUP HSTACK INDEX LINEST LOOKUP MMULT "
    "ROWS SEQUENCE SORT SORTBY STOCKHISTORY SUBTOTAL TAKE TOCOL TOROW UNIQUE VLOOKUP VSTACK".split()
)
READ_LETTERS = set(
    "CELL CHAR CODE CONCAT CONCATENATE EXACT FIND GETPIVOTDATA INDIRECT LEFT LEN LOOKUP MID REPLACE RIGHT SEARCH SORT "
    "STOCKHISTORY SUBSTITUTE TEXT TEXTJOIN".split()
)
NEW_SHEET = "Moved here"


class Unfaithful(Exception):
    """The change can't be made to this workbook with its results sure to stay the same."""


class Outline(NamedTuple):
    working: set
    """The cells of working, which are not labels even where they are text."""
    gains: dict
    """The gains to list in a recap, each with its name."""


class Changed(NamedTuple):
    book: Book
    origins: dict
    """For each cell of the new book, the cell of the old that it is or that it copies."""


def _refuse(book, names):
    if used := functions(book) & names:
        raise Unfaithful(f"it uses {', '.join(sorted(used))}")


def _in_place(book):
    return Changed(book, {place: place for place in contents(book)})


# Moving cells


def _moved(book, move, *, new_sheets=()):
    """Return the book with its cells moved. `move` takes a Reference, which may be one cell, to its new place."""
    _refuse(book, READ_POSITIONS)

    def place_of(sheet, cell):
        return move(Reference(sheet.name, *cell, *cell)).corners[0]

    def area_of(sheet, area):
        new = move(Reference(sheet.name, *area))
        return new.sheet, Area(new.top, new.left, new.bottom, new.right)

    sheets = {sheet.name: Sheet(sheet.name, sheet.hidden) for sheet in book.sheets}
    sheets |= {name: Sheet(name) for name in new_sheets}
    origins = {}
    for old in book.sheets:
        for cell in sorted({*old.values, *old.formulas}):
            place = place_of(old, cell)
            origins[place], new = Place(old.name, *cell), sheets[place.sheet]
            if cell in old.values:
                new.values[place.cell] = old.values[cell]
            if cell in old.formulas:
                new.formulas[place.cell] = rewritten(old.formulas[cell], old.name, new.name, move)
            if cell in old.formats:
                new.formats[place.cell] = old.formats[cell]
            if cell in old.arrays:
                new.arrays[place.cell] = area_of(old, old.arrays[cell])[1]
            if cell in old.unknown:
                new.unknown.add(place.cell)
        for name, area in map(partial(area_of, old), old.merged):
            sheets[name].merged.append(area)
    names = [replace(name, formula=rewritten(name.formula, name.sheet, None, move)) for name in book.names]
    return Changed(replace(book, sheets=list(sheets.values()), names=names), origins)


def _areas(book):
    """Return every rectangle that has to stay in one piece."""
    shapes = {Reference(sheet.name, *area) for sheet in book.sheets for area in [*sheet.merged, *sheet.arrays.values()]}
    return shapes | all_references(book)


def _gaps(random, filled, spans):
    """Return the rows, or the columns, before which a blank one is to go."""
    free = [line for line in sorted(filled) if not any(first < line <= last for first, last in spans)]
    return sorted(random.sample(free, min(len(free), 1 + len(filled) // 5)))


def blanks_inserted(book, random, outline):
    rigid = [area for area in _areas(book) if not area.may_stretch]
    gaps = {}
    for sheet in book.sheets:
        areas = [area for area in rigid if area.sheet == sheet.name]
        tall = {(area.top, area.bottom) for area in areas if not area.is_whole_columns}
        wide = {(area.left, area.right) for area in areas if not area.is_whole_rows}
        gaps[sheet.name] = (
            _gaps(random, {row for row, _ in sheet.values}, tall),
            _gaps(random, {column for _, column in sheet.values}, wide),
        )

    def move(area):
        rows, columns = gaps[area.sheet]
        if not area.is_whole_columns:
            area = area._replace(top=_past(rows, area.top), bottom=_past(rows, area.bottom))
        if not area.is_whole_rows:
            area = area._replace(left=_past(columns, area.left), right=_past(columns, area.right))
        return area

    return _moved(book, move)


def _past(gaps, line):
    return line + bisect_right(gaps, line)


def transposed(book, random, outline):
    _refuse(book, READ_SHAPES)
    if any("{" in re.sub(STRING, "", formula) for formula in formulas(book).values()):
        raise Unfaithful("it has an array constant")

    def move(area):
        if area.bottom > LAST_COLUMN and not area.is_whole_columns:
            raise Unfaithful("it has more rows than a sheet has columns")
        return area._replace(
            top=area.left,
            left=area.top,
            bottom=LAST_ROW if area.is_whole_rows else area.right,
            right=min(area.bottom, LAST_COLUMN),
            anchors=tuple(corner[::-1] for corner in area.anchors),
        )

    return _moved(book, move)


def _blocks(book):
    """Yield the rectangle round each group of cells that touch."""
    unseen = set(contents(book))
    for start in sorted(unseen):
        if start not in unseen:
            continue
        unseen.remove(start)
        group = [start]
        for sheet, row, column in group:
            near = {Place(sheet, row + down, column + across) for down, across in product((-1, 0, 1), repeat=2)}
            group += near & unseen
            unseen -= near
        _, rows, columns = zip(*group, strict=True)
        yield Reference(start.sheet, min(rows), min(columns), max(rows), max(columns))


def _free_corner(book, random, sheet, height, width):
    """Return the top left of an empty rectangle, below or beside a sheet's cells, that no formula reads."""
    _, rows, columns = zip(*(place for place in contents(book) if place.sheet == sheet), strict=True)
    below, beside = max(rows) + random.randint(2, 4), max(columns) + random.randint(2, 4)
    corners = [(below, random.randint(min(columns), max(columns))), (random.randint(min(rows), max(rows)), beside)]
    areas = _areas(book)
    for top, left in [*random.sample(corners, 2), (below, beside)]:
        if not any(Reference(sheet, top, left, top + height - 1, left + width - 1).meets(area) for area in areas):
            return Place(sheet, top, left)
    raise Unfaithful("its formulas read the cells all round it")


def block_moved(book, random, outline, *, to_new_sheet=False):
    areas = _areas(book)
    whole = [
        block
        for block in _blocks(book)
        if all(all(map(block.holds, area.corners)) for area in areas if area.meets(block))
    ]
    if not whole or (to_new_sheet and any(name.sheet for name in book.names)):
        raise Unfaithful("no block can be moved whole")
    block = random.choice([block for block in whole if any(map(block.holds, outline.working))] or whole)
    if to_new_sheet:
        corner = Place(NEW_SHEET, random.randint(0, 3), random.randint(0, 3))
    else:
        corner = _free_corner(book, random, block.sheet, block.bottom - block.top + 1, block.right - block.left + 1)
    down, across = corner.row - block.top, corner.column - block.left

    def move(area):
        if not area.meets(block):
            return area
        return area._replace(
            sheet=corner.sheet,
            top=area.top + down,
            left=area.left + across,
            bottom=area.bottom + down,
            right=area.right + across,
        )

    return _moved(book, move, new_sheets=[NEW_SHEET] if to_new_sheet else [])


# Adding cells


def recap_added(book, random, outline, *, named):
    """Type the gains again to three decimals, the highest first."""
    if not outline.gains:
        raise Unfaithful("it has no gains")
    shown = numbers(book)
    order = sorted(outline.gains, key=shown.get, reverse=True)
    sheet, top, left = _free_corner(book, random, order[0].sheet, len(order) + 1, 2)
    copies = {Place(sheet, row, left + 1): gain for row, gain in enumerate(order, top + 1)}
    cells = {place: round(shown[gain], 3) for place, gain in copies.items()}
    cells[Place(sheet, top, left + 1)] = "Gain"
    if named:
        cells[Place(sheet, top, left)] = "Attribute"
        cells |= {place._replace(column=left): outline.gains[gain] for place, gain in copies.items()}
    new = _in_place(typed_in(book, cells))
    return new._replace(origins=new.origins | copies)


# Changing the words


def _is_wording(value):
    """Say whether a value is text other than an error, a truth value or a number."""
    pattern = r"#.*[!?A]|TRUE|FALSE|[<>=]*[-+]?[\d.,]+(E[-+]?\d+)?%?"
    return isinstance(value, str) and not re.fullmatch(pattern, value.strip(), re.IGNORECASE)


def labels_removed(book, random, outline):
    _refuse(book, READ_POSITIONS)
    read = all_references(book) | {Reference(one.name, *area) for one in book.sheets for area in one.arrays.values()}
    labels = [place for place, value in values(book).items() if _is_wording(value)]
    unread = {place for place in labels if not any(area.holds(place) for area in read)}
    return _in_place(typed_in(book, dict.fromkeys(unread - outline.working - set(formulas(book)))))


def _strings(book):
    return [text[1:-1] for formula in formulas(book).values() for text in re.findall(STRING, formula)]


def _wording(book):
    return "\n".join(text for text in [*values(book).values(), *_strings(book)] if _is_wording(text))


def _phrases(phrases):
    either = "|".join(map(re.escape, sorted(phrases, key=len, reverse=True)))
    return re.compile(rf"(?<![^\W\d_])(?:{either})(?![^\W\d_])", re.IGNORECASE)


def _reworded(book, glossary):
    """Replace each phrase of a glossary, which is in lower case, in the cells and in the strings of formulas."""
    _refuse(book, READ_LETTERS)
    joins_words = any("&" in re.sub(r'"[<>=]+"\s*&', "", formula) for formula in formulas(book).values())
    if joins_words or any(re.search(r"\w[*?]|[*?]\w", text) for text in _strings(book)):
        raise Unfaithful("its formulas work on parts of words")
    if not glossary:
        raise Unfaithful("it has no words to replace")
    pattern = _phrases(glossary)

    def in_same_case(match):
        new = glossary.get(match[0].lower(), match[0])
        return new.capitalize() if match[0][0].isupper() else new

    def reword(value):
        return pattern.sub(in_same_case, value) if _is_wording(value) else value

    def reword_strings(formula):
        return re.sub(STRING, lambda match: f'"{reword(match[0][1:-1])}"', formula)

    sheets = [
        replace(
            sheet,
            values={cell: reword(value) for cell, value in sheet.values.items()},
            formulas={cell: reword_strings(formula) for cell, formula in sheet.formulas.items()},
        )
        for sheet in book.sheets
    ]
    return _in_place(replace(book, sheets=sheets))


def _vocabulary(language):
    labels = [label for name, listed in language.attributes.items() for label in (name, *listed)]
    return [phrase.lower() for phrase in (*labels, language.target, *language.classes, *language.words.values())]


def translated(book, random, outline):
    """Put the words of the generator's language that fits the book best into another of its languages."""
    wording = _wording(book)

    def used(language):
        return {match.lower() for match in _phrases(_vocabulary(language)).findall(wording) if not match.isdigit()}

    source = max(LANGUAGES.values(), key=lambda language: len(used(language)))
    target = random.choice([one for name, one in LANGUAGES.items() if one is not source and name != "misleading"])
    pairs, present = zip(_vocabulary(source), _vocabulary(target), strict=True), used(source)
    # Two labels must not become one, and a lone letter may be a symbol, as in "I(2,3)".
    taken = used(target)
    glossary = {old: new for old, new in pairs if old in present and new not in taken and not _is_symbol(old)}
    return _reworded(book, glossary)


def _is_symbol(word):
    return (len(word) == 1 and word.isascii()) or word in ("log", "ln")


def nonsense_words(book, random, outline):
    words = sorted(word for word in set(re.findall(r"[^\W\d_]+", _wording(book).lower())) if not _is_symbol(word))
    syllables = ["".join(pair) for pair in product("bdfkmpvz", "aeiou")]
    made_up = set()
    while len(made_up) < len(words):
        made_up.add("".join(random.choices(syllables, k=3)))
    return _reworded(book, dict(zip(words, random.sample(sorted(made_up), len(words)), strict=True)))


CHANGES = {
    "blanks_inserted": blanks_inserted,
    "transposed": transposed,
    "block_moved": block_moved,
    "block_on_new_sheet": partial(block_moved, to_new_sheet=True),
    "named_recap": partial(recap_added, named=True),
    "nameless_recap": partial(recap_added, named=False),
    "labels_removed": labels_removed,
    "translated": translated,
    "nonsense_words": nonsense_words,
}
