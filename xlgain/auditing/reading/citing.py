"""What each formula that combines impurities is: one branch's part, a citation of a split, or a later step."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping

from xlgain.auditing.cells import Place
from xlgain.auditing.recognising.combinations import Addend, Combination
from xlgain.auditing.tracing.expressions import same
from xlgain.auditing.working import Split

from .citations import Citation, is_sound
from .ledger import Ledger


class Citing:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._tracer = ledger.tracer
        self._labels = ledger.labels
        self._nodes = ledger.nodes
        self._splits = ledger.splits

    def read(self, formulas: Mapping[Place, Combination]) -> None:
        for combination in formulas.values():
            has_several = len(combination.children) > 1
            for child in combination.children:
                if has_several:
                    self._ledger.added.update(child.path)
                if has_several or child.weight.value < 1:
                    self._ledger.weighted.add(child.node.place)
        self._find_parts(formulas)
        for place, combination in formulas.items():
            if place not in self._ledger.parts:
                self._cite(place, combination)

    def _find_parts(self, formulas: Mapping[Place, Combination]) -> None:
        """One branch's part is not the whole. A cell that weights one branch is a part if it has siblings."""
        singles = {
            place: one.children[0].node
            for place, one in formulas.items()
            if len(one.addends) == 1 and self._tracer.body(place).op != "ref" and self._tracer.body(place).rich
        }
        tables = Counter(self._splits.of_node(node) for node in set(singles.values()))
        for place, node in singles.items():
            split = self._splits.of_node(node)
            has_siblings = place in self._ledger.added or (split is not None and tables[split] > 1)
            is_only_passed_on = any(cell in singles for cell in formulas[place].children[0].path)
            if has_siblings and not is_only_passed_on:
                self._ledger.parts[place] = node

    def _cite(self, place: Place, combination: Combination) -> None:
        inner = self._common_cell([addend.path for addend in combination.addends])
        reads_gain = any(self._is_gain(cell) for addend in combination.addends for cell in addend.path)
        reads_sound_score = inner is not None and self._ledger.citations[inner].is_sound
        if reads_gain or reads_sound_score or self._tracer.body(place).op == "ref":
            self._ledger.derived.add(place)
            return
        through = self._subtracted(combination)
        subtracted = self._ledger.citations.get(through) if through else None
        if subtracted and subtracted.is_sound:
            self._ledger.citations[place] = _citation(combination, subtracted.split, through)
            return
        has_no_split = _is_of_unknown_number(combination, through) or _is_boosted(combination)
        citation = _citation(combination, None if has_no_split else self._splits.read_by(combination, place), through)
        if inner and not citation.is_sound:
            self._ledger.derived.add(place)
        else:
            self._ledger.citations[place] = citation

    def _is_gain(self, cell: Place) -> bool:
        citation = self._ledger.citations.get(cell)
        if citation is None or citation.quantity != "gain":
            return False
        is_whole = citation.through is not None or len(citation.combination.children) > 1
        return citation.is_sound or (is_whole and self._labels.quantity(cell) == "gain")

    def _common_cell(self, paths: list[tuple[Place, ...]]) -> Place | None:
        common = (cell for cell in paths[0] if cell in self._ledger.citations and all(cell in path for path in paths))
        return next(common, None)

    def _subtracted(self, combination: Combination) -> Place | None:
        """Return the one cell that a gain takes from its parent."""
        if combination.parent is None:
            return None
        children = combination.children
        if common := self._common_cell([child.path for child in children]):
            return common
        if len(children) > 1:
            return None
        cell = children[0].path[0] if children[0].path else children[0].node.place
        is_bare = same(combination.weights[0].value, 1) or bool(children[0].path)
        return cell if is_bare and cell not in self._nodes and cell not in self._ledger.parts else None


def _citation(combination: Combination, split: Split | None, through: Place | None) -> Citation:
    return Citation(combination, split, split is not None and is_sound(combination, split), through)


def _is_of_unknown_number(combination: Combination, through: Place | None) -> bool:
    """Whether a formula's only child is an unweighted number of unknown origin, which says nothing of any branch."""
    if len(combination.children) != 1:
        return False
    only = combination.children[0]
    return not only.node.mixes and (through is not None or only.weight.value == 1)


def _is_boosted(combination: Combination) -> bool:
    """Whether whole rows are weighted by something other than their number, as in boosting."""
    return all(map(_has_boosted_weight, combination.children)) and not combination.weights_add_up


def _has_boosted_weight(child: Addend) -> bool:
    mix, weight = child.node.mix, child.weight
    if mix is None or mix.kind != "counts" or mix.size % 1:
        return False
    if weight.slack or (weight.bottom and not weight.top):
        return False
    top = weight.top or weight
    return top.place is not None and bool(top.value % 1)


def is_unscaled(combination: Combination) -> bool:
    """Whether a sum weights its branches by their sizes and doesn't divide. That ranks the splits just as well."""
    weights = [child.weight.value for child in combination.children]
    return combination.parent is None and not any(weight % 1 for weight in weights) and max(weights) > 1
