"""What has been learned so far about the cells that may be scores. Each stage of scoring adds to it."""

from __future__ import annotations

from collections.abc import Mapping

from xlgain.auditing.cells import Place
from xlgain.auditing.findings import Quantity
from xlgain.auditing.tracing.expressions import Expr, core, layers, same, typed_slack
from xlgain.auditing.tracing.tracer import Tracer
from xlgain.auditing.words import Labels
from xlgain.auditing.working import Node, Score, Split

from .citations import Citation, Splits


class Ledger:
    def __init__(self, tracer: Tracer, labels: Labels, nodes: Mapping[Place, Node], splits: Splits) -> None:
        self.tracer = tracer
        self.labels = labels
        self.nodes = nodes
        self.splits = splits
        self.scores: dict[Place, Score] = {}
        self.parts: dict[Place, Node] = {}
        self.unread: dict[Place, Quantity] = {}
        self.citations: dict[Place, Citation] = {}
        self.sound: set[Place] = set()
        """The scores whose formulas read their splits as they should."""
        self.matched: set[Place] = set()
        """The typed scores that equal their splits' values."""
        self.derived: set[Place] = set()
        """The formulas that only take other scores further, such as a link, a percentage or a mean of gains."""
        self.added: set[Place] = set()
        """The cells that a sum of several branches reads them through."""
        self.weighted: set[Place | None] = set()
        """The impurities that a formula weights as branches."""

    def has_score(self, quantity: Quantity, splits: tuple[Split, ...]) -> bool:
        return any(score.quantity == quantity and score.splits == splits for score in self.scores.values())

    def all_of(self, quantity: Quantity) -> list[Score]:
        return [score for score in self.scores.values() if score.quantity == quantity]

    def score_in(self, part: Expr, quantity: Quantity, place: Place) -> Score | None:
        """Return the score that a part of a formula refers to, or that it is a typed copy of."""
        for cell in cells_behind(part):
            if cell in self.scores:
                return self.scores[cell] if self.scores[cell].quantity == quantity else None
        typed = core(part)
        if typed.op != "constant" or not typed.value % 1:
            return None
        slack = typed_slack(typed.value)
        equal = [one for one in self.all_of(quantity) if same(self.tracer.body(one.place).value, typed.value, slack)]
        return min(equal, key=lambda score: place.distance(score.place), default=None)

    def subtracted_cells(self) -> set[Place]:
        """Return the cells that a gain takes from a parent. They are meant as weighted impurities."""
        cells = set()
        for place, citation in self.citations.items():
            if citation.through and citation.parent:
                hint = self.labels.quantity(place)
                if hint == "gain" or (hint is None and citation.parent.mixes):
                    cells.add(citation.through)
        return cells


def cells_behind(expr: Expr) -> list[Place]:
    """Return the cell that a part refers to, and those that it only passes on."""
    return [layer.place for layer in layers(expr) if layer.place]
