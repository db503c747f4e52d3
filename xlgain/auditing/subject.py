"""Whether a workbook is about decision trees, and which of its cells are surely meant as what they were read as.

Ecology, coding theory and economics use the same formulas in other ways, such as a plain mean of entropies or a sum
of only the largest shares. Those are mistakes only in a tree.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from math import isnan

from .cells import Cells, Place
from .locating.parents import Parents
from .locating.pooling import profile
from .locating.witnesses import TELLING_DECIMALS, chance_of, rounding_of
from .reading.meanings import Meaning
from .reading.steps import Step
from .recognising.impurities import COMMON_VALUES
from .recounting.truth import Truth
from .tracing.expressions import cells_read, decimals, same
from .tracing.tracer import Tracer
from .words import IMPURITIES, Labels
from .working import Node, Score, Split, Working

_TREE = re.compile(
    r"\bid ?3\b|\bc ?4[.,]?5\b|information.gain|\bcart\b|decision.?tree|gini.?(index|impur|split)|impurit|impureza|"
    r"[aá]r[bv]o(l|re) de|"
    r"pohon keputusan|arbre de d|entscheidungsbaum|karar ağac|drzewo dec|дерев\w+ реш|决策树|決策樹|決定木|결정 ?트리",
    re.IGNORECASE,
)
BESIDE = 4
"""A typed number further than this from some counts may be of other counts."""
LARGEST_GAIN = 2.0
"""A larger number labelled "gain" is money, or weight."""


def is_about_trees(working: Working, truth: Truth, cells: Cells, labels: Labels) -> bool:
    if not working.nodes and not working.splits and not any(one in IMPURITIES for one in labels.hinted.values()):
        return False
    is_named = any(labels.quantity(place) for place in (*working.nodes, *working.scores))
    scored = {split: score.quantity for score in working.scores.values() for split in score.splits}
    for split, table in truth.tables.items():
        if table.basis == "rows" or (split in scored and is_named):
            return True
        if table.basis == "margins" and (is_named or scored.get(split) == "gain"):
            return True
    if any(_TREE.search(sheet.name) for sheet in cells.sheets) or any(cells.texts(_TREE.search)):
        return True
    gains = [
        cells.number(place)
        for place, quantity in labels.hinted.items()
        if quantity in ("gain", "gain_ratio", "split_info")
    ]
    return bool(gains) and all(gain is None or abs(gain) <= LARGEST_GAIN for gain in gains)


class Evidence:
    """Says which cells may be meant as something other than their reading."""

    def __init__(
        self,
        meanings: Mapping[Place, Meaning],
        working: Working,
        truth: Truth,
        parents: Parents,
        is_tree: bool,
        labels: Labels,
        tracer: Tracer,
    ) -> None:
        self._meanings = meanings
        self._working = working
        self._is_tree = is_tree
        self._labels = labels
        self._tracer = tracer
        self._scored = {
            node for score in working.scores.values() for split in score.splits for node in (*split.nodes, score.parent)
        }
        self._split_under = {parent: split for split in working.splits for parent in parents.of(split)}
        self._split_of = {node: split for split in working.splits for node in split.nodes}
        self._filled = [split for split in working.splits if sum(split.sizes)]
        self._firm = _firm_splits(working, truth, meanings, tracer)
        off = (meaning for place, meaning in meanings.items() if _is_off(meaning, tracer.body(place).value))
        self._off = {part for meaning in off for part in _parts(meaning)}

    def doubtful_cells(self) -> set[Place]:
        doubtful = set(filter(self._stands_on_unread, self._working.scores))
        for place, meaning in self._meanings.items():
            if not (self._is_tree if meaning.quantity == "count" else self._is_evident(place, meaning.subject)):
                doubtful.add(place)
        return doubtful

    def _stands_on_unread(self, place: Place) -> bool:
        """Whether a score stands on a formula which couldn't be read, and which may hold the mistake."""
        unread, body = self._working.unread, self._tracer.body
        if not unread:
            return False
        read = cells_read(body(place))
        return any(cell in unread for cell in read.union(*(cells_read(body(one)) for one in read)))

    def _is_evident(self, place: Place, subject: Node | Score | Step) -> bool:
        """Whether a cell is surely meant as what it was read as."""
        if isinstance(subject, Score):
            return self._is_score(place, subject)
        if isinstance(subject, Step):
            return self._is_step(place, subject.owner)
        if subject.mix and not subject.mix.size:
            return self._is_empty_node(place, subject)
        return self._is_node(place, subject)

    def _is_typed(self, place: Place) -> bool:
        return not self._tracer.body(place).args

    def _is_score(self, place: Place, score: Score) -> bool:
        is_undefined = score.quantity in ("split_info", "gain_ratio") and score.splits[0].measure.name == "gini"
        if is_undefined or not self._is_tree or not score.is_evident:
            return False
        return not self._is_typed(place) or score.has_model or self._firm.issuperset(score.splits)

    def _is_step(self, place: Place, owner: Node | Split) -> bool:
        """A step is blamed only for a result that is off, since its place alone may be a coincidence."""
        if owner not in self._off:
            return False
        if isinstance(owner, Split):
            return self._is_tree and owner in self._firm
        return self._is_evident(self._working.cells.get(owner, place), owner)

    def _is_empty_node(self, place: Place, node: Node) -> bool:
        """A node without rows may be part of a blank form, unless it belongs to a table that is filled."""
        if node not in self._scored:
            return isnan(node.shown) and any(split.box.distance(place) <= 1 for split in self._filled)
        is_typed = self._is_typed(place) and node.shown not in COMMON_VALUES
        return (isnan(node.shown) or is_typed) and any(node in split.nodes for split in self._filled)

    def _is_node(self, place: Place, node: Node) -> bool:
        under = self._split_under.get(node)
        is_guess = node.is_assumed and self._is_typed(place) and under is None
        if is_guess and _is_misplaced(node, self._split_of.get(node), self._firm):
            return False
        if node in self._scored and self._is_tree:
            return True
        if node.is_assumed and under and _sums_column(node, under):
            return False
        is_labelled = self._labels.quantity(place) in IMPURITIES or self._tracer.body(place).op == "stated"
        return is_labelled or (self._is_tree and not node.shown < 0)


