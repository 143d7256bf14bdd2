"""Binds a formula to a taxonomy's ancestor sets."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from string import Formatter
from typing import TYPE_CHECKING, Any

import numpy as np

from umlsim.arrays.compiled import Array, Scores, in_parts, score_in_parts
from umlsim.arrays.jit import tiered
from umlsim.arrays.ranking import best_first, empty_heaps
from umlsim.measures.hierarchy import kernels
from umlsim.measures.hierarchy.facts import Facts, Falls, Formula, Lcs, compile_formula
from umlsim.measures.hierarchy.undirected import UndirectedGraph
from umlsim.measures.scorer import Evidence, Scorer
from umlsim.resources.information import ic_base, open_ic
from umlsim.resources.options import Options
from umlsim.snapshot.cache import cached_arrays
from umlsim.snapshot.numbering import CONCEPT, NODE, ConceptArray
from umlsim_common.errors import InputError
from umlsim_cypher.entry import IcEntry

if TYPE_CHECKING:
    from umlsim.snapshot.taxonomy import Snapshot

DEFAULT_IC = "sanchez"
PAIRS_PER_THREAD = 4_000
QUERIES_PER_THREAD = 200
ITERATIONS_PER_FORMULA = 20
SCAN_BELOW_SHARE = 0.02
"""Where a smaller share of the concepts may be neighbours, scoring them all beats branch and bound."""
OUTSIDE = "is outside the taxonomy"


@dataclass(frozen=True)
class Definition:
    formula: Formula
    working: str
    lcs: Lcs
    falls: Falls | None
    """None where nothing is known of the formula, so that neighbour search must score every concept."""
    is_own: bool = False
    """A user's formula, which may read the IC whichever LCS it rests on."""


class TaxonomyScorer(Scorer):
    """A scorer of the concepts that are in the taxonomy."""

    def __init__(self, snapshot: "Snapshot") -> None:
        super().__init__(len(snapshot.vocabulary))
        self.ancestry = snapshot.ancestry

    def domain(self) -> ConceptArray:
        return self.ancestry.concept.copy()

    def gaps(self, concepts: ConceptArray) -> Mapping[str, Array]:
        return {OUTSIDE: self.ancestry.nodes_of(concepts) < 0}


class _Marks(threading.local):
    """Each thread's own scratch array, for the kernels' mark and scan."""

    def __init__(self, size: int) -> None:
        self.array = np.full(size, -1, np.int64)


