"""Exact shortest paths in the hierarchy taken as an undirected graph.

A pair's distance comes from a bidirectional breadth-first search, which two things keep short:

- Trees that hang off the graph are peeled away, since a path has no choice there. The rest is the 2-core.
- For many pairs, every node's distance to some landmarks is computed first (a highway cover; Farhan et al.
  2019). That gives the best path through a landmark, so the search skips them and stops at that length.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from umlsim.arrays.compiled import (
    Array,
    Numbers,
    Scores,
    frozen,
    in_parts,
    inlined,
    kernel,
    offsets_of,
    score_in_parts,
)
from umlsim.snapshot.ancestry import Ancestry
from umlsim.snapshot.cache import cached_arrays
from umlsim.snapshot.numbering import NodeArray
from umlsim_common.progress import progress

PAIRS_PER_THREAD = 200
PAIRS_WORTH_LANDMARKS = 2_000
MAX_LANDMARKS = 512
NODES_PER_LANDMARK = 100
LANDMARK_BYTES = 128 << 20
MAX_LANDMARK_DISTANCE = 127
"""The sum of two distances must fit in a byte."""
NO_BOUND = 1 << 30


class Adjacency(NamedTuple):
    """Each node's parents and children, in CSR form."""

    starts: Array
    neighbours: Array


def _adjacency(tails: Array, heads: Array, size: int) -> Adjacency:
    starts = offsets_of(np.bincount(tails, minlength=size)).astype(np.uint32)
    return Adjacency(starts, heads[np.argsort(tails, kind="stable")].astype(np.uint32))


def adjacency_of(ancestry: Ancestry) -> Adjacency:
    is_parent = ancestry.steps == 1
    child = ancestry.owners[is_parent]
    parent = ancestry.ancestors[is_parent].astype(np.int32)
    return _adjacency(np.r_[child, parent], np.r_[parent, child], len(ancestry))


class Fringe(NamedTuple):
    """Where each node is in relation to the 2-core."""

    anchor: Numbers
    """The number, within the core, of the node from which this one's tree hangs."""
    height: Numbers
    """The steps to that node."""
    inward: Numbers
    """The next node on the way there."""


@kernel
def _peel(graph: Adjacency) -> tuple[Numbers, Numbers]:
    """Remove nodes of degree one until none is left. Returns them in order, and each one's last neighbour."""
    degree = np.diff(graph.starts).astype(np.int32)
    inward = np.full(len(degree), -1, np.int32)
    peeled = np.empty(len(degree), np.int32)
    count = 0
    for start in range(len(degree)):
        node = start
        while degree[node] == 1:
            for other in graph.neighbours[graph.starts[node] : graph.starts[node + 1]]:
                if inward[other] < 0:
                    inward[node] = other
            peeled[count] = node
            count += 1
            degree[node] = 0
            node = inward[node]
            degree[node] -= 1
    return peeled[:count], inward


@kernel
def _inherit_anchors(fringe: Fringe, peeled: Numbers) -> None:
    for node in peeled[::-1]:
        fringe.anchor[node] = fringe.anchor[fringe.inward[node]]
        fringe.height[node] = fringe.height[fringe.inward[node]] + 1


def core_arrays(graph: Adjacency) -> dict[str, Array]:
    """The fields of the core's `Adjacency` and of the `Fringe`."""
    peeled, inward = _peel(graph)
    degrees = np.diff(graph.starts)
    # Numbering the core in breadth-first order puts neighbours close together in memory.
    steps, order = np.empty((2, len(degrees)), np.int32)
    _search_all(graph, int(degrees.argmax()), steps, order)
    core = order[inward[order] < 0]
    fringe = Fringe(np.full_like(inward, -1), np.zeros_like(inward), inward)
    fringe.anchor[core] = np.arange(len(core))
    tails = np.repeat(fringe.anchor, degrees)
    heads = fringe.anchor[graph.neighbours]
    in_core = (tails >= 0) & (heads >= 0)
    _inherit_anchors(fringe, peeled)
    return _adjacency(tails[in_core], heads[in_core], len(core))._asdict() | fringe._asdict()


