"""The catalogue of slips: each one's name, its explanation, and the values that it gives.

The audit, the lesson's hints and grading all read it. To add a slip, add one function with `@_slip`.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import e
from typing import Literal

from .core import measures
from .core.measures import Counts, Impurity

Quantity = Literal["share", "term", "entropy", "gini", "weighted", "gain", "split_info", "gain_ratio"]


@dataclass(frozen=True)
class Step:
    """One number of the working, and the counts that it comes from.

    `table` has a row of class counts for each branch. A node's own quantities take one row, and `share` and `term`
    are those of its first class.
    """

    quantity: Quantity
    table: Sequence[Sequence[float]]
    criterion: str = "entropy"
    """The impurity behind `weighted` and `gain`."""
    other_nodes: Sequence[Sequence[float]] = ()
    """Class counts of nodes whose numbers could be carried over by mistake, such as the one above."""

    @property
    def measure(self) -> str:
        """The name of the impurity that the step uses."""
        if self.quantity in ("weighted", "gain"):
            return self.criterion
        return "gini" if self.quantity == "gini" else "entropy"

    @property
    def impurity(self) -> Impurity:
        return measures.IMPURITIES[self.measure]

    @property
    def node(self) -> list[float]:
        """The counts whose impurity is taken first: the pooled classes, or for SplitInfo the branch sizes."""
        return [sum(row) for row in self.table] if self.quantity == "split_info" else measures.pooled(self.table)

    @property
    def value(self) -> float:
        """The right value."""
        match self.quantity:
            case "share":
                return self.node[0] / sum(self.node)
            case "term":
                return measures.term(self.node[0] / sum(self.node))
            case "weighted":
                return measures.weighted(self.table, self.impurity)
            case "gain":
                return measures.gain(self.table, self.impurity)
            case "gain_ratio":
                return measures.gain_ratio(self.table)
        return self.impurity(self.node)


Values = Callable[[Step], Iterable[float]]


@dataclass(frozen=True)
class Slip:
    name: str
    """A few words, as reports and gradebooks print it."""
    explanation: str
    """For the student: what happened, and what to do instead."""
    quantities: tuple[Quantity, ...] = ()
    """The steps on which its value can be foreseen. None, for a slip that only shows in how a cell was made."""
    values: Values = lambda step: ()


SLIPS: dict[str, Slip] = {}
"""Every slip by name. Where two give the same value, the earlier is the likelier."""


def slip_values(step: Step) -> Iterator[tuple[Slip, float]]:
    """Yield each value that a slip can give for a step. By chance, one may equal the right value."""
    for slip in SLIPS.values():
        if step.quantity in slip.quantities:
            for value in slip.values(step):
                yield slip, value


def diagnose(step: Step, found: float, tolerance: float) -> Slip | None:
    """Return the likeliest slip that gives `found`, if any does."""
    return next((slip for slip, value in slip_values(step) if abs(value - found) <= tolerance), None)


def _add(slip: Slip) -> Slip:
    SLIPS[slip.name] = slip
    return slip


def _slip(name: str, explanation: str, *quantities: Quantity) -> Callable[[Values], Slip]:
    return lambda values: _add(Slip(name, explanation, quantities, values))


_NODE: tuple[Quantity, ...] = ("entropy", "gini", "split_info")
_SPLIT: tuple[Quantity, ...] = ("weighted", "gain")


def _finish(step: Step, children: float) -> float:
    """Carry a weighted impurity on to the step's own quantity."""
    return children if step.quantity == "weighted" else step.impurity(step.node) - children


def _from_shares(step: Step, shares: Counts) -> float:
    return 1 - sum(p * p for p in shares) if step.measure == "gini" else sum(map(measures.term, shares))


def _in_base(step: Step, base: float) -> Iterator[float]:
    if step.measure == "entropy":
        yield step.value * measures.entropy([1, 1], base)


@_slip("log base 10", "That is the log in base 10. Bits need base 2: LOG(p,2).", "term", *_NODE, *_SPLIT)
def LOG_BASE_10(step: Step) -> Iterator[float]:
    return _in_base(step, 10)


@_slip("log base e", "That is the natural log. Divide it by LN(2) to get bits.", "term", *_NODE, *_SPLIT)
def LOG_BASE_E(step: Step) -> Iterator[float]:
    return _in_base(step, e)


@_slip(
    "weighted taken as gain",
    "That is the impurity left after the split. The gain is the parent's impurity minus it.",
    "gain",
)
def WEIGHTED_AS_GAIN(step: Step) -> Iterator[float]:
    yield measures.weighted(step.table, step.impurity)


@_slip("unweighted children", "The branches were not weighted. Multiply each by its share of the rows.", *_SPLIT)
def UNWEIGHTED_CHILDREN(step: Step) -> Iterator[float]:
    children = [step.impurity(row) for row in step.table if any(row)]
    yield _finish(step, sum(children) / len(children))
    yield _finish(step, sum(children))


@_slip(
    "sign or bracket",
    "A minus sign or a bracket is out of place. No impurity or gain is ever negative.",
    "term",
    "entropy",
    "split_info",
    "gini",
    "gain",
)
def SIGN_OR_BRACKET(step: Step) -> Iterator[float]:
    if step.quantity == "gini":
        yield 1 - step.value
        return
    yield -step.value
    if step.quantity == "gain":
        parts = [sum(row) / sum(step.node) * step.impurity(row) for row in step.table]
        yield step.impurity(step.node) - parts[0] + sum(parts[1:])
    elif step.quantity != "term":
        yield 2 * measures.term(step.node[0] / sum(step.node)) - step.value