class AncestorScorer(TaxonomyScorer):
    def __init__(self, snapshot: "Snapshot", definition: Definition, options: Options) -> None:
        super().__init__(snapshot)
        self.definition = definition
        self._key = snapshot.entry.key
        self.ic = None
        settings = {}
        if definition.lcs == Lcs.MOST_INFORMATIVE or definition.is_own:
            entry = snapshot.named(IcEntry, options.get("ic", DEFAULT_IC))
            self.ic = open_ic(snapshot, entry)
            self.needs = [entry.key]
            self._key = entry.key
            self._ic_base = ic_base(snapshot, entry)
            settings["ic"] = entry.name
        if "distance" in options:
            if options["distance"]:
                raise InputError("The option `distance` takes no value.")
            self.sign = -1.0
            settings["distance"] = ""
        self.settings = settings
        ancestry = self.ancestry
        table = cached_arrays(self._key, f"table-{definition.lcs.name.lower()}", self._make_table)["table"]
        self._interpreted = kernels.TaxonomyArrays(
            ancestry.node,
            ancestry.starts,
            ancestry.ancestors,
            ancestry.steps,
            table.reshape(len(ancestry), -1),
            float(snapshot.entry.depth),
            definition.formula,
        )
        self._iterations_per_pair = ITERATIONS_PER_FORMULA + 2 * len(ancestry.ancestors) // len(ancestry)
        self._marks = _Marks(len(ancestry))

    @cached_property
    def _compiled(self) -> kernels.TaxonomyArrays:
        # numba's disk cache would miss a change to a constant that a user's formula reads.
        code = compile_formula(self.definition.formula, on_disk=not self.definition.is_own)
        return self._interpreted._replace(formula=code.address)

    def _run(self, kernel: Callable[..., Any], pairs: int, *arguments: Any) -> Any:
        """Call a kernel that scores so many pairs, in the interpreter if they are few."""
        run = tiered(kernel, pairs * self._iterations_per_pair)
        return run(self._compiled if run is kernel else self._interpreted, self._marks.array, *arguments)

    def _make_table(self) -> dict[str, Array]:
        depth = self.ancestry.depth
        mindepth = self.ancestry.mindepth
        if self.ic is not None and self.definition.lcs == Lcs.MOST_INFORMATIVE:  # in a tie, the deepest
            rank = np.unique(np.c_[np.nan_to_num(self.ic, nan=-1), depth], axis=0, return_inverse=True)[1]
            priority = rank * kernels.RANK_WEIGHT
        else:
            priority = depth * kernels.RANK_WEIGHT + mindepth if self.definition.lcs == Lcs.DEEPEST else depth
        ic = np.full(len(depth), np.nan) if self.ic is None else self.ic
        probability = ic if self.ic is None else self._ic_base**-ic
        return {"table": np.column_stack([depth, mindepth, ic, priority, probability]).ravel()}

    def one(self, a: int, b: int) -> float:
        # `_run` written out, since its call would add a tenth to a loop over `similarity`.
        run = tiered(kernels.score_one, self._iterations_per_pair)
        return float(
            run(self._compiled if run is kernels.score_one else self._interpreted, self._marks.array, a, b)
        )

    def pairs(self, a: ConceptArray, b: ConceptArray) -> Scores:
        return score_in_parts(partial(self._run, kernels.score_pairs, len(a)), a, b, PAIRS_PER_THREAD)

    def block(self, rows: ConceptArray, columns: ConceptArray) -> Scores:
        out = np.empty((len(rows), len(columns)))
        least = 4 * PAIRS_PER_THREAD // (len(columns) + 1)
        in_parts(
            lambda p: self._run(kernels.score_block, out.size, rows[p], columns, out[p]), len(rows), least
        )
        return out

    @cached_property
    def _descendants(self) -> kernels.Descendants:
        falls = self.definition.falls
        ancestry = self.ancestry
        assert falls is not None

        def make() -> dict[str, Array]:
            keys = {
                Falls.WITH_DEPTH: ancestry.depth,
                Falls.WITH_IC: self.ic,
                Falls.WITH_ANCESTORS: ancestry.sizes,
            }
            key = np.array(keys.get(falls, ()), np.float64)
            order = np.argsort(key, kind="stable") if len(key) else np.arange(len(ancestry))
            return kernels.list_descendants(self._compiled, order, key)._asdict()

        return kernels.Descendants(**cached_arrays(self._key, f"descendants-{falls.name.lower()}", make))

    def nearest(self, queries: ConceptArray, k: int, allowed: Array | None) -> tuple[ConceptArray, Scores]:
        falls = self.definition.falls
        mask = np.zeros(0, np.bool_) if allowed is None else allowed[self.ancestry.concept]
        if falls is None or np.count_nonzero(mask) < SCAN_BELOW_SHARE * len(mask):
            return super().nearest(queries, k, allowed)
        find = partial(kernels.find_nearest, self._compiled, self._descendants, int(falls), self.sign, mask)
        nodes, scores = empty_heaps(len(queries), k, NODE)

        def search(part: slice) -> None:
            seen = np.zeros(len(self.ancestry), np.int32)
            find(self._marks.array, seen, queries[part], nodes[part], scores[part])
            best_first(nodes[part], scores[part], self.sign)

        in_parts(search, len(queries), QUERIES_PER_THREAD)
        return self.ancestry.concepts_of(nodes), scores

    def gaps(self, concepts: ConceptArray) -> Mapping[str, Array]:
        gaps = dict(super().gaps(concepts))
        if self.ic is not None:
            lacks_ic = np.isnan(self.ic[self.ancestry.nodes_of(concepts)])
            gaps[f"has no counts in the IC {self.settings['ic']}"] = lacks_ic
        return gaps

    def _meet(self, a: ConceptArray, b: ConceptArray, facts: Array) -> ConceptArray:
        lcs = np.full(len(a), -1, NODE)
        self._run(kernels.meet_pairs, len(a), a, b, lcs, facts)
        return self.ancestry.concepts_of(lcs)

    def subsumers(self, a: ConceptArray, b: ConceptArray) -> ConceptArray | None:
        return self._meet(a, b, np.empty((0, 0)))

    def _facts(self, a: ConceptArray, b: ConceptArray) -> Facts:
        found = np.full((1, len(Facts._fields)), np.nan)
        self._meet(a, b, found)
        return Facts(*found[0].tolist())

    def evidence(self, a: int, b: int) -> Evidence:
        facts = self._facts(np.array([a], CONCEPT), np.array([b], CONCEPT))
        working = self.definition.working
        used = {name: getattr(facts, name) for _, name, _, _ in Formatter().parse(working) if name}
        return Evidence(working.format_map({name: f"{value:.5g}" for name, value in used.items()}), used)


class AnyDirectionScorer(AncestorScorer):
    """Its `steps` are those of the shortest path in any direction, which need not pass a common ancestor."""

    WHOLE_SEARCH_FROM = 64
    """Columns from which one search of everything beats a search per pair."""

    @cached_property
    def _graph(self) -> UndirectedGraph:
        return UndirectedGraph(self.ancestry, self._key)

    def _steps(self, a: ConceptArray, b: ConceptArray) -> Scores:
        return self._graph.pairs(self.ancestry.nodes_of(a), self.ancestry.nodes_of(b))

    def _scored(self, steps: Scores) -> Scores:
        kernels.apply_to_steps(self._compiled.formula, steps.reshape(-1))
        return steps

    def one(self, a: int, b: int) -> float:
        return Scorer.one(self, a, b)

    def pairs(self, a: ConceptArray, b: ConceptArray) -> Scores:
        return self._scored(self._steps(a, b))

    def block(self, rows: ConceptArray, columns: ConceptArray) -> Scores:
        if len(columns) < self.WHOLE_SEARCH_FROM:
            return Scorer.block(self, rows, columns)
        return self._scored(self._graph.block(self.ancestry.nodes_of(rows), self.ancestry.nodes_of(columns)))

    def nearest(self, queries: ConceptArray, k: int, allowed: Array | None) -> tuple[ConceptArray, Scores]:
        return Scorer.nearest(self, queries, k, allowed)

    def subsumers(self, a: ConceptArray, b: ConceptArray) -> ConceptArray | None:
        return None

    def _facts(self, a: ConceptArray, b: ConceptArray) -> Facts:
        return super()._facts(a, b)._replace(steps=float(self._steps(a, b)[0]))
