"""The counts that a table should add up to, by the rest of the working."""

from __future__ import annotations

from collections import Counter, defaultdict

from xlgain.auditing.locating.parents import Parents, rounded
from xlgain.auditing.locating.pooling import Row, in_proportion, profile
from xlgain.auditing.locating.witnesses import chance_of
from xlgain.auditing.working import Node, Split, Working

from .parents import Cited
from .stated import sound_mix, stated_sizes
from .truth import Tally, Truth

FEWEST_AGREEING = 3
"""It takes this many tables with the same totals to outvote another."""
OWN_TOTALS_DISTANCE = 2
"""A row of totals this near a table belongs to it, and so is no second witness."""


class Expected:
    def __init__(self, working: Working, parents: Parents, cited: Cited, truth: Truth) -> None:
        self._working = working
        self._parents = parents
        self._cited = cited
        self._truth = truth
        self._by_size: dict[float, dict[object, Row]] = defaultdict(dict)
        for split in working.splits:
            if totals := split.class_totals:
                self._by_size[rounded(sum(totals))][split.nodes[0].mixes[0].places] = totals

    def usual_totals(self, split: Split) -> Row | None:
        """Return the totals of several tables as large as this one, if it alone has others, in a row of its own."""
        own = split.class_totals
        if own is None or not split.is_counted or self._cited[split]:
            return None
        tables = set(self._as_large_as(sum(own)).items())
        if not tables:
            return None
        usual, votes = Counter(totals for _, totals in tables).most_common(1)[0]
        if votes < FEWEST_AGREEING or len(usual) != len(own):
            return None
        is_alone = sum(profile(totals) == profile(own) for _, totals in tables) == 1
        is_own_row = all(split.box.distance(node.home) <= OWN_TOTALS_DISTANCE for node in self._parents.of(split))
        return usual if is_alone and is_own_row else None

    def parent(self, split: Split) -> Tally | None:
        """Return the counts that a split should add up to, by what its gain starts from or by the tables around it."""
        if tallies := [tally for node in self._cited[split] if (tally := self._tally(node, split))]:
            totals = split.class_totals
            return next((one for one in tallies if totals and in_proportion(totals, one.values)), tallies[0])
        if self._parents.of(split) or self._cited[split]:
            return None
        sizes = {sum(split.sizes)} if split.is_counted else set()
        sizes |= stated_sizes(split, self._working)
        nodes = [node for size in sizes for node in self._parents.with_size(size) if node not in split.nodes]
        if len({profile(node.mixes[0].values) for node in nodes}) != 1:
            return None
        return self._tally(min(nodes, key=lambda node: split.nodes[0].home.distance(node.home)), split)

    def _as_large_as(self, size: float) -> dict[object, Row]:
        return self._by_size[rounded(size)]

    def _tally(self, parent: Node, split: Split) -> Tally | None:
        if len(self._truth.nodes.get(parent, ())) == 1:
            return self._truth.nodes[parent][0]
        if parent.mixes:
            mix = sound_mix(parent)
            return Tally.stated(mix) if mix else None
        # A typed parent stands for the class totals, of this table or of one as large, that have its impurity.
        sizes = {sum(split.sizes), *stated_sizes(split, self._working)}
        known = [split.class_totals, *(totals for size in sizes for totals in self._as_large_as(size).values())]
        known += [node.mixes[0].values for size in sizes for node in self._parents.with_size(size)]
        fitting = [totals for totals in known if totals and chance_of(parent.shown, split.measure.of(totals))]
        return Tally(fitting[0], "stated") if fitting else None
