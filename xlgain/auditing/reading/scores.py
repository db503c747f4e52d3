"""Which cells are meant as a split's weighted impurity, gain, SplitInfo or gain ratio, and of which split.

A formula says what it reads. Where it stands, and its label, say what it should read.
The two are kept apart until the end.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from xlgain.auditing.cells import Place
from xlgain.auditing.findings import Quantity
from xlgain.auditing.locating.nodes import NEXT_CELL
from xlgain.auditing.locating.parents import Parents
from xlgain.auditing.locating.witnesses import chance_of
from xlgain.auditing.recognising.combinations import Combination, Combinations
from xlgain.auditing.tracing.expressions import Expr
from xlgain.auditing.words import IMPURITIES
from xlgain.auditing.words import hint as hint_of
from xlgain.auditing.working import NOISE, Node, Score, Split

from . import facts
from .citations import Citation, is_sound
from .citing import Citing, is_unscaled
from .ledger import Ledger
from .placing import may_be
from .ratios import Ratios
from .standing import Standing

RIVAL_DECIMALS = 2
"""Cells that agree to this many decimals may be one score, written twice."""


class Scoring:
    def __init__(self, ledger: Ledger, parents: Parents) -> None:
        self._ledger = ledger
        self._tracer = ledger.tracer
        self._labels = ledger.labels
        self._parents = parents

    def read(self, formulas: Mapping[Place, Combination], of_sizes: Mapping[Place, Node], reader: Combinations) -> None:
        """Fill the ledger, the surest evidence first."""
        Citing(self._ledger).read(formulas)
        self._take_sound_formulas()
        ratios = Ratios(self._ledger, reader)
        ratios.take_split_infos(of_sizes)
        ratios.take_ratios()
        standing = Standing(self._ledger, self._parents)
        standing.take_patterns()
        standing.take_totals_of_parts()
        self._take_faulty_formulas()
        self._take_gains_on_cells(standing)
        standing.fill_vacancies()
        standing.take_typed_remainders()
        # Gains and ratios may stand on the scores that were just placed.
        self._take_gains_on_cells(standing)
        ratios.take_ratios()
        self._name_weighted_as_gain()
        self._doubt_rivals()

    def _take_sound_formulas(self) -> None:
        for place, citation in self._ledger.citations.items():
            if not citation.is_sound or citation.split is None:
                continue
            if self._labels.quantity(place) or any(addend.node.mixes for addend in citation.combination.addends):
                self._ledger.scores[place] = _score(place, citation, (citation.split,))
                self._ledger.sound.add(place)

    def _take_faulty_formulas(self) -> None:
        """Take a faulty sum for a score if its label or its use says so, or if it is all that its table has."""
        absorbed = {
            cell
            for place in self._ledger.sound
            if place in self._ledger.citations
            for addend in self._ledger.citations[place].combination.addends
            for cell in addend.path
        }
        subtracted = self._ledger.subtracted_cells()
        filled = {(score.quantity, score.splits) for score in self._ledger.scores.values()}
        for place, citation in self._ledger.citations.items():
            if place in self._ledger.scores or place in absorbed or citation.through:
                continue
            quantity, split = citation.quantity, citation.split
            is_vacant = (quantity, (split,)) not in filled and ("gain", (split,)) not in filled
            if split and (
                place in subtracted or _looks_meant(citation, split, self._labels.quantity(place), is_vacant)
            ):
                self._ledger.scores[place] = _score(place, citation, (split,))
            elif len(citation.combination.addends) > 1:
                self._ledger.unread[place] = quantity

    def _take_gains_on_cells(self, standing: Standing) -> None:
        """A gain and the weighted impurity that it subtracts belong to one split."""
        for place, citation in self._ledger.citations.items():
            if citation.parent is None or not may_be("gain", self._labels.quantity(place)):
                continue
            cell, own = citation.through, self._ledger.scores.get(place)
            weighted = self._ledger.scores.get(cell) if cell else self._typed_weighted(place, citation)
            if weighted and weighted.quantity == "weighted" and self._may_follow(place, citation):
                self._ledger.scores[place] = _score(place, citation, weighted.splits)
                self._ledger.unread.pop(place, None)
            elif own is None:
                self._ledger.unread[place] = "gain"
            elif cell and weighted is None and self._is_stand_in(cell, own, standing):
                self._ledger.scores[cell] = Score(cell, "weighted", own.splits)

    def _may_follow(self, place: Place, citation: Citation) -> bool:
        """Whether nothing but the cell that a gain subtracts has said which split the gain is of."""
        own = self._ledger.scores.get(place)
        if own is None:
            return True
        return place in self._ledger.sound and citation.through is not None and own.splits == (citation.split,)

    def _typed_weighted(self, place: Place, citation: Citation) -> Score | None:
        children = citation.combination.children
        if len(children) > 1 or children[0].node.place or children[0].node.mixes:
            return None
        typed = Expr("constant", place, children[0].node.shown)
        if copied := self._ledger.score_in(typed, "weighted", place):
            return copied
        # The cell that gives the weighted impurity may be miscopied, and this not.
        for score in self._ledger.all_of("weighted"):
            if place.distance(score.place) > NEXT_CELL:
                continue
            if any(chance_of(typed.value, value) for value in facts.weighted_values(score.splits[0])):
                return score
        return None

    def _is_stand_in(self, cell: Place, gain: Score, standing: Standing) -> bool:
        """Whether the cell that a gain subtracts can only be its weighted impurity."""
        if gain.quantity != "gain" or not standing.is_free(cell):
            return False
        is_labelled = self._labels.quantity(cell) in ("weighted", *IMPURITIES)
        return is_labelled or not self._ledger.has_score("weighted", gain.splits)

    def _doubt_rivals(self) -> None:
        """If several faulty cells with different values are all taken for one score, the table was misread."""
        rivals = defaultdict(list)
        sure = self._ledger.sound | self._ledger.matched
        for place, score in self._ledger.scores.items():
            if place not in sure and self._tracer.body(place).op != "ref":
                rivals[score.quantity, score.splits].append(place)
        for places in rivals.values():
            if len({round(self._tracer.body(place).value, RIVAL_DECIMALS) for place in places}) > 1:
                for place in places:
                    self._ledger.scores[place] = replace(self._ledger.scores[place], is_evident=False)

    def _name_weighted_as_gain(self) -> None:
        """A weighted entropy that is labelled as the gain, and has no gain after it, is meant as the gain.

        Many texts do call the weighted Gini a gain, and pick the lowest.
        """
        gained = {score.splits for score in self._ledger.all_of("gain")}
        used = {citation.through for citation in self._ledger.citations.values()}
        for place, score in self._ledger.scores.items():
            hints = set(map(hint_of, self._labels.direct(place)))
            is_called_gain = self._labels.quantity(place) == "gain" and "weighted" not in hints
            is_last = score.quantity == "weighted" and score.splits not in gained and place not in used
            if is_called_gain and is_last and score.splits[0].measure.name == "entropy":
                self._ledger.scores[place] = replace(score, quantity="gain")


def _score(place: Place, citation: Citation, splits: tuple[Split, ...]) -> Score:
    scale = citation.combination.scale
    known = scale if scale < 1 and citation.is_sound else 1.0
    return Score(place, citation.quantity, splits, citation.parent, known)


def _looks_meant(citation: Citation, split: Split, hint: Quantity | None, is_vacant: bool) -> bool:
    """Whether the label or the form of a faulty sum says that it is a score."""
    combination = citation.combination
    if is_unscaled(combination):
        return False
    if hint == citation.quantity or _has_only_a_wrong_sign(combination, split):
        return True
    if not is_vacant:
        return False
    return hint == "gain" or (may_be(citation.quantity, hint) and _is_shaped(combination, split, hint))


def _has_only_a_wrong_sign(combination: Combination, split: Split) -> bool:
    is_mixed = len({child.sign for child in combination.children}) > 1
    if combination.parent is None or not is_mixed:
        return False
    children = tuple(child._replace(sign=-1.0) for child in combination.children)
    return is_sound(replace(combination, children=children), split)


def _is_shaped(combination: Combination, split: Split, hint: Quantity | None) -> bool:
    """Whether a sum has the look of a score: several weighted branches, or a parent less a weighted one."""
    weighted = [child for child in combination.children if child.weight.value < 1 - NOISE]
    has_parent = combination.parent is not None
    if split.is_whole:
        return len(weighted) > 1 or (has_parent and len(combination.children) > 1)
    return len(weighted) > 1 and (hint is not None or has_parent or any(child.path for child in weighted))
