"""The name of the attribute that a split is on, by the labels around its table."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from xlgain.auditing.cells import Place
from xlgain.auditing.words import LEFT, UP, Labels, hint, mentions
from xlgain.auditing.working import Node, Split, Working

TITLE_ROWS = 25
"""A node's title stands at most this many rows above its tables."""
TITLE_COLUMNS = 3
LONGEST_NAME = 40

_IN_BRACKETS = re.compile(r"[({[]\s*(?:[^,;]*[,;]\s*)?([^(){}[\],;]+)[)}\]]")
_SUBSCRIPT = re.compile(r"_([^\W_]+)\s*\(")


class Names:
    def __init__(self, working: Working, labels: Labels) -> None:
        self._labels = labels
        self._scores: dict[Split, list[Place]] = defaultdict(list)
        for score in working.scores.values():
            if len(score.splits) == 1:
                self._scores[score.splits[0]].append(score.place)
        self.of_table = cache(self._of_table)

    def of(self, split: Split) -> str | None:
        """Return an attribute's name: by its branches' labels, then by its scores' labels, then by its heading."""
        scored = (self.in_label(label) for place in self._scores[split] for label in self._labels.of(place))
        return self._in_branches(split) or next(filter(None, scored), None) or self.of_table(split)

    def is_of_another(self, place: Place, split: Split) -> bool:
        """Whether a score's label names an attribute, and its branches' or its fellow scores' labels another."""
        own = self._scored(place)
        others = [self._in_branches(split), *(self._scored(other) for other in self._scores[split] if other != place)]
        named = [other for other in others if other]
        return own is not None and bool(named) and not any(mentions(own, one) or mentions(one, own) for one in named)

    def _scored(self, place: Place) -> str | None:
        return next(filter(None, map(self.in_label, self._labels.of(place)[:1])), None)

    def around(self, split: Split) -> list[str]:
        """Return the labels that may name a split's attribute, if they agree with those of its table."""
        own = self.of_table(split)
        return [own] if own else [label for place in self._scores[split] for label in self._labels.of(place)]

    def titles(self, split: Split) -> list[str]:
        box = split.box
        rows, columns = range(box.top - TITLE_ROWS, box.top), range(box.left - TITLE_COLUMNS, box.left + 1)
        texts = (self._labels.text(Place(box.sheet, row, column)) for row in rows for column in columns)
        return [text for text in texts if text and "=" in text]

    @staticmethod
    def in_label(label: str) -> str | None:
        """Return "Wind" for "Gain(S, Wind)", "Info_Wind(D)" and "Gain Wind"."""
        if not hint(label):
            return None
        if found := _SUBSCRIPT.search(label) or _IN_BRACKETS.search(label):
            return found[1].strip() if len(found[1].strip()) > 1 else None
        first, _, rest = label.strip(" :=").partition(" ")
        if hint(first) != "gain" or not rest:
            return None
        is_another_score = hint(f"gain {rest}") == "gain_ratio" or hint(rest)
        name = rest.removeprefix("of ")
        return None if is_another_score or " " in name else name

    def _of_table(self, split: Split) -> str | None:
        return self._in_branches(split) or next(self._headings(split), None)

    def _branch_labels(self, split: Split) -> Iterator[tuple[list[Place], tuple[int, int]]]:
        """Yield the cells that label the branches, where each has its own, and the way to them."""
        firsts = [_first_cell(node) for node in split.nodes]
        for way in (LEFT, UP):
            found = (first if self._labels.own(first) else self._labels.nearest(first, way) for first in firsts)
            labels = [label for label in found if label]
            if len(firsts) > 1 and len(set(map(self._labels.text, labels))) == len(firsts):
                yield labels, way

    def _in_branches(self, split: Split) -> str | None:
        """Return "Wind" for branches labelled "Wind = Weak" and "Entropy(Wind = Strong)"."""
        for labels, _ in self._branch_labels(split):
            texts = [self._labels.own(label) or self._labels.text(label) or "" for label in labels]
            starts = {re.split(r"[=<>≤≥:]", text)[0].rpartition("(")[2].strip() for text in texts}
            if len(starts) == 1 and (name := starts.pop()):
                return name
        return None

    def _headings(self, split: Split) -> Iterator[str]:
        """Yield the texts that stand beside or over the branches' labels."""
        for labels, (rows, columns) in self._branch_labels(split):
            first = labels[0]
            outer = [label.moved(rows, columns) for label in labels]
            beside = list(dict.fromkeys(filter(None, map(self._labels.text, outer))))
            before = first.moved(columns, rows)
            texts = [self._labels.text(before.moved(rows, columns)), self._labels.text(before)]
            if len(beside) == 1:
                texts.insert(0, beside[0])
            yield from (text.strip() for text in texts if text and not hint(text) and len(text) <= LONGEST_NAME)


def _first_cell(node: Node) -> Place:
    """Return the cell of a branch that its label stands next to."""
    places = node.mix.places if node.mix else ()
    if not places:
        return node.home
    return min(node.home, *places) if node.home.is_in_line(places[0]) else places[0]
