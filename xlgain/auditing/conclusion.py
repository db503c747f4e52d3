"""The attribute that the author names as the root, held against the scores."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from math import inf, isnan

from xlgain import mistakes

from .cells import Place
from .findings import Explanation, Proof
from .races import TIE, Candidate, Race
from .tracing.tracer import Tracer
from .verify import Claim, Reading
from .words import DOWN, RIGHT, Labels, words

LONGEST_CONCLUSION = 200
MOST_WORDS_IN_CAPTION = 2
"""A text as short as "Root node" may have its answer in the next cell."""

_ROOT = re.compile(
    r"\broot\b|ra[ií]z|\bakar\b|racine|wurzel|radice|korze[nń]|\bkök\b|gốc|корен|корн|根|루트",
    re.IGNORECASE,
)
_PLAIN = frozenset(
    """
    a an the is be will so hence thus therefore we i our my choose chose chosen select selected pick take use as of for
    has with it its since because node attribute feature tree decision conclusion answer result final best highest
    largest maximum max lowest minimum min information gain ratio gini index score split
    el la es de del por tanto lo se elige nodo atributo árbol mayor ganancia tiene o é da do nó maior ganho
    le est donc nœud noeud attribut arbre die der das ist also als wird gewählt knoten il è quindi
    jadi maka adalah sebagai menjadi dipilih atribut tertinggi simpul yang dengan kesimpulan
    jest więc düğüm düğümü là nút узел это
    """.split()
)
"""A sentence names the root only if it has no other words, since any other may deny it or give another role."""


def wrong_conclusion(
    root: Race, races: Sequence[Race], tracer: Tracer, labels: Labels
) -> tuple[Claim, Explanation] | None:
    """Return the claim of the cell that names the root, if only one attribute is named so and no score favours it."""
    named = dict(_named_roots({one.name for one in root.candidates}, tracer, labels))
    if len(set(named.values())) != 1 or any(one.true is None for one in root.candidates):
        return None
    place, name = next(iter(named.items()))
    # People call the top of a subtree its root too, and decide by any score that they have.
    rankings = [ranking for race in races for ranking in race.rankings]
    if any(_wins(ranking, name, is_true=True) for ranking in rankings) or _is_c45_choice(root, name):
        return None
    own = max((one for one in root.candidates if one.name == name), key=_true_score)
    best = max(root.candidates, key=_true_score)
    found, expected = abs(_true_score(own)), abs(_true_score(best))
    is_true_to_scores = any(_wins(ranking, name, is_true=False) for ranking in rankings)
    inputs = frozenset(one.place for one in root.candidates)
    reading = Reading(expected, Proof((), True, "stated", tuple(map(tracer.cells.name, sorted(inputs)))))
    claim = Claim(place, "choice", found, (reading,), TIE, TIE, inputs, is_true_to_inputs=is_true_to_scores)
    message = f"It names {name} as the root, but {best.name} has the best score: {expected:.4f} against {found:.4f}."
    return claim, Explanation(message, mistakes.WRONG_CHOICE.name)


def _true_score(candidate: Candidate) -> float:
    return candidate.true or 0


def _wins(ranking: Sequence[Candidate], name: str, *, is_true: bool) -> bool:
    """Whether an attribute has the best score, or ties with it, by the true scores or by those shown."""
    scores = [(one.name, _true_score(one) if is_true else one.shown) for one in ranking if not isnan(one.shown)]
    own = max((score for other, score in scores if other == name), default=-inf)
    best = max((score for _, score in scores), default=0)
    return own - best >= -TIE


def _is_c45_choice(race: Race, name: str) -> bool:
    """C4.5 takes the best gain ratio among the attributes whose gain is at least the average."""
    if len(race.rankings) < 2 or len(race.rankings[0]) != len(race.rankings[1]):
        return False
    ratios, gains = race.rankings[:2]
    mean = sum(one.shown for one in gains) / len(gains)
    eligible = [ratio for ratio, gain in zip(ratios, gains, strict=True) if gain.shown >= mean - TIE]
    return _wins(eligible, name, is_true=False)


def _speaks_of_root(text: str) -> bool:
    return len(text) <= LONGEST_CONCLUSION and bool(_ROOT.search(text)) and "?" not in text


def _says_only_that(text: str, name: str) -> bool:
    others = words(text).replace(words(name), " ").split()
    return all(word in _PLAIN or word.isdigit() or _ROOT.search(word) for word in others)


def _named_roots(names: set[str], tracer: Tracer, labels: Labels) -> Iterator[tuple[Place, str]]:
    for place in tracer.cells.texts(_speaks_of_root):
        text = labels.text(place) or ""
        is_caption = text.rstrip().endswith((":", "=", " is")) or len(text.split()) <= MOST_WORDS_IN_CAPTION
        for cell in (place, *(place.moved(*way) for way in (RIGHT, DOWN) if is_caption)):
            own = [name for name in names if words(name).strip() and words(name) in words(labels.text(cell) or "")]
            said = text if cell == place else f"{text} {labels.text(cell)}"
            if len(own) == 1 and not tracer.cells.formula(cell) and _says_only_that(said, own[0]):
                yield cell, own[0]
            if own or (cell != place and labels.value(cell) is not None):
                break
