"""Working that has no table of counts for each attribute: shares alone, a scan of thresholds, and lines of text."""

import re
from dataclasses import dataclass, replace
from functools import partial
from io import BytesIO
from itertools import pairwise
from random import Random

import ironcalc
import xlsxwriter
from scipy.stats import entropy
from xlsxwriter.utility import xl_range_abs, xl_rowcol_to_cell

from . import spellings
from .cases import LANGUAGES, draw_root
from .layouts import Key
from .workbook import SHEET

DECIMALS = 3
_STATED = re.compile(r"(?<== )-?\d+(\.\d+)?$")


@dataclass(frozen=True)
class Exercise:
    """A workbook of one sheet, and the truth about it. Its cells go by address, as those of a Handmade do."""

    content: bytes
    values: dict
    """What each cell of working shows. For a line of text, that is the number at its end."""
    truth: dict
    keys: dict
    tables: dict
    """The class counts of the branches of each split, whether or not the sheet shows them."""
    measure: str
    places: int | None
    blamed: frozenset = frozenset()


def stated(line):
    """Return the number that a line of text ends with, or None."""
    match = _STATED.search(line)
    return float(match[0]) if match else None


def restated(line, number):
    return _STATED.sub(f"{number:.{DECIMALS}f}", line)


class _Page:
    """Rows of cells in the making. A cell is None, a label, or the key of a number, as in a layout."""

    def __init__(self, random, rows, *, across=False):
        top, left = random.randint(0, 3), random.randint(0, 2)
        cells = {
            (top + column, left + row) if across else (top + row, left + column): cell
            for row, line in enumerate(rows)
            for column, cell in enumerate(line)
            if cell is not None
        }
        self.places = {cell: place for place, cell in cells.items() if isinstance(cell, Key)}
        self.contents = {place: cell for place, cell in cells.items() if not isinstance(cell, Key)}

    def __getitem__(self, key):
        return xl_rowcol_to_cell(*self.places[key])

    def __setitem__(self, key, content):
        self.contents[self.places[key]] = content

    def anchored(self, key):
        return xl_rowcol_to_cell(*self.places[key], True, True)

    def calculated(self):
        model = ironcalc.create("book", "en", "UTC", "en")
        for (row, column), content in self.contents.items():
            model.set_user_input(0, row + 1, column + 1, str(content))
        model.evaluate()
        return {(row, column): model.get_cell_value(0, row + 1, column + 1) for row, column in self.contents}

    def finished(self, tables, measure, places):
        values, output = self.calculated(), BytesIO()
        with xlsxwriter.Workbook(output, {"in_memory": True}) as book:
            sheet = book.add_worksheet(SHEET)
            sheet.set_column(0, 30, 14)
            for place, content in self.contents.items():
                if str(content).startswith("="):
                    sheet.write_formula(*place, content, None, values[place])
                else:
                    sheet.write(*place, content)
        shown = {self[key]: values[place] for key, place in self.places.items()}
        shown = {cell: stated(value) if isinstance(value, str) else value for cell, value in shown.items()}
        return Exercise(
            output.getvalue(), shown, shown, {self[key]: key for key in self.places}, tables, measure, places
        )


def _draw(random):
    language = random.choice([language for name, language in LANGUAGES.items() if name != "misleading"])
    node = draw_root(random, language, random.choice([2, 2, 3]))
    tables = {name: [node.counts(name, value) for value in node.values(name)] for name in node.attributes}
    return language.words, node, tables


def _share_rows(node, words, measure):
    def heading(name):
        steps = [f"{words[step]} {label}" for step in ("share", "term") for label in node.classes]
        return [name, *steps, words[measure]]

    def line(name=None, value=None):
        steps = [Key(step, name, value, label) for step in ("share", "term") for label in node.classes]
        return [value or node.target, *steps, Key("impurity", name, value)]

    rows = [heading(None), line(), []]
    for name in node.attributes:
        rows.append([*heading(name), words["weight"], words["part"]])
        rows += [[*line(name, one), Key("weight", name, one), Key("part", name, one)] for one in node.values(name)]
        rows += [[words[score], Key(score, name)] for score in ("weighted", "gain")] + [[]]
    return rows


def shares(random, *, across):
    """No counts: shares and weights typed to three decimals, and a cell for each term."""
    words, node, tables = _draw(random)
    measure = random.choice(["entropy", "entropy", "gini"])
    log = random.choice(list(spellings.LOGS.values()))
    page = _Page(random, _share_rows(node, words, measure), across=across)
    for branch in [(None, None), *node.branches()]:
        counts = node.counts(*branch)
        for label, count in zip(node.classes, counts, strict=True):
            share, term = Key("share", *branch, label), Key("term", *branch, label)
            page[share] = round(count / sum(counts), DECIMALS)
            if measure == "gini":
                page[term] = f"={page[share]}^2"
            else:
                page[term] = f"=-{spellings.term(page[share], log)}" if count else 0
        terms = "+".join(page[Key("term", *branch, label)] for label in node.classes)
        page[Key("impurity", *branch)] = f"=1-({terms})" if measure == "gini" else f"={terms}"
    for branch in node.branches():
        page[Key("weight", *branch)] = round(sum(node.counts(*branch)) / len(node.rows), DECIMALS)
        page[Key("part", *branch)] = f"={page[Key('weight', *branch)]}*{page[Key('impurity', *branch)]}"
    for name in node.attributes:
        parts = [page[Key("part", name, value)] for value in node.values(name)]
        page[Key("weighted", name)] = f"=SUM({parts[0]}:{parts[-1]})"
        page[Key("gain", name)] = f"={page.anchored(Key('impurity'))}-{page[Key('weighted', name)]}"
    return page.finished(tables, measure, DECIMALS)


