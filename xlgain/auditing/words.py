"""The labels around a cell, and what they hint at. A hint never accuses a cell by itself."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property, lru_cache

from xlgain.books.book import Value
from xlgain.core.labels import ERROR_CODES

from .cells import Block, Cells, Offset, Place
from .findings import Quantity

LEFT: Offset = (0, -1)
UP: Offset = (-1, 0)
RIGHT: Offset = (0, 1)
DOWN: Offset = (1, 0)

IMPURITIES: tuple[Quantity, ...] = ("entropy", "gini")

_GAIN = (
    r"(?<!\ba)(?<!bar)gain|ganancia|ganho|guadagno|gewinn|kazan[cç]|zysk|przyrost|winst|"
    r"c[aâ][sș]tig|dobit|nyeres|độ lợi|\bi\.?g\b|"
    r"прирост|приріст|выигрыш|κέρδος|增益|利得|이득|بهره|كسب"
)
_RATIO = r"ratio\b|rasio|raz[oóãa][no]|tasa|taxa|rapport|oran|verhält|współczynnik|t[yỷỉ] lệ|отношени|率|比|비율"
_HINTS: dict[Quantity, re.Pattern[str]] = {
    "gain_ratio": re.compile(rf"(?=.*({_GAIN}))(?=.*({_RATIO}))|\bgr\b|^rasio$"),
    "split_info": re.compile(r"split[\s_-]*(inf|entrop)|intr[ií]ns|de (la )?divisi|bölünme|分裂信息|分割情報|固有值"),
    "gain": re.compile(_GAIN),
    "weighted": re.compile(
        r"weighted|pond[eé]r|tertimbang|terbobot|gewichtet|ağ.rl.kl|ważon|加权|加權|条件熵|взвеш|condi\w+ entrop|"
        r"remainder|gini[\s_-]*split|(avg|average)\W+(entrop|gini|info)"
    ),
    "gini": re.compile(r"gini|джини|基尼|ジニ|지니|جيني|جینی"),
    "entropy": re.compile(
        r"entrop|entrp|энтроп|ентроп|εντροπ|熵|エントロピ|엔트로피|نتروب|نتروپ|เอนโทร|impur|^(info(_\w+)?|[ehi]) ?[({[]"
    ),
}
"""Where a label has the words of several, the first here wins: a "Gini gain" is a gain."""

LONGEST_LABEL = 90
SHORTEST_STEM = 4
LONGEST_INFLECTION = 3
"""A word that starts with a name stands for it only if it is less than this many times as long."""
MOST_WORDS_BEFORE_STOP = 4
LONGEST_GAP = 5
"""A label is at most this many blank cells from what it labels."""
LONGEST_COLUMN = 2_000
LARGEST_MERGE = 200
FARTHEST_COUNT = 12
LARGEST_WHOLE_IMPURITY = 2
"""A larger whole number is a count."""
FARTHEST_UNLABELLED = 4
"""With no label to join them, two cells belong to one table only if they are this near."""

_RESULT = re.compile(r"((\S+\s+){0,3}\S*\s*|.*[=≈].*)[=≈]\s*\d[.,]\d{2,}\s*(bits?)?\s*$")
"""A line that ends in its own result labels no other cell."""
_NAME = re.compile(r"=(?![^()]*\))")


@lru_cache(maxsize=4096)
def hint(label: str) -> Quantity | None:
    """Return the quantity that a label names.

    >>> [hint(label) for label in ("Ganancia de información", "Gain Ratio", "H(Sunny)", "Total")]
    ['gain', 'gain_ratio', 'entropy', None]
    """
    name = label.lower().strip()
    if len(name) > LONGEST_LABEL:
        name = name.partition("=")[0]
    is_sentence = name.endswith((".", "!")) and len(name.split()) > MOST_WORDS_BEFORE_STOP
    if len(name) > LONGEST_LABEL or is_sentence:
        return None
    return next((quantity for quantity, words in _HINTS.items() if words.search(name)), None)


@lru_cache(maxsize=16384)
def words(label: str) -> str:
    """Return a label's words in lower case, each between spaces, so that `in` finds whole words."""
    return " " + " ".join(re.findall(r"[^\W_]+", label.lower())) + " "


@lru_cache(maxsize=65536)
def mentions(label: str, name: str) -> bool:
    """Say whether a label has a name among its words, or the start of it: "Temp" for "Temperature (F)"."""
    wanted = words(name.partition("(")[0])
    if not wanted.strip():
        return False
    if wanted in words(label) or (
        not wanted.isascii() and len(wanted) >= SHORTEST_STEM and wanted.strip() in label.lower()
    ):
        return True
    stem = wanted.strip()
    return len(stem) >= SHORTEST_STEM and any(
        len(word) >= SHORTEST_STEM
        and (stem.startswith(word) or (word.startswith(stem) and len(word) < LONGEST_INFLECTION * len(stem)))
        for word in words(label).split()
    )