@_slip(
    "Gini mixed with entropy",
    "That mixes Gini with entropy. Use one measure for the parent and all its branches.",
    "entropy",
    "gini",
    *_SPLIT,
)
def MIXED_MEASURES(step: Step) -> Iterator[float]:
    other = measures.gini if step.measure == "entropy" else measures.entropy
    if step.quantity not in _SPLIT:
        yield other(step.node)
        return
    yield _finish(step, measures.weighted(step.table, other))
    if step.quantity == "gain":
        yield measures.gain(step.table, other)
        yield other(step.node) - measures.weighted(step.table, step.impurity)


@_slip("child left out", "A branch is missing. Every branch counts, weighted by its share of the rows.", *_SPLIT)
def CHILD_LEFT_OUT(step: Step) -> Iterator[float]:
    children = measures.weighted(step.table, step.impurity)
    for row in step.table:
        if impurity := step.impurity(row):
            yield _finish(step, children - sum(row) / sum(step.node) * impurity)
            yield _finish(step, impurity)


@_slip("term left out", "A term is missing from the sum. Every class that has rows needs one.", *_NODE)
def TERM_LEFT_OUT(step: Step) -> Iterator[float]:
    shares = [count / sum(step.node) for count in step.node if count]
    if len(shares) > 1:
        for left_out in range(len(shares)):
            yield _from_shares(step, shares[:left_out] + shares[left_out + 1 :])


@_slip("wrong parent", "The gain starts from the wrong impurity. Use that of the node being split.", "gain")
def WRONG_PARENT(step: Step) -> Iterator[float]:
    children = measures.weighted(step.table, step.impurity)
    for node in (*step.other_nodes, [1, 1]):
        if abs(step.impurity(node) - step.impurity(step.node)) > measures.TIE:
            yield step.impurity(node) - children


@_slip(
    "wrong denominator",
    "The counts were divided by the wrong total. Use the number of rows in this node.",
    "share",
    "entropy",
    "gini",
    *_SPLIT,
)
def WRONG_DENOMINATOR(step: Step) -> Iterator[float]:
    size = sum(step.node)
    if step.quantity == "share" and size > step.node[0]:
        yield step.node[0] / (size - step.node[0])
    for total in dict.fromkeys(sum(node) for node in step.other_nodes if sum(node) not in (0, size)):
        if step.quantity in _SPLIT:
            yield _finish(step, measures.weighted(step.table, step.impurity) * size / total)
        else:
            shares = [count / total for count in step.node]
            yield shares[0] if step.quantity == "share" else _from_shares(step, shares)


@_slip("wrong divisor", "A gain ratio is the gain divided by SplitInfo, the entropy of the branch sizes.", "gain_ratio")
def WRONG_DIVISOR(step: Step) -> Iterator[float]:
    gain = measures.gain(step.table)
    for divisor in (measures.entropy(step.node), measures.weighted(step.table), len(step.table)):
        if divisor:
            yield gain / divisor
    if gain:
        yield measures.split_info(step.table) / gain


@_slip("typed 0 for an impure node", "Only a node with a single class has impurity 0.", "entropy", "gini")
def ZERO_FOR_IMPURE(step: Step) -> Iterator[float]:
    if step.value:
        yield 0.0


@_slip("rounded too early", "The steps were rounded too early. Keep four decimals until the end.", *_NODE, *_SPLIT)
def ROUNDED_EARLY(step: Step) -> Iterator[float]:
    def rough(counts: Counts) -> float:
        return _from_shares(step, [round(count / sum(counts), 2) for count in counts])

    if step.quantity in _SPLIT:
        children = sum(round(sum(row) / sum(step.node), 2) * round(rough(row), 2) for row in step.table if any(row))
        yield children if step.quantity == "weighted" else round(rough(step.node), 2) - children
    else:
        yield rough(step.node)


MISCOUNT = _add(Slip("miscount", "A count does not match the rows. Count them again."))
STALE_COPY = _add(Slip("stale copied number", "A typed number no longer matches the working. Link to its cell."))
SLIPPED_REFERENCE = _add(Slip("slipped reference", "A reference moved when it was copied. Anchor it with $."))
WRONG_WEIGHT = _add(Slip("wrong weight", "Each branch is weighted once, by its own share of the node's rows."))
WRONG_RESULT = _add(Slip("wrong result", "The number does not follow from the counts. Work it out again."))
HEADING_IN_RANGE = _add(Slip("heading in the range", "The heading is counted as a row. Start the range below it."))
TOTALS_IN_RANGE = _add(Slip("totals in the range", "The totals are counted as a branch or a class. Leave them out."))
NO_THRESHOLD = _add(Slip("no threshold", "Each distinct number became a branch. A measured column needs a threshold."))
MIXED_BASES = _add(Slip("mixed log bases", "The logs are not all in one base. Use base 2 throughout: LOG(p,2)."))
WRONG_CHOICE = _add(Slip("wrong choice", "The attribute with the best score is the one to split on."))
LOG_OF_ZERO = _add(Slip("log of zero", "0 has no log. Count 0·log 0 as 0: IF(p=0,0,-p*LOG(p,2))."))