def landmark_arrays(graph: Adjacency) -> dict[str, Array]:
    """The graph without its landmarks, and the `distances` from each node to each landmark, row by row."""
    degrees = np.diff(graph.starts)
    size = len(degrees)
    count = min(MAX_LANDMARKS, size // NODES_PER_LANDMARK, LANDMARK_BYTES // size)
    landmarks = np.argsort(degrees, kind="stable")[::-1][:count]
    distances = np.zeros((count, size), np.uint8)

    def search(part: slice) -> None:
        steps, queue = np.empty((2, size), np.int32)
        for row in range(part.start, part.stop):
            _search_all(graph, landmarks[row], steps, queue)
            distances[row] = np.minimum(steps, MAX_LANDMARK_DISTANCE + 1)

    with progress("Measuring distances to landmarks", None):
        in_parts(search, count, 1)
    usable = distances.max(axis=1) <= MAX_LANDMARK_DISTANCE
    is_landmark = np.zeros(size, np.bool_)
    is_landmark[landmarks[usable]] = True
    tails = np.repeat(np.arange(size), degrees)
    kept = ~(is_landmark[tails] | is_landmark[graph.neighbours])
    rest = _adjacency(tails[kept], graph.neighbours[kept], size)
    return rest._asdict() | {"distances": distances[usable].T.ravel()}


@inlined
def _through_landmarks(from_a: Array, from_b: Array) -> int:
    best = np.uint8(255)
    for i in range(len(from_a)):
        best = min(best, np.uint8(from_a[i] + from_b[i]))
    return int(best) if len(from_a) else NO_BOUND


@inlined
def _expand(
    graph: Adjacency, side_of: Array, queue: Array, first: int, end: int, side: int, is_last: bool
) -> int:
    """Visit the neighbours of the frontier `queue[first:end]`. Returns the queue's new end.

    That is negated if the other side was met. The last level is only looked at, and not queued.
    """
    filled = end
    met = False
    for place in range(first, end):
        node = queue[place]
        for link in range(graph.starts[node], graph.starts[node + 1]):
            other = graph.neighbours[link]
            seen_by = side_of[other]
            met |= seen_by == 3 - side
            if not is_last:  # without a branch on `seen_by`, which the processor cannot predict
                queue[filled] = other
                filled += seen_by == 0
                side_of[other] = side
        if met:
            return -filled
    return filled


@inlined
def _steps_within_tree(fringe: Fringe, a: int, b: int) -> int:
    steps = 0
    while a != b:
        if fringe.height[a] > fringe.height[b]:
            a = fringe.inward[a]
        else:
            b = fringe.inward[b]
        steps += 1
    return steps


@kernel
def steps_between(
    graph: Adjacency, distances: Array, fringe: Fringe, a: Numbers, b: Numbers, out: Scores
) -> None:
    """Each pair's distance. `graph` is the core, without any landmarks that `distances` has columns for."""
    size = len(graph.starts) - 1
    side_of = np.zeros(size, np.int8)  # 1 or 2 for the search that has reached the node
    queues = np.empty((2, size + 1), np.uint32)
    first = np.zeros(2, np.int64)
    end = np.zeros(2, np.int64)
    for i in range(len(out)):
        if a[i] < 0 or b[i] < 0:
            out[i] = np.nan
            continue
        anchors = fringe.anchor[a[i]], fringe.anchor[b[i]]
        if anchors[0] == anchors[1]:
            out[i] = _steps_within_tree(fringe, a[i], b[i])
            continue
        best = _through_landmarks(distances[anchors[0]], distances[anchors[1]])
        for side, node in enumerate(anchors):
            queues[side, 0] = node
            side_of[node] = side + 1
            first[side] = 0
            end[side] = 1
        steps = 1
        while steps < best and first[0] < end[0] and first[1] < end[1]:
            side = 0 if end[0] - first[0] <= end[1] - first[1] else 1  # the smaller frontier
            filled = _expand(
                graph, side_of, queues[side], first[side], end[side], side + 1, steps + 1 == best
            )
            first[side] = end[side]
            end[side] = abs(filled)
            if filled < 0:
                best = steps
            steps += 1
        out[i] = fringe.height[a[i]] + best + fringe.height[b[i]]
        for side in range(2):
            for place in range(end[side]):
                side_of[queues[side, place]] = 0


@kernel
def _search_all(graph: Adjacency, source: int, steps: Numbers, queue: Numbers) -> None:
    """Breadth-first search of the whole graph, which is connected through its root."""
    steps[:] = -1
    steps[source] = 0
    queue[0] = source
    end = 1
    for place in range(len(steps)):
        node = queue[place]
        for link in range(graph.starts[node], graph.starts[node + 1]):
            other = graph.neighbours[link]
            if steps[other] < 0:
                steps[other] = steps[node] + 1
                queue[end] = other
                end += 1


@kernel
def steps_from(graph: Adjacency, rows: Numbers, columns: Numbers, out: Scores) -> None:
    """The distance of every row from every column, by one whole search for each row."""
    steps = np.empty(len(graph.starts) - 1, np.int32)
    queue = np.empty_like(steps)
    for i in range(len(rows)):
        out[i] = np.nan
        if rows[i] >= 0:
            _search_all(graph, rows[i], steps, queue)
            for j in range(len(columns)):
                if columns[j] >= 0:
                    out[i, j] = steps[columns[j]]


class UndirectedGraph:
    """Distances between a taxonomy's nodes. What they need is built on first use, and cached under `key`."""

    def __init__(self, ancestry: Ancestry, key: str) -> None:
        self._key = key
        self._whole = Adjacency(**cached_arrays(key, "adjacency", lambda: adjacency_of(ancestry)._asdict()))
        arrays = cached_arrays(key, "core", lambda: core_arrays(self._whole))
        self._core = Adjacency(arrays.pop("starts"), arrays.pop("neighbours"))
        self._fringe = Fringe(**arrays)

    def pairs(self, a: NodeArray, b: NodeArray) -> Scores:
        graph = self._core
        distances = frozen(np.zeros(0, np.uint8))
        if len(a) >= PAIRS_WORTH_LANDMARKS:
            arrays = cached_arrays(self._key, "landmarks", lambda: landmark_arrays(self._core))
            distances = arrays.pop("distances")
            graph = Adjacency(**arrays)
        distances = distances.reshape(len(graph.starts) - 1, -1)
        return score_in_parts(partial(steps_between, graph, distances, self._fringe), a, b, PAIRS_PER_THREAD)

    def block(self, rows: NodeArray, columns: NodeArray) -> Scores:
        out = np.empty((len(rows), len(columns)))
        in_parts(lambda part: steps_from(self._whole, rows[part], columns, out[part]), len(rows), 2)
        return out
