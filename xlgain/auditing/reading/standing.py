"""The cells that are taken for scores because of where they stand, and not because of what they read."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace

from xlgain.auditing.cells import Place
from xlgain.auditing.locating.lines import is_compact
from xlgain.auditing.locating.parents import Parents
from xlgain.auditing.locating.typed import LARGEST_IMPURITY, typed_numbers
from xlgain.auditing.tracing.expressions import cells_read, own_parts
from xlgain.auditing.working import Score

from .citations import Citation
from .citing import is_unscaled
from .ledger import Ledger, cells_behind
from .patterns import Patterns
from .placing import SCORES, Placing, may_be
from .ratios import size_cells


class Standing:
    def __init__(self, ledger: Ledger, parents: Parents) -> None:
        self._ledger = ledger
        self._tracer = ledger.tracer
        self._labels = ledger.labels
        self._nodes = ledger.nodes
        self._splits = ledger.splits
        splits = ledger.splits.all
        self._placing = Placing(ledger.tracer, ledger.labels, splits, parents)
        self._counts = {place for split in splits for node in split.nodes if node.mix for place in node.mix.places}
        self._sizes = {cell for split in splits for cell in size_cells(split)}
        self._starts = {one.parent.place for one in ledger.citations.values() if one.parent and one.is_sound}
        self._typed: list[Place] = []
        """The typed numbers that could be scores."""

    def is_free(self, place: Place) -> bool:
        """Whether a cell could be a score."""
        if place in self._ledger.parts or place in self._ledger.weighted or place in self._starts:
            return False
        if self._is_surely_node(place) and place not in self._ledger.scores:
            return False
        if self._tracer.cells.formula(place):
            return place in self._ledger.citations or (place not in self._ledger.added and self._is_related(place))
        body = self._tracer.body(place)
        return not body.is_blank and abs(body.value) < LARGEST_IMPURITY and place not in self._counts

    def _is_surely_node(self, place: Place) -> bool:
        node = self._nodes.get(place)
        if node is None:
            return False
        split = self._splits.of_node(node)
        is_branch = split is not None and split.is_whole and is_compact(split)
        return is_branch or not node.is_assumed

    def _is_related(self, place: Place) -> bool:
        """Whether a formula that is no sum of impurities reads the working, or else nothing but typed numbers."""
        if self._tracer.cells.text(place):
            return False
        if place in self._ledger.scores:
            return True
        body, hint = self._tracer.body(place), self._labels.quantity(place)
        if body.op in ("count", "opaque", "guard"):
            return False
        if hint == "split_info" or (hint == "gain" and not body.args):
            return True
        if body.op == "ref" or not (body.curved or body.is_whole):
            return True
        return any(
            cell in self._ledger.scores or cell in self._nodes or cell in self._sizes for cell in cells_read(body)
        )

    def take_patterns(self) -> None:
        """Take the typed cells that equal a part or a score, and the cells that stand where other tables have one."""
        free = filter(self.is_free, typed_numbers(self._tracer, self._labels))
        typed = [place for place in free if place not in self._ledger.sound]
        self._ledger.parts |= self._placing.parts(typed)
        self._typed = [place for place in typed if place not in self._ledger.parts]
        sound = {place: self._ledger.scores[place] for place in self._ledger.sound}
        patterns = Patterns(self._tracer, self._labels, self._placing, sound, self._typed)
        patterns.place(self.is_free)
        for place, score in patterns.fitting.items():
            if place not in self._ledger.sound:
                self._ledger.scores[place] = score
                self._ledger.matched.add(place)
        users = Counter((score.quantity, score.splits) for score in self._ledger.scores.values())
        for place, score in patterns.odd.items():
            if place in self._ledger.sound or place in patterns.fitting:
                # A sound cell has strayed only if it stops short of the gain, or repeats another table's score.
                own = self._ledger.scores[place]
                is_repeat = own.quantity == score.quantity and users[own.quantity, own.splits] > 1
                if is_repeat or _is_unfinished(own, score, patterns.odd.values()):
                    self._move(score)
            elif self._is_link_to_score(place):
                continue
            elif self._tracer.cells.formula(place) or not self._placing.is_something_else(score):
                self._move(score)

    def _move(self, score: Score) -> None:
        """Take a cell for the score that its place suggests, unless its formula says otherwise."""
        citation = self._ledger.citations.get(score.place)
        if citation and _contradicts(citation, score):
            return
        own = self._ledger.scores.get(score.place)
        parent = own.parent if own else None
        if citation and citation.parent:
            parent = citation.parent
        self._ledger.scores[score.place] = replace(score, parent=parent)

    def take_totals_of_parts(self) -> None:
        """A number that is typed where a table's worked parts end is meant as their sum."""
        cells = defaultdict(list)
        for place, node in sorted(self._ledger.parts.items()):
            split = self._splits.of_node(node)
            if split and place not in self._ledger.added and self._tracer.cells.formula(place):
                cells[split].append(place)
        scored = {split for score in self._ledger.all_of("weighted") for split in score.splits}
        for split, own in cells.items():
            if len(own) == len(split.nodes) > 1 and split not in scored:
                place = own[-1].moved(*own[-2].offset(own[-1]))
                is_unclaimed = place in self._typed and place not in self._ledger.scores
                if is_unclaimed and may_be("weighted", self._labels.quantity(place)):
                    self._ledger.scores[place] = Score(place, "weighted", (split,), has_model=True)

    def fill_vacancies(self) -> None:
        """A cell that is labelled or used as a score belongs to the table beside it that lacks one."""
        placing = self._placing
        meant = {place: quantity for place, quantity in self._labels.hinted.items() if quantity in SCORES}
        meant |= dict.fromkeys(self._ledger.subtracted_cells(), "weighted")
        meant = {place: quantity for place, quantity in meant.items() if self._is_unplaced(place)}
        for place, score in placing.by_vacancy(meant, self._ledger.scores.values()).items():
            if self._tracer.cells.formula(place) or not (placing.is_something_else(score) or placing.is_copy(place)):
                self._move(score)
                self._ledger.unread.pop(place, None)

    def take_typed_remainders(self) -> None:
        """A typed number that a typed gain was worked from is its weighted impurity."""
        weighted = {score.splits for score in self._ledger.all_of("weighted")}
        typed = [place for place in self._typed if place not in self._ledger.scores]
        for gain in self._ledger.all_of("gain"):
            if gain.place not in self._typed or gain.splits in weighted:
                continue
            if place := self._placing.subtracted_by(gain, typed):
                self._ledger.scores[place] = Score(place, "weighted", gain.splits)

    def _is_unplaced(self, place: Place) -> bool:
        if place in self._ledger.scores or not self.is_free(place):
            return False
        citation, body = self._ledger.citations.get(place), self._tracer.body(place)
        if citation and is_unscaled(citation.combination):
            return False
        if citation or not any(part.place for part in own_parts(body)):
            return body.op not in ("count", "opaque")
        if body.op == "ref":
            return not self._is_link_to_score(place) and (body.is_blank or place in self._ledger.derived)
        if self._labels.quantity(place) != "gain_ratio" or body.op == "guard":
            return False
        return any(cell in self._ledger.scores for cell in cells_read(body))

    def _is_link_to_score(self, place: Place) -> bool:
        """Whether a cell only passes on a score of the kind that its label names."""
        linked = (self._ledger.scores.get(cell) for cell in cells_behind(self._tracer.body(place)))
        return any(score.quantity == self._labels.quantity(place) for score in linked if score)


def _is_unfinished(own: Score, placed: Score, odd: Iterable[Score]) -> bool:
    """Whether a weighted impurity is the only cell that stands where its own split's gain should."""
    if (own.quantity, placed.quantity) != ("weighted", "gain") or own.splits != placed.splits:
        return False
    return sum(one.quantity == "gain" and one.splits == placed.splits for one in odd) == 1


def _contradicts(citation: Citation, score: Score) -> bool:
    """Whether a formula is plainly a gain and no weighted impurity, or reads only the branches of other tables."""
    if citation.is_sound or citation.through:
        return citation.parent is not None and score.quantity == "weighted"
    read = {child.node for child in citation.combination.children if child.node.mixes}
    if not read or score.quantity == "split_info":
        return False
    return all(read.isdisjoint(split.nodes) for split in score.splits)