class Labels:
    """Finds the text that a reader would take as a cell's label."""

    def __init__(self, cells: Cells) -> None:
        self.cells = cells
        blocks = (Block(index, *area) for index, sheet in enumerate(cells.sheets) for area in sheet.merged)
        self._areas = {Place(*block[:3]): block for block in blocks if block.height * block.width <= LARGEST_MERGE}
        self._merged = {place: corner for corner, block in self._areas.items() for place in block.places()}
        self.text = cache(self._text)
        self._nearest: dict[tuple[Place, Offset], Place | None] = {}
        self._quantities: dict[Place, Quantity | None] = {}

    def value(self, place: Place) -> Value | None:
        """Return what a reader sees at a place, which may be the content of a merged range."""
        value = self.cells.value(self._merged.get(place, place))
        return None if value in ERROR_CODES else value

    def _text(self, place: Place) -> str | None:
        """Return the text at a place, if it has any letter, digit or comparison in it."""
        text = self.cells.text(self._merged.get(place, place))
        return text if text and text not in ERROR_CODES and re.search(r"[\w<>≤≥]", text) else None

    def _is_label(self, place: Place) -> bool:
        text = self.text(place)
        return text is not None and not _RESULT.fullmatch(text)

    def nearest(self, place: Place, direction: Offset) -> Place | None:
        """Return the first text in a direction, looking past numbers and short gaps."""
        passed: list[Place] = []
        found, gap = None, 0
        while gap <= LONGEST_GAP and min(place.row, place.column) >= 0:
            if (place, direction) in self._nearest:
                found = self._nearest[place, direction]
                break
            if not gap:
                passed.append(place)
            place = place.moved(*direction)
            if self._is_label(place):
                found = place
                break
            gap = gap + 1 if self.value(place) is None else 0
        self._nearest.update({(start, direction): found for start in passed})
        return found

    def own(self, place: Place) -> str | None:
        """Return the name that a line of text gives itself, as "Gain(age)" in "Gain(age) = 0.246"."""
        name = (self.text(place) or "").rpartition("=")[0]
        name = name if name.count("(") != name.count(")") else _NAME.split(name)[0]
        return name if re.search(r"[^\W\d]", re.sub(r"(?i)log|ln|\bx\b", "", name)) else None

    def of(self, place: Place) -> list[str]:
        """Return the name in a cell's own text, or else the labels to its left and above it, nearest first."""
        if own := self.own(place):
            return [own]
        found = [label for way in (LEFT, UP) if (label := self.nearest(place, way))]
        return [self.text(label) or "" for label in sorted(found, key=place.distance)]

    def quantity(self, place: Place) -> Quantity | None:
        """Return what a cell's labels say that it is."""
        if place not in self._quantities:
            self._quantities[place] = next(filter(None, map(hint, self.direct(place))), None)
        return self._quantities[place]

    def direct(self, place: Place) -> list[str]:
        """Return the labels with no count between them and the cell. They say what it is, not just whose it is."""
        if own := self.own(place):
            return [own]
        found = [label for way in (LEFT, UP) if (label := self.nearest(place, way)) and self._is_direct(place, label)]
        return [self.text(label) or "" for label in sorted(found, key=place.distance)]

    def _is_direct(self, place: Place, label: Place) -> bool:
        way = LEFT if label.row == place.row else UP
        steps = range(1, min(place.distance(label), FARTHEST_COUNT))
        numbers = (self.cells.count(place.along(way, step)) for step in steps)
        return not any(number and number > LARGEST_WHOLE_IMPURITY for number in numbers)

    def are_alike(self, first: Place, second: Place) -> bool:
        """Whether a reader would take two cells for the same kind of number."""
        if self.quantity(first) or self.quantity(second):
            return self.quantity(first) == self.quantity(second)
        if not first.is_in_line(second):
            return bool(self.shared([first, second]))
        way = UP if first.column == second.column else LEFT
        one, other = (label and self.text(label) for label in (self.nearest(first, way), self.nearest(second, way)))
        if one and other:
            return _stem(one) == _stem(other) or bool(self.shared([first, second]))
        return one == other and (first.distance(second) <= FARTHEST_UNLABELLED or bool(self.shared([first, second])))

    def shared(self, places: Sequence[Place]) -> dict[Offset, str]:
        """Return the labels that cells in different lines all have. Those say what they are, in any language."""
        found = {}
        for way in (LEFT, UP):
            labels = {self.nearest(place, way) for place in places}
            stems = {_stem(self.text(label) or "") if label else "" for label in labels}
            if len(labels) > 1 and len(stems) == 1 and (stem := stems.pop()).strip() and not self.quantity(places[0]):
                found[way] = stem
        return found

    def has_all(self, place: Place, shared: Mapping[Offset, str]) -> bool:
        labels = ((self.nearest(place, way), stem) for way, stem in shared.items())
        return all(label is not None and _stem(self.text(label) or "") == stem for label, stem in labels)

    @cached_property
    def hinted(self) -> dict[Place, Quantity]:
        """Every cell whose label names a quantity, but for those that hold only words."""
        places = [place for label in self.cells.texts(hint) for place in self._labelled_by(label)]
        return {place: quantity for place in sorted(places) if (quantity := self.quantity(place))}

    def _labelled_by(self, label: Place) -> Iterator[Place]:
        if self.own(label):
            yield label
        if not self._is_label(label):
            return
        starts = list(self._areas[label].places()) if label in self._areas else [label]
        for start, way in ((start, way) for start in starts for way in (RIGHT, DOWN)):
            place, gap = start.moved(*way), 0
            while gap <= LONGEST_GAP and not self._is_label(place) and start.distance(place) < LONGEST_COLUMN:
                gap = gap + 1 if self.value(place) is None and self.cells.value(place) is None else 0
                if self.cells.value(place) is not None and not self.text(place):
                    yield place
                place = place.moved(*way)


def _stem(label: str) -> str:
    """Return what "Gain(S, Wind)" and "Gain(S, Outlook)" have in common."""
    return words(re.split(r"[({[]", label)[0])
