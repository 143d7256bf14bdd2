"""Compiled loops over ancestor sets.

Two ancestor sets are intersected by mark and scan. Each ancestor of `a` is marked in a scratch array with `a`
itself and the steps up from `a`. A scan of the ancestors of `b` then finds the shared ones. A mark names
its owner, so the array never needs clearing. It starts at -1. Throughout, `t` is the taxonomy's arrays.
"""

from typing import NamedTuple

import numpy as np

from umlsim.arrays.compiled import Array, Scores, inlined, kernel
from umlsim.arrays.ranking import beats, heap_push
from umlsim.measures.hierarchy.facts import Facts, Falls, Formula, call_formula
from umlsim.snapshot.ancestry import STEP_BITS
from umlsim.snapshot.numbering import ConceptArray, NodeArray

DEPTH, MINDEPTH, IC, PRIORITY, PROBABILITY = range(5)
VIA_COST = 2.0**14
"""The LCS is the common ancestor of greatest priority, less this for each edge of the way through it."""
RANK_WEIGHT = 2.0**29
"""The priority of one rank in depth or IC, which outweighs the cost of any way."""
_OTHER_FACTS = (np.nan,) * (len(Facts._fields) - 2)


class TaxonomyArrays(NamedTuple):
    """`Ancestry`'s arrays, with the columns above for each node, and the formula."""

    node: NodeArray
    starts: Array
    ancestors: Array
    steps: Array
    table: Array
    max_depth: float
    formula: Formula | int
    """The function for the interpreter, and its address for compiled code."""


class Descendants(NamedTuple):
    """Each node's descendants in CSR form, itself included, sorted by their upper bound on the score."""

    starts: Array
    nodes: Array
    steps: Array
    run_ends: Array
    """Where the run of nodes with the same upper bound ends. Within a run, the nodes are in order."""


@inlined
def _node(t: TaxonomyArrays, concept: int) -> int:
    return int(t.node[concept]) if concept >= 0 else -1


@inlined
def _mark(t: TaxonomyArrays, marks: Array, last: int, node: int) -> int:
    """Mark a node's ancestors, unless it was the last to be marked."""
    if node != last and node >= 0:
        for i in range(t.starts[node], t.starts[node + 1]):
            marks[t.ancestors[i]] = (np.int64(node) << STEP_BITS) + t.steps[i]
    return node


@inlined
def _steps_up(marks: Array, ancestor: int) -> int:
    return int(marks[ancestor] & (1 << STEP_BITS) - 1)


@inlined
def _meet(t: TaxonomyArrays, marks: Array, a: int, b: int) -> tuple[Facts, int]:
    """The facts and the LCS of the marked node `a` and node `b`."""
    steps = 1 << 30
    shared = 0
    via = 0
    lcs = 0
    best = -np.inf
    for i in range(t.starts[b], t.starts[b + 1]):
        ancestor = t.ancestors[i]
        if marks[ancestor] >> STEP_BITS == a:
            through = _steps_up(marks, ancestor) + int(t.steps[i])
            shared += 1
            steps = min(steps, through)
            priority = t.table[ancestor, PRIORITY] - VIA_COST * through
            if priority > best:
                best = priority
                lcs = np.int64(ancestor)  # type: ignore[assignment]
                via = through
    either = float(t.starts[a + 1] - t.starts[a]) + float(t.starts[b + 1] - t.starts[b]) - shared
    table = t.table
    facts = Facts(
        1.0 if a == b else 0.0, float(steps), float(via), float(shared), either,
        table[lcs, DEPTH], table[lcs, MINDEPTH], table[a, DEPTH], table[b, DEPTH], t.max_depth,
        table[lcs, IC], table[a, IC], table[b, IC], table[lcs, PROBABILITY],
    )  # fmt: skip
    return facts, lcs


@inlined
def _score(t: TaxonomyArrays, marks: Array, a: int, b: int) -> float:
    return np.nan if a < 0 or b < 0 else call_formula(t.formula, _meet(t, marks, a, b)[0])


@kernel
def score_pairs(t: TaxonomyArrays, marks: Array, a: ConceptArray, b: ConceptArray, out: Scores) -> None:
    marked = -1
    for i in range(len(out)):
        marked = _mark(t, marks, marked, _node(t, a[i]))
        out[i] = _score(t, marks, marked, _node(t, b[i]))


@kernel
def score_one(t: TaxonomyArrays, marks: Array, a: int, b: int) -> float:
    marked = _mark(t, marks, -1, _node(t, a))
    return _score(t, marks, marked, _node(t, b))


@kernel
def score_block(
    t: TaxonomyArrays, marks: Array, rows: ConceptArray, columns: ConceptArray, out: Scores
) -> None:
    marked = -1
    for i in range(len(rows)):
        marked = _mark(t, marks, marked, _node(t, rows[i]))
        for j in range(len(columns)):
            out[i, j] = _score(t, marks, marked, _node(t, columns[j]))


@kernel
def meet_pairs(
    t: TaxonomyArrays, marks: Array, a: ConceptArray, b: ConceptArray, lcs: NodeArray, facts: Array
) -> None:
    """Each pair's LCS node, and its facts if `facts` has rows. Pairs outside the taxonomy are skipped."""
    marked = -1
    for i in range(len(a)):
        marked = _mark(t, marks, marked, _node(t, a[i]))
        other = _node(t, b[i])
        if marked >= 0 and other >= 0:
            found, lcs[i] = _meet(t, marks, marked, other)
            if len(facts):
                for j in range(len(found)):
                    facts[i, j] = found[j]


@kernel
def apply_to_steps(formula: Formula | int, steps: Scores) -> None:
    """Replace counts of edges with their scores, by a formula that reads nothing else."""
    for i in range(len(steps)):
        steps[i] = call_formula(formula, Facts(np.nan, steps[i], *_OTHER_FACTS))


