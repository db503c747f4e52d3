"""Scores that stand apart from their tables, and belong to them by name: "Gain(Wind) 0.048"."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from xlgain.auditing.cells import Place
from xlgain.auditing.findings import Quantity
from xlgain.auditing.locating.pooling import Profile, profile
from xlgain.auditing.locating.witnesses import STEP_ROUNDING, TELLING_DECIMALS, chance_of, is_rounding_of
from xlgain.auditing.recognising.impurities import COMMON_VALUES
from xlgain.auditing.recounting.fits import Fit
from xlgain.auditing.recounting.naming import TITLE_ROWS, Names
from xlgain.auditing.recounting.partitions import Partition
from xlgain.auditing.recounting.rows import Recount
from xlgain.auditing.recounting.sources import Population
from xlgain.auditing.recounting.truth import Tally, Truth
from xlgain.auditing.tracing.expressions import decimals, same, typed_slack
from xlgain.auditing.tracing.tracer import Tracer
from xlgain.auditing.words import IMPURITIES, LEFT, Labels, hint, mentions
from xlgain.auditing.working import BITS, GINI, Branch, Measure, Mix, Node, Number, Score, Split, Working

from .meanings import score_values

FARTHEST_IN_LIST = 2
"""The entries of one list of scores are at most this many cells apart."""


@dataclass(frozen=True)
class Attributes:
    """Each split's name, and its raw rows where it was recounted."""

    names: Mapping[Split, str]
    fits: Mapping[Split, Fit]


def attributes_of(working: Working, recount: Recount, names: Names) -> Attributes:
    # One table's counts can equal those of a column in some other table by chance.
    fitted = Counter(fit.population.table for fit in recount.fits.values())
    found = {
        split: fit.population.table.headings[fit.partition.column]
        for split, fit in recount.fits.items()
        if not fit.partition.is_by_counts
        or fitted[fit.population.table] >= max(fitted.values())
        or fit.population.conditions
    }
    labelled = {split: name for split in working.splits if (name := names.of(split))}
    return Attributes(labelled | found, recount.fits)


def with_own_tables(working: Working, names: Names, labels: Labels) -> Working:
    """Give a score that repeats another's table to the table that its label names, if that one has none."""
    scores = dict(working.scores)
    users = Counter((score.quantity, score.splits) for score in scores.values())
    for place, score in working.scores.items():
        is_repeat, is_typed = users[score.quantity, score.splits] > 1, not labels.cells.formula(place)
        if is_repeat or is_typed:
            vacant = (split for split in working.splits if not users[score.quantity, (split,)])
            named = _named_instead(score, vacant, names, labels)
            if is_repeat and len(named) == 1:
                scores[place] = replace(score, splits=(named[0],))
            elif named:
                scores[place] = replace(score, is_evident=False)
        if is_typed and scores[place].splits == score.splits and names.is_of_another(place, score.splits[0]):
            scores[place] = replace(score, is_evident=False)
    return replace(working, scores=scores)


def _named_instead(score: Score, splits: Iterable[Split], names: Names, labels: Labels) -> list[Split]:
    """Return the tables that a score's nearest label names, if none of its labels names its own."""
    texts = labels.of(score.place)
    if not texts or not (own := names.of_table(score.splits[0])) or any(mentions(text, own) for text in texts):
        return []
    on_sheet = (split for split in splits if split.box.sheet == score.place.sheet)
    return [split for split in on_sheet if (name := names.of_table(split)) and mentions(texts[0], name)]