def _firm_splits(working: Working, truth: Truth, meanings: Mapping[Place, Meaning], tracer: Tracer) -> set[Split]:
    """Return the tables that are surely no chance cut of the counts, so that a typed number can be held against them.

    The raw rows vouch for a table. So does another with the same totals, a formula that scores it, a typed score that
    equals it, or having no rival.
    """
    totals = {split: profile(table.parents[0].values) for split, table in truth.tables.items() if table.parents}
    tables = Counter(totals.values())
    firm = {split for split in totals if truth.tables[split].is_labelled or tables[totals[split]] > 1}
    firm = {split for split in firm if sum(map(bool, split.sizes)) > 1}
    for place, score in working.scores.items():
        body = tracer.body(place)
        is_telling = decimals(body.value) >= TELLING_DECIMALS and all(
            node.shown != body.value for node in score.splits[0].nodes
        )
        # SplitInfo depends on the sizes alone, and says nothing of the classes.
        if body.rich or (is_telling and score.quantity != "split_info" and not _is_off(meanings[place], body.value)):
            firm.update(score.splits)
    branches = {node for split in working.splits for node in split.nodes}
    is_alone = len(working.splits) == 1 and sum(node not in branches for node in working.nodes.values()) < 2
    return set(working.splits) if is_alone else firm


def _is_misplaced(node: Node, split: Split | None, firm: set[Split]) -> bool:
    """Whether a typed number that stands far from its counts may be of other counts."""
    counts = node.mix.places if node.mix else ()
    if not counts or all(place.row == node.home.row for place in counts):
        return False
    if split is None:
        return min(map(node.home.distance, counts)) > BESIDE
    if all(map(node.home.is_in_line, counts)):
        return False
    return split not in firm or not all(one.place for one in split.nodes)


def _is_off(meaning: Meaning, found: float) -> bool:
    return meaning.expected is None or not same(found, meaning.expected, rounding_of(found))


def _parts(meaning: Meaning) -> tuple[Node | Split, ...]:
    subject = meaning.subject
    if isinstance(subject, Score):
        return subject.splits
    return (subject,) if isinstance(subject, Node) else ()


def _sums_column(node: Node, split: Split) -> bool:
    """Whether a number in a row of totals is only the sum or the mean of the impurities over it."""
    total = sum(one.shown for one in split.nodes if one.shown > 0)
    return any(chance_of(node.shown, value) for value in (total, total / len(split.nodes)))
