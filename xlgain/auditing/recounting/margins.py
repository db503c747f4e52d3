"""What the sheet's own totals prove: shares come to 1, weights come to 1, and a parent is its children pooled."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from math import isnan

from xlgain import mistakes
from xlgain.auditing.findings import Basis, spelled
from xlgain.auditing.locating.parents import Parents
from xlgain.auditing.locating.pooling import Row, padded, poolings, pools_to, profile, rounding_in, scaled
from xlgain.auditing.locating.witnesses import chance_of
from xlgain.auditing.tracing.expressions import same
from xlgain.auditing.working import NOISE, Mix, Node, Split, Working
from xlgain.core import measures

from .expected import Expected
from .parents import FEWEST_KNOWN, Cited, cited_parents, settle_miscounted_parents, settle_unknown_parents
from .remainders import complete, corrected_rows, remainders
from .stated import fault_in_weights, share_one_order
from .truth import Fault, Table, Tally, Truth


def settle(working: Working, parents: Parents, recounted: Truth) -> Truth:
    """Add to what the raw rows proved all that the totals do."""
    truth = Truth(dict(recounted.nodes), dict(recounted.tables), dict(recounted.faults))
    cited = cited_parents(working)
    settle_miscounted_parents(cited, parents, truth)
    tables = _Tables(working, parents, cited, truth)
    for split in working.splits:
        if split not in truth.tables and split not in truth.faults:
            tables.settle(split)
    settle_unknown_parents(cited, truth)
    for node in working.all_nodes:
        if node not in truth.nodes and node not in truth.faults:
            _take_as_stated(node, truth)
    return truth


def _take_as_stated(node: Node, truth: Truth) -> None:
    if tallies := tuple(Tally.stated(mix) for mix in node.mixes if mix.adds_up):
        truth.nodes[node] = tallies
    elif mix := node.mix:
        truth.faults[node] = _not_adding_up(mix, node.is_worked)


class _Tables:
    def __init__(self, working: Working, parents: Parents, cited: Cited, truth: Truth) -> None:
        self._working = working
        self._parents = parents
        self._cited = cited
        self._truth = truth
        self._expected = Expected(working, parents, cited, truth)
        self._branches = {node for split in working.splits for node in split.nodes}
        self._filled_sheets = {split.box.sheet for split in working.splits if sum(split.sizes)}

    def settle(self, split: Split) -> None:
        if self._is_unfilled(split):
            self._truth.faults[split] = Fault("Its table has no rows.")
            return
        parent = self._expected.parent(split)
        if fault := fault_in_weights(split, self._working, self._parents):
            self._settle_bad_weights(split, parent, fault)
        elif usual := self._expected.usual_totals(split):
            self._settle_outvoted(split, usual)
        else:
            self._settle_branches(split, parent)

    def _is_unfilled(self, split: Split) -> bool:
        """Whether a table is a blank form. Among filled tables, one without errors is an empty node's."""
        if sum(split.sizes):
            return False
        has_errors = any(isnan(node.shown) and node.place for node in split.nodes)
        return has_errors or split.box.sheet not in self._filled_sheets

    def _settle_bad_weights(self, split: Split, parent: Tally | None, fault: Fault) -> None:
        if parent and self._correct_miscount(split, parent):
            return
        self._truth.faults[split] = fault
        if parent and split.is_counted and fault.cause is not None:
            self._doubt_branches(split)

    def _settle_outvoted(self, split: Split, usual: Row) -> None:
        rows = [Tally.stated(node.mixes[0]) for node in split.nodes]
        self._disagree(split, rows, Tally(usual, "stated"), has_unknown=False)
        if fault := self._truth.faults.get(split):
            for node in self._parents.of(split):
                self._truth.faults[node] = Fault(fault.message)

    def _settle_branches(self, split: Split, parent: Tally | None) -> None:
        mixes = [self._mix(split, node) for node in split.nodes]
        unknown = [index for index, mix in enumerate(mixes) if mix is None]
        rows = [Tally.stated(mix) if mix else Tally((1.0,), "margins", is_counted=False) for mix in mixes]
        is_pure = not any(split.nodes[index].mixes or split.nodes[index].shown > 0 for index in unknown)
        others = [] if unknown else self._pooled_nodes(split)
        if is_pure and parent and _may_pool_to(split, rows, parent):
            self._accept(split, rows, parent)
        elif others and (parent is None or _is_another_node(split, parent, others)):
            self._accept(split, rows, Tally.stated(others[0].mixes[0]))
        elif is_pure and parent:
            self._disagree(split, rows, parent, has_unknown=bool(unknown))
        elif len(unknown) == 1 and parent:
            complete(split, rows, unknown[0], parent, self._truth)
        elif unknown:
            self._truth.faults[split] = Fault("The counts behind some of its impurities aren't on the sheet.")
        else:
            self._accept(split, rows, None)

    def _pooled_nodes(self, split: Split) -> list[Node]:
        """Return the nodes that a table adds up to. Rounded shares may match another table's branch by chance."""
        return [node for node in self._parents.of(split) if split.is_counted or node not in self._branches]

    def _mix(self, split: Split, node: Node) -> Mix | None:
        """Return the one mix of a branch that fits its place in the table."""
        weight = self._working.weights.get(node)
        size = weight.top if weight else None
        mixes = [mix for mix in node.mixes if mix.adds_up]
        if len(mixes) > 1 and size:
            mixes = [mix for mix in mixes if same(mix.size, size.value)] or mixes
        if len(mixes) == 1:
            return mixes[0]
        if not split.is_counted:
            return None
        if mixes:
            return mixes[0] if self._parents.of(split) else None
        if node.mix is None or node.mix.kind == "shares":
            return None
        # Its counts stand if only the total that they were divided by is off.
        is_weighted_so = size is not None and same(size.value, node.mix.size) and not self._cited[split]
        return node.mix if self._parents.of(split) or is_weighted_so else None

    def _accept(self, split: Split, rows: Sequence[Tally], parent: Tally | None) -> None:
        parents = [parent] if parent else self._own_totals(split, rows)
        if parent and all(row.mix and row.basis == "stated" for row in rows):
            rows = [replace(row, basis="margins") for row in rows]
        basis: Basis = "margins" if all(row.basis == "margins" for row in rows) else "stated"
        self._truth.tables[split] = Table(tuple(rows), split.weights, tuple(parents), basis)
        for node, row in zip(split.nodes, rows, strict=True):
            self._truth.nodes.setdefault(node, (row,))

    def _own_totals(self, split: Split, rows: Sequence[Tally]) -> list[Tally]:
        """Return what a table may add up to. A typed parent that has the impurity of one of them decides."""
        totals = poolings(_sized(split, rows), 0, share_one_order(rows)) or []
        tallies = list({profile(one): Tally(one, "stated", is_counted=split.is_counted) for one in totals}.values())
        for tally in tallies:
            if any(chance_of(node.shown, split.measure.of(tally.values)) for node in self._cited[split]):
                return [tally]
        return tallies

    def _doubt_branches(self, split: Split) -> None:
        """Pass a table's fault on to its branches, since any of their counts may be the one that is off."""
        for node in split.nodes:
            if node not in self._truth.nodes and node.mix and node.mix.adds_up:
                self._truth.faults[node] = Fault(self._truth.faults[split].message)
                self._truth.nodes[node] = (Tally.stated(node.mix),)

    def _disagree(self, split: Split, rows: list[Tally], parent: Tally, *, has_unknown: bool) -> None:
        """Settle a table that doesn't add up to its parent."""
        if self._correct_miscount(split, parent):
            return
        size, parent_size = sum(split.sizes), sum(parent.values)
        is_comparable = split.is_counted and parent.is_counted and not has_unknown
        totals = measures.pooled([padded(row, len(parent.values)) for row in _sized(split, rows)])
        if is_comparable and same(size, parent_size, NOISE):
            own = f"total {spelled(totals)}" if share_one_order(rows) else "can't add up to the same"
            message = f"Its node has {spelled(parent.values)}, but its table's classes {own}."
            self._truth.faults[split] = Fault(f"{message} A count is off.", mistakes.MISCOUNT.name, is_of_gain=True)
            self._doubt_branches(split)
            self._allow_mistyped_counts(split, parent)
        elif is_comparable and not FEWEST_KNOWN * parent_size <= size <= parent_size / FEWEST_KNOWN:
            self._accept(split, rows, None)
        else:
            self._truth.faults[split] = Fault("Its branches don't add up to the node that it starts from.")
            may_skip_blanks = is_comparable and size < parent_size
            if not has_unknown and not may_skip_blanks:
                self._doubt_branches(split)

    def _allow_mistyped_counts(self, split: Split, parent: Tally) -> None:
        """A typed impurity may have been worked from the true counts, and only its counts copied wrongly."""
        for node in split.nodes:
            others = [other.mixes[0].values for other in split.nodes if other is not node]
            if not node.is_worked and node in self._truth.faults and node in self._truth.nodes:
                rests = remainders(parent.values, others, split.class_totals is not None)
                self._truth.nodes[node] += tuple(Tally(rest, "stated") for rest in rests)

    def _correct_miscount(self, split: Split, parent: Tally) -> bool:
        """Put a table's one wrong count right, and return whether the totals showed which it is."""
        rows = corrected_rows(split, parent, self._working)
        if rows:
            self._truth.correct(split, rows, parent)
        return bool(rows)