class Recaps:
    def __init__(
        self,
        working: Working,
        truth: Truth,
        attributes: Attributes,
        roots: Sequence[Population],
        tracer: Tracer,
        labels: Labels,
    ) -> None:
        self._working = working
        self._truth = truth
        self._roots = roots
        self._tracer = tracer
        self._labels = labels
        self._names = dict(attributes.names)
        self._by_name: dict[str, list[Split]] = defaultdict(list)
        for split, name in attributes.names.items():
            self._by_name[name].append(split)
        self._counted: dict[tuple[Population, int, Measure], Split] = {}
        self._shown: dict[tuple[Quantity, Split], list[float]] = defaultdict(list)
        for place, score in working.scores.items():
            self._shown[score.quantity, score.splits[0]].append(tracer.body(place).value)

    def read(self, places: Sequence[Place]) -> Working:
        """Return the working with those of the labelled, typed `places` that a name ties to a split or a node."""
        scores, nodes, unmatched = {}, {}, []
        for place in places:
            if score := self._matching(place):
                scores[place] = score
            elif node := self._matching_node(place):
                nodes[place] = node
            else:
                unmatched.append(place)
        scores |= {place: score for place in unmatched if (score := self._by_its_list(place, scores))}
        working = self._working
        counted = [split for split in self._counted.values() if any(split in one.splits for one in scores.values())]
        return replace(
            working,
            scores={**working.scores, **scores},
            nodes={**working.nodes, **nodes},
            splits=[*working.splits, *counted],
        )

    def _named(self, labels: Sequence[str]) -> Iterator[Split]:
        """Yield the splits that some labels name: those of the working, and then those of the raw rows."""
        for name, splits in self._by_name.items():
            if any(mentions(label, name) for label in labels):
                yield from splits
        for root in self._roots:
            for column, heading in enumerate(root.table.headings):
                is_named = any(mentions(label, heading) for label in labels)
                if is_named and column in root.categories() and root.table.is_text(column):
                    yield from (self._split(root, column, measure) for measure in (BITS, GINI))

    def _split(self, root: Population, column: int, measure: Measure) -> Split:
        if (root, column, measure) not in self._counted:
            groups = tuple(root.groups(column).values())
            counts = tuple(map(root.count, groups))
            home = root.table.block.corner if root.table.block else Place(0, 0, 0)
            split = Split(
                tuple(Branch(Node(home, (Mix("counts", tuple(map(Number, row))),), measure)) for row in counts)
            )
            self._truth.tables[split] = Fit(split, root, Partition(column, groups, True), counts, ()).table()
            self._counted[root, column, measure] = split
        return self._counted[root, column, measure]

    def _quantity(self, place: Place) -> Quantity:
        quantity = self._labels.hinted[place]
        return "weighted" if quantity in IMPURITIES else quantity

    def _values(self, score: Score) -> list[float]:
        split = score.splits[0]
        table = self._truth.tables.get(split)
        return [*(score_values(score, table, split.measure) if table else ()), *self._shown[score.quantity, split]]

    def _matching(self, place: Place) -> Score | None:
        """Return the score that a cell equals, among those that its label names, or else its column's title."""
        typed = self._tracer.body(place).value
        hinted, own = self._labels.hinted[place], self._labels.of(place)
        is_score = hinted not in IMPURITIES and typed not in COMMON_VALUES
        is_telling = is_score or decimals(typed) >= TELLING_DECIMALS
        for labels in (own, self._titles(place)):
            for split in self._named(labels):
                score = Score(place, self._quantity(place), (split,))
                is_equal = any(chance_of(typed, one) and is_rounding_of(typed, one) for one in self._values(score))
                is_other_measure = hinted in IMPURITIES and hinted != split.measure.name
                if is_equal and not is_other_measure and (is_telling or labels == own):
                    return score
        return None

    def _titles(self, place: Place) -> list[str]:
        """Return the texts over a cell's label, where the title of its block would be."""
        label = self._labels.nearest(place, LEFT) or place
        texts = (self._labels.text(label.moved(-step, 0)) for step in range(1, TITLE_ROWS))
        return [text for text in texts if text]

    def _matching_node(self, place: Place) -> Node | None:
        """Return the raw rows, all or those of one value, whose impurity a cell equals and whose label it has."""
        quantity, typed = self._labels.hinted[place], self._tracer.body(place).value
        if quantity not in IMPURITIES:
            return None
        measure, labels = GINI if quantity == "gini" else BITS, self._labels.of(place)[:1]
        for root in self._roots:
            named = [
                root.child(column, value, rows)
                for column in root.categories()
                for rows in root.table.groups(column).values()
                if any(mentions(label, value := root.table.spelling(column, rows)) for label in labels)
            ]
            is_of_attribute = any(mentions(label, heading) for label in labels for heading in root.table.headings[:-1])
            for population in named or ([] if is_of_attribute else [root]):
                impurity = measure.of(population.counts)
                # Of the many children, one has any two decimals. The root is alone, but is often pure or even.
                is_telling = decimals(typed) >= TELLING_DECIMALS or bool(named) == (typed in COMMON_VALUES)
                if is_telling and is_rounding_of(typed, impurity):
                    node = Node(place, (), measure, place, typed)
                    self._truth.nodes[node] = (Tally(population.counts, "rows", population=population),)
                    return node
        return None

    def _node_of(self, split: Split) -> tuple[Profile, Measure] | None:
        table = self._truth.tables.get(split)
        return (profile(table.parents[0].values), split.measure) if table and table.parents else None

    def _by_its_list(self, place: Place, matched: Mapping[Place, Score]) -> Score | None:
        """A list of scores is of one node. If its other entries show which, the odd one is of that node too."""
        if self._labels.hinted[place] in IMPURITIES and any("=" in label for label in self._labels.of(place)[:1]):
            return None
        entries = self._entries_with(place, matched)
        fractions = [other for other in entries if self._tracer.body(other).value % 1]
        known = [matched.get(other) or self._pasted_from(other) for other in fractions]
        nodes = Counter(self._node_of(score.splits[0]) for score in known if score)
        if not nodes:
            return None
        node, votes = nodes.most_common(1)[0]
        named = [split for split in self._named(self._names_for(place)) if self._node_of(split) == node]
        is_agreed = node is not None and len(nodes) == 1 and 2 * votes >= len(entries)
        if not is_agreed or not named or not self._tracer.body(place).value % 1:
            return None
        is_named = any(self._named(self._labels.of(place)))
        if (votes == 1 or not is_named) and self._equals_score_of(place, self._working.splits):
            return None
        splits = [split for split in named if split in self._names] or named
        is_unanimous = votes == len(entries) > 1
        if not is_unanimous and self._equals_score_of(place, self._at_other_nodes(splits[0])):
            return None
        return Score(place, self._quantity(place), tuple(splits))

    def _entries_with(self, place: Place, matched: Iterable[Place]) -> set[Place]:
        """Return the other entries of a cell's list and, if its label names no attribute, those with that label."""
        entries = set(self._list_of(place))
        if not any(self._named(self._labels.of(place))):
            entries.update(other for other in matched if self._has_same_label(place, other))
        return entries

    def _equals_score_of(self, place: Place, splits: Iterable[Split]) -> bool:
        typed, quantity = self._tracer.body(place).value, self._quantity(place)
        values = (value for split in splits for value in self._values(Score(place, quantity, (split,))))
        return any(same(typed, value, typed_slack(typed)) for value in values)

    def _names_for(self, place: Place) -> list[str]:
        """Return a cell's labels or, if they name no attribute, the nearest title that does."""
        labels = self._labels.of(place)
        is_bare = all(hint(label) and not Names.in_label(label) for label in labels)
        options = (labels, *([title] for title in self._titles(place) if is_bare and len(title.split()) > 1))
        return next((labels for labels in options if any(self._named(labels))), [])

    def _has_same_label(self, place: Place, other: Place) -> bool:
        return other.sheet == place.sheet and self._labels.direct(other)[:1] == self._labels.direct(place)[:1]

    def _at_other_nodes(self, split: Split) -> Iterator[Split]:
        """Yield the splits by the same attribute at each node that is one level further down the raw rows."""
        table = self._truth.tables[split]
        rows = table.parents[0].population
        columns = {
            row.population.conditions[-1][0] for row in table.rows if row.population and row.population.conditions
        }
        if not rows or len(columns) != 1:
            return
        column = columns.pop()
        for other in rows.categories():
            for own in rows.groups(other).values():
                yield self._split(rows.child(other, "", own), column, split.measure)

    def _pasted_from(self, place: Place) -> Score | None:
        typed = self._tracer.body(place).value
        equal = (
            score
            for cell, score in self._working.scores.items()
            if score.quantity == self._quantity(place)
            and same(self._tracer.body(cell).value, typed, typed_slack(typed))
        )
        return next(equal, None) if typed_slack(typed) < STEP_ROUNDING else None

    def _list_of(self, place: Place) -> Iterator[Place]:
        for rows, columns in ((1, 0), (-1, 0), (0, 1), (0, -1)):
            other, gap = place, 0
            while gap < FARTHEST_IN_LIST:
                other = other.moved(rows, columns)
                gap = 0 if self._labels.hinted.get(other) == self._labels.hinted[place] else gap + 1
                if not gap:
                    yield other
