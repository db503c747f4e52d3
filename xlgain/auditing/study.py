"""What is learned of a workbook before any cell is ruled on: its working, the true counts, each cell's meaning."""

from __future__ import annotations

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass

from .cells import Cells, Place
from .findings import Data, Quantity
from .locating.typed import typed_numbers
from .reading.meanings import Meaning, Meanings
from .reading.recaps import Attributes, Recaps, attributes_of, with_own_tables
from .reading.shown import Shown
from .reading.steps import find_steps
from .reading.survey import survey
from .recognising.calls import Calls
from .recognising.impurities import Impurities, recognise_impurities
from .recounting.finding import find_tables
from .recounting.margins import settle
from .recounting.naming import Names
from .recounting.partitions import Partitions
from .recounting.ranges import settle_short_ranges
from .recounting.rawdata import RawTable
from .recounting.rows import recount
from .recounting.sources import find_roots
from .recounting.truth import Truth
from .subject import Evidence, is_about_trees
from .tracing.tracer import Tracer
from .words import Labels
from .working import Working


@dataclass(frozen=True)
class Study:
    tracer: Tracer
    labels: Labels
    calls: Calls
    impurities: Impurities
    working: Working
    tables: Sequence[RawTable]
    truth: Truth
    attributes: Attributes
    reader: Meanings
    meanings: Mapping[Place, Meaning]
    shown: Shown
    doubtful: set[Place]
    """The cells that may be meant as something other than their meaning."""
    typed: Sequence[Place]
    """The typed numbers that no table accounts for."""
    unread: Mapping[Place, Quantity]
    """The cells that look like working and have no meaning."""
    is_tree: bool
    notes: Sequence[str]


def study(cells: Cells, data: Data | None, target: str | None) -> Study:
    tracer, labels = Tracer(cells), Labels(cells)
    tracer.trace_all()
    calls = Calls(tracer, labels)
    impurities = recognise_impurities(tracer, labels, calls.nodes())
    working, parents = survey(tracer, labels, impurities)
    working = with_own_tables(working, Names(working, labels), labels)

    names, partitions = Names(working, labels), Partitions(tracer, labels)
    mixes = [node.mix for node in working.all_nodes if node.mix]
    taken = {*working.nodes, *working.scores, *(place for mix in mixes for place in mix.places)}
    tables = list(find_tables(cells, taken)) if taken or labels.hinted else []
    class_labels = {label for split in working.splits for label in partitions.class_labels(split.nodes[0])}
    roots, notes = find_roots(tables, data, target, list({mix.values for mix in mixes}), class_labels - {None})
    recounted = recount(working, parents, roots, partitions, names)
    settle_short_ranges(working, cells, recounted.truth)
    truth = settle(working, parents, recounted.truth)
    attributes = attributes_of(working, recounted, names)

    steps = find_steps(working, impurities, tracer, labels)
    typed = [place for place in typed_numbers(tracer, labels) if place not in taken and place not in steps]
    labelled = [place for place in typed if place in labels.hinted]
    working = Recaps(working, truth, attributes, roots, tracer, labels).read(labelled)
    reader = Meanings(working, truth, cells, labels)
    meanings = reader.all(steps)
    is_tree = is_about_trees(working, truth, cells, labels)
    unread = {
        **working.unread,
        **{place: labels.hinted[place] for place in labelled},
        **dict(_attempts(impurities, meanings)),
    }
    return Study(
        tracer,
        labels,
        calls,
        impurities,
        working,
        tables,
        truth,
        attributes,
        reader,
        meanings,
        Shown(working, steps, truth, reader, parents, tracer),
        Evidence(meanings, working, truth, parents, is_tree, labels, tracer).doubtful_cells(),
        typed,
        {place: quantity for place, quantity in unread.items() if is_tree and place not in meanings},
        is_tree,
        [*notes, *recounted.notes],
    )


def _attempts(impurities: Impurities, read: Container[Place]) -> Iterator[tuple[Place, Quantity]]:
    """Yield the formulas that add up several terms of an impurity, and are part of no other."""
    for place, one in impurities.sums.items():
        is_whole = len(one.terms) > 1 and not one.is_part and place not in impurities.steps
        if one.is_attempt and is_whole and place not in read:
            yield place, one.measure.name