_SIDES = ("<=", ">")


def _scan_rows(node, words, measure, cuts):
    def heading(side=""):
        return [f"{side} {word}".strip() for word in (*node.classes, words["size"], words[measure])]

    def line(*branch):
        counts = [Key("count", *(branch or (None, None)), label) for label in node.classes]
        return [*counts, Key("size", *branch), Key("impurity", *branch)]

    rows = [[None, *heading()], [node.target, *line()], []]
    rows.append([node.attributes[0], *heading("<="), *heading(">"), words["weighted"], words["gain"]])
    for cut in cuts:
        rows.append([Key("cut", cut), *line(cut, "<="), *line(cut, ">"), Key("weighted", cut), Key("gain", cut)])
    return rows


def _add_cases(page, headings, cases):
    """Put the raw rows to the right of the working, and return the range of each of their columns."""
    left = max(column for _, column in page.places.values()) + 2
    for row, line in enumerate([headings, *cases]):
        page.contents |= {(row, column): cell for column, cell in enumerate(line, left)}
    return [xl_range_abs(1, column, len(cases), column) for column in (left, left + 1)]


def scan(random):
    """One row for each threshold of a measured attribute, with the counts on its left and right side by side."""
    words, node, _ = _draw(random)
    measure = random.choice(["entropy", "entropy", "gini"])
    levels = random.sample(range(20, 90), random.randint(5, 9))
    cases = sorted((levels[index % len(levels)], row[node.target]) for index, row in enumerate(node.rows))
    cuts = {f"{(low + high) / 2:g}": (low + high) / 2 for low, high in pairwise(sorted(levels))}
    tables = {
        name: [
            [sum(label == one and (number > cut) == above for number, label in cases) for one in node.classes]
            for above in (False, True)
        ]
        for name, cut in cuts.items()
    }
    page = _Page(random, _scan_rows(node, words, measure, cuts))
    counting = random.choice(["typed", "typed beside the rows", "COUNTIFS"])
    ranges = _add_cases(page, [node.attributes[0], node.target], cases) if counting != "typed" else None
    log = random.choice(list(spellings.LOGS.values()))
    # The formulas are copied down, so they must bear an empty class.
    spelling = random.choice(spellings.GINIS if measure == "gini" else spellings.GUARDED)
    weighting = random.choice(spellings.GAINS)

    def fill(counts, cut=None, side=None):
        keys = [Key("count", cut, side, label) for label in node.classes]
        for key, count in zip(keys, counts, strict=True):
            page[key] = count
            if cut and counting == "COUNTIFS":
                page[key] = f'=COUNTIFS({ranges[0]},"{side}"&{page[Key("cut", cut)]},{ranges[1]},"{key.label}")'
        cells, size = [page[key] for key in keys], Key("size", cut, side)
        page[size] = f"=SUM({cells[0]}:{cells[-1]})"
        spell = spellings.gini if measure == "gini" else partial(spellings.entropy, log=log)
        page[Key("impurity", cut, side)] = f"={spell(spelling, cells, page[size])}"

    fill(node.counts())
    for name, cut in cuts.items():
        page[Key("cut", name)] = cut
        for side, counts in zip(_SIDES, tables[name], strict=True):
            fill(counts, name, side)
        sizes, impurities = ([page[Key(step, name, side)] for side in _SIDES] for step in ("size", "impurity"))
        page[Key("weighted", name)] = "=" + spellings.weighted(weighting, sizes, page.anchored(Key("size")), impurities)
        page[Key("gain", name)] = f"={page.anchored(Key('impurity'))}-{page[Key('weighted', name)]}"
    return page.finished(tables, measure, None)


def text(random, *, miss=0):
    """A textbook's lines, each a cell of text. `miss` is added to the first weighted entropy, and carried on."""

    def info(counts):
        return f"I({','.join(map(str, counts))})"

    _, node, tables = _draw(random)
    parent, size = round(entropy(node.counts(), base=2), DECIMALS), len(node.rows)
    lines = {Key("impurity"): f"Info(D) = {info(node.counts())} = {parent:.3f}"}
    for name, table in tables.items():
        weighted = sum(sum(counts) / size * entropy(counts, base=2) for counts in table)
        weighted = round(weighted + (miss if name == node.attributes[0] else 0), DECIMALS)
        parts = " + ".join(f"{sum(counts)}/{size} {info(counts)}" for counts in table)
        lines[Key("weighted", name)] = f"Info_{name}(D) = {parts} = {weighted:.3f}"
        lines[Key("gain", name)] = f"Gain({name}) = {parent:.3f} - {weighted:.3f} = {parent - weighted:.3f}"
    gap = [[]] * random.randint(0, 1)
    page = _Page(random, [row for key in lines for row in ([*gap, [key]] if key.quantity == "weighted" else [[key]])])
    for key, line in lines.items():
        page[key] = line
    return page.finished(tables, "entropy", DECIMALS)


EXERCISES = {
    "shares down": partial(shares, across=False),
    "shares across": partial(shares, across=True),
    "scan": scan,
    "text": text,
}


def exercise(seed, kind):
    """Return the right workbook of a seed."""
    return EXERCISES[kind](Random(f"{seed} {kind}"))


def miscalculated_text(seed):
    """Return a textbook's lines in which one weighted entropy is too low, and the gain is worked out from it."""
    right = exercise(seed, "text")
    blamed = next(cell for cell, key in right.keys.items() if key.quantity == "weighted")
    wrong = text(Random(f"{seed} text"), miss=-Random(seed).uniform(0.03, 0.15))
    return replace(wrong, truth=right.truth, blamed=frozenset([blamed]))
