"""Reading, typing in, pasting and recalculating the cells of a Book. Each change gives a new Book."""

from dataclasses import replace
from typing import NamedTuple

import ironcalc
from xlsxwriter.utility import xl_cell_to_rowcol, xl_rowcol_to_cell

from tests.auditing.handmade.exercises import stated


class Place(NamedTuple):
    sheet: str
    row: int
    column: int

    @classmethod
    def at(cls, sheet, address):
        return cls(sheet, *xl_cell_to_rowcol(address))

    @property
    def cell(self):
        return self.row, self.column

    def __repr__(self):
        return f"{self.sheet}!{xl_rowcol_to_cell(*self.cell)}"


def values(book):
    return {Place(sheet.name, *cell): value for sheet in book.sheets for cell, value in sheet.values.items()}


def formulas(book):
    return {Place(sheet.name, *cell): text for sheet in book.sheets for cell, text in sheet.formulas.items()}


def contents(book):
    return values(book) | formulas(book)


def numbers(book):
    """Return the number that each cell shows, be it at the end of a line of text."""
    shown = {place: stated(value) if isinstance(value, str) else value for place, value in values(book).items()}
    return {place: number for place, number in shown.items() if number is not None}


def is_formula(content):
    return isinstance(content, str) and content.startswith("=")


def typed_in(book, changes):
    """Return the book with new contents in some cells, and nothing recalculated. None clears a cell."""
    sheets = {
        sheet.name: replace(sheet, values=dict(sheet.values), formulas=dict(sheet.formulas)) for sheet in book.sheets
    }
    for place, content in changes.items():
        sheet = sheets[place.sheet]
        sheet.values.pop(place.cell, None)
        sheet.formulas.pop(place.cell, None)
        if content is not None:
            (sheet.formulas if is_formula(content) else sheet.values)[place.cell] = content
    return replace(book, sheets=list(sheets.values()))


def pasted(book, decimals=None):
    """Return the book with each formula replaced by its value, in full or rounded."""
    shown = values(book)
    results = {place: shown.get(place) for place in formulas(book)}
    if decimals is not None:
        results |= {place: round(value, decimals) for place, value in results.items() if isinstance(value, float)}
    return typed_in(book, results)


def recalculated(book):
    model = ironcalc.create("book", "en", "UTC", "en")
    model.rename_sheet(0, book.sheets[0].name)
    for sheet in book.sheets[1:]:
        model.add_sheet(sheet.name)
    enter = {str: model.update_cell_with_text, float: model.update_cell_with_number, bool: model.update_cell_with_bool}
    for index, sheet in enumerate(book.sheets):
        for (row, column), value in sheet.values.items():
            enter[type(value)](index, row + 1, column + 1, value)
        for (row, column), formula in sheet.formulas.items():
            model.set_user_input(index, row + 1, column + 1, formula)
    model.evaluate()

    def results(index, sheet):
        return {(row, column): model.get_cell_value(index, row + 1, column + 1) for row, column in sheet.formulas}

    sheets = [replace(sheet, values=sheet.values | results(index, sheet)) for index, sheet in enumerate(book.sheets)]
    return replace(book, sheets=sheets)