def _may_pool_to(split: Split, rows: Sequence[Tally], parent: Tally) -> bool:
    """Whether a table adds up to a parent, or has too many orders of its classes to tell."""
    has_size = parent.is_counted and (parent.mix is None or parent.mix.kind == "counts")
    if split.is_counted and has_size and not same(sum(split.sizes), sum(parent.values), NOISE):
        return False
    if parent.is_counted and not rounding_in(split, parent.mix) and not _leaves_pure_rows(split, rows, parent):
        return False
    return (
        pools_to(_sized(split, rows), parent.values, rounding_in(split, parent.mix), share_one_order(rows)) is not False
    )


def _leaves_pure_rows(split: Split, rows: Sequence[Tally], parent: Tally) -> bool:
    """Whether the branches with no counts can be pure, when the others list their classes as their parent does.

    In any order, a typed 0 would too often fit by chance.
    """
    sizes = scaled(split.sizes, sum(parent.values))
    known = [scaled(row.values, size) for row, size in zip(rows, sizes, strict=True) if row.mix]
    pure = [(size,) for row, size in zip(rows, sizes, strict=True) if not row.mix]
    if not any(map(sum, pure)) or parent.mix is None:
        return True
    rests = remainders(parent.values, known, is_in_order=True)
    return any(pools_to(pure, rest, 0.0, is_in_order=False) is not False for rest in rests)


def _is_another_node(split: Split, parent: Tally, others: Sequence[Node]) -> bool:
    """Whether a table that doesn't add up to its gain's parent is whole all the same."""
    if any(node.place for node in others):
        return True
    size, rows = sum(split.sizes), sum(parent.values)
    return split.is_counted and parent.is_counted and not FEWEST_KNOWN * rows <= size <= rows


def _sized(split: Split, rows: Sequence[Tally]) -> list[Row]:
    return [scaled(row.values, size) for row, size in zip(rows, split.sizes, strict=True)]


def _not_adding_up(mix: Mix, is_worked: bool) -> Fault:
    if mix.kind == "shares" or mix.total is None:
        message, cause = f"Its shares come to {mix.size:.4g}, not 1.", mistakes.WRONG_RESULT
    else:
        message = (
            f"Its counts {spelled(mix.values)} come to {mix.size:g}, but their total is given as {mix.total.value:g}."
        )
        cause = mistakes.WRONG_DENOMINATOR
    return Fault(message, cause.name if is_worked else None)