@kernel
def list_descendants(t: TaxonomyArrays, order: Array, keys: Array) -> Descendants:
    """Transpose the ancestor sets. Lists are sorted by `keys`, whose argsort is `order`, or by steps."""
    starts = np.zeros(len(t.starts), np.int64)
    for ancestor in t.ancestors:
        starts[ancestor + 1] += 1
    for node in range(len(order)):
        starts[node + 1] += starts[node]
    next_slot = starts.copy()
    nodes = np.empty(len(t.ancestors), np.int32)
    steps = np.empty(len(t.ancestors), np.uint16)
    for node in order:
        for i in range(t.starts[node], t.starts[node + 1]):
            place = next_slot[t.ancestors[i]]
            nodes[place] = node
            steps[place] = t.steps[i]
            next_slot[t.ancestors[i]] = place + 1
    run_ends = np.empty(len(nodes), np.int32)
    saved_steps = np.empty(len(order), np.uint16)
    bucket = np.empty(int(t.max_depth) + 1, np.int64)
    for node in range(len(order)):
        first = starts[node]
        end = starts[node + 1]
        if not len(keys) and end - first > 1:  # a counting sort, with `run_ends` and `saved_steps` as scratch
            bucket[:] = 0
            for i in range(first, end):
                bucket[steps[i] + 1] += 1
                run_ends[i] = nodes[i]
                saved_steps[i - first] = steps[i]
            for count in range(1, len(bucket)):
                bucket[count] += bucket[count - 1]
            for i in range(first, end):
                count = saved_steps[i - first]
                nodes[first + bucket[count]] = run_ends[i]
                steps[first + bucket[count]] = count
                bucket[count] += 1
        run_ends[end - 1] = end
        for i in range(end - 2, first - 1, -1):
            equal = keys[nodes[i]] == keys[nodes[i + 1]] if len(keys) else steps[i] == steps[i + 1]
            run_ends[i] = run_ends[i + 1] if equal else i + 1
    return Descendants(starts, nodes, steps, run_ends)


@inlined
def _best_case_facts(
    t: TaxonomyArrays, falls: int, a: int, lcs: int, passed: int, b: int, via: float
) -> Facts:
    """Facts whose score is an upper bound on b's, if b scores best through `lcs`, an ancestor of `a`.

    `passed` counts the ancestors of `a` before `lcs`, deepest first. Facts that are not used are NaN.
    """
    table = t.table
    unknown = np.nan
    shared = either = b_depth = b_ic = unknown
    depth = table[lcs, DEPTH]
    if falls == Falls.WITH_ANCESTORS:
        a_ancestors = float(t.starts[a + 1] - t.starts[a])
        shared = a_ancestors - passed
        either = max(a_ancestors, float(t.starts[b + 1] - t.starts[b]) + passed)
    elif falls == Falls.WITH_DEPTH:
        b_depth = table[b, DEPTH]
    elif falls == Falls.WITH_IC:
        b_ic = table[b, IC]
    elif falls == Falls.WITH_STEPS:  # the shortest path may miss the LCS, which can be as deep as `a`
        depth = table[a, DEPTH]
    return Facts(
        0.0, via, via, shared, either, depth, table[lcs, MINDEPTH], table[a, DEPTH], b_depth, t.max_depth,
        table[lcs, IC], table[a, IC], b_ic, table[lcs, PROBABILITY],
    )  # fmt: skip


@inlined
def _search_priority(t: TaxonomyArrays, marks: Array, falls: int, ancestor: int) -> float:
    """Searching the likeliest ancestors first raises the k-th best score soonest, and so prunes the most."""
    if falls == Falls.WITH_STEPS:
        return -float(_steps_up(marks, ancestor))
    return float(t.table[ancestor, PRIORITY])


@kernel
def find_nearest(
    t: TaxonomyArrays, below: Descendants, falls: int, sign: float, allowed: Array,
    marks: Array, seen: Array, queries: ConceptArray, nodes: NodeArray, scores: Array,
) -> None:  # fmt: skip
    """Exact top-k search by branch and bound, into a heap for each query.

    Each ancestor's descendants are scored in order, until their upper bound falls below the k-th best score.
    """
    marked = -1
    order = np.empty(len(marks), np.int64)
    for row in range(len(queries)):
        a = marked = _mark(t, marks, marked, _node(t, queries[row]))
        if a < 0:
            continue
        best_nodes = nodes[row]
        best_scores = scores[row]
        count = 0
        for i in range(t.starts[a], t.starts[a + 1]):  # an insertion sort, the likeliest LCS first
            place = count
            count += 1
            priority = _search_priority(t, marks, falls, t.ancestors[i])
            while place and _search_priority(t, marks, falls, order[place - 1]) < priority:
                order[place] = order[place - 1]
                place -= 1
            order[place] = t.ancestors[i]
        seen[a] = row + 1
        for passed in range(count):
            lcs = order[passed]
            cursor = below.starts[lcs]
            while cursor < below.starts[lcs + 1]:
                at = cursor
                cursor += 1
                b = below.nodes[at]
                via = float(_steps_up(marks, lcs) + below.steps[at])
                if seen[b] == row + 1:  # already scored, or `a` itself, for which no bound holds
                    continue
                bound = sign * call_formula(t.formula, _best_case_facts(t, falls, a, lcs, passed, b, via))
                if not bound >= best_scores[0]:
                    break
                if not beats(bound, b, best_scores[0], best_nodes[0]):
                    cursor = below.run_ends[at]
                elif not len(allowed) or allowed[b]:
                    seen[b] = row + 1
                    heap_push(best_nodes, best_scores, b, sign * _score(t, marks, a, b))
