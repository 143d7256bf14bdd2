"""A layered layout of an acyclic graph, after Sugiyama et al. 1981 and Gansner et al. 1993.

The steps are layer assignment, a dummy node (a bend) in each layer that a long edge crosses, crossing
reduction, and coordinate assignment. The first and last steps are linear programs.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.optimize import linprog
from scipy.sparse import coo_array, eye_array, hstack

SWEEPS = 8
CENTRING = 0.2
"""The weight that pulls a node to the middle of its neighbours. It is small, so it only breaks ties."""


class Edge(NamedTuple):
    upper: int
    lower: int
    weight: float = 1
    """A heavier edge is kept shorter and straighter, and is crossed less."""


@dataclass(frozen=True)
class LayeredLayout:
    """The nodes keep their numbers, and the bends are numbered after them."""

    layer: Sequence[int]
    position: Sequence[float]
    """Of the centre, along the layer."""
    chains: Sequence[Sequence[int]]
    """For each edge, its upper node, its bends and its lower node."""


def lay_out(breadths: Sequence[float], edges: Sequence[Edge], spacing: float) -> LayeredLayout:
    """`breadths` are the nodes' sizes along a layer. Earlier edges tend to the start of the layers."""
    layer = _layers(len(breadths), edges)
    chains = []
    segments = []
    for edge in edges:
        crossed = range(layer[edge.upper] + 1, layer[edge.lower])
        chain = [edge.upper, *range(len(layer), len(layer) + len(crossed)), edge.lower]
        layer.extend(crossed)
        chains.append(chain)
        for upper, lower in pairwise(chain):
            between_bends = min(upper, lower) >= len(breadths)
            segments.append(Edge(upper, lower, edge.weight * (4 if between_bends else 1)))
    above: list[dict[int, float]] = [{} for _ in layer]
    below: list[dict[int, float]] = [{} for _ in layer]
    for upper, lower, weight in segments:
        above[lower][upper] = below[upper][lower] = weight
    rows = _ordered(layer, above, below)
    padded = [*breadths, *[0.0] * (len(layer) - len(breadths))]
    return LayeredLayout(layer, _positions(rows, padded, spacing, above, below), chains)


def _layers(count: int, edges: Sequence[Edge]) -> list[int]:
    """The layers that make the edges shortest."""
    lengths = [({lower: 1.0, upper: -1.0}, weight) for upper, lower, weight in edges]
    found = _minimise(count, lengths, [(upper, lower, 1) for upper, lower, _ in edges])
    return [int(layer) for layer in np.unique(np.round(found), return_inverse=True)[1]]


Adjacency = Sequence[Mapping[int, float]]
"""For each node, those that it is joined to in one adjacent layer, with the edges' weights."""


def _ordered(layer: Sequence[int], above: Adjacency, below: Adjacency) -> list[list[int]]:
    """Start from a depth-first order, then sweep up and down, and keep the order that crosses least."""
    rows: list[list[int]] = [[] for _ in range(max(layer) + 1)]
    place: dict[int, int] = {}
    waiting = [node for node in reversed(range(len(layer))) if not above[node]]
    while waiting:
        if (node := waiting.pop()) not in place:
            place[node] = len(rows[layer[node]])
            rows[layer[node]].append(node)
            waiting.extend(reversed(list(below[node])))
    best = [list(row) for row in rows]
    fewest = _crossings(rows, place, below)
    for sweep in range(SWEEPS):
        if not fewest:
            break
        for row in rows if sweep % 2 else reversed(rows):
            _sort_by_barycentre(row, place, above if sweep % 2 else below)
        for row in rows:
            _swap_adjacent(row, place, above, below)
        if (crossings := _crossings(rows, place, below)) < fewest:
            best = [list(row) for row in rows]
            fewest = crossings
    return best


def _sort_by_barycentre(row: list[int], place: dict[int, int], fixed: Adjacency) -> None:
    def barycentre(node: int) -> float:
        if not (weights := fixed[node]):
            return place[node]
        return sum(place[other] * weight for other, weight in weights.items()) / sum(weights.values())

    row.sort(key=barycentre)
    place.update({node: at for at, node in enumerate(row)})


def _swap_adjacent(row: list[int], place: dict[int, int], above: Adjacency, below: Adjacency) -> None:
    def cost(left: int, right: int) -> float:
        return sum(
            weight * other_weight
            for side in (above, below)
            for end, weight in side[left].items()
            for other_end, other_weight in side[right].items()
            if place[end] > place[other_end]
        )

    for at in range(len(row) - 1):
        left, right = row[at : at + 2]
        if cost(right, left) < cost(left, right):
            row[at : at + 2] = right, left
            place.update({right: at, left: at + 1})


def _crossings(rows: Sequence[Sequence[int]], place: Mapping[int, int], below: Adjacency) -> float:
    total = 0.0
    for row in rows:
        edges = [(place[node], place[end], weight) for node in row for end, weight in below[node].items()]
        upper, lower, weight = np.array(edges).reshape(-1, 3).T
        total += weight @ (np.less.outer(upper, upper) & np.greater.outer(lower, lower)) @ weight
    return total


def _positions(
    rows: Sequence[Sequence[int]],
    breadths: Sequence[float],
    spacing: float,
    above: Adjacency,
    below: Adjacency,
) -> list[float]:
    """The positions that make the edges straightest, with no node overlapping another."""
    offsets = [
        ({node: 1.0, end: -1.0}, weight) for node, ends in enumerate(below) for end, weight in ends.items()
    ]
    for side in (above, below):
        for node, ends in enumerate(side):
            heaviest = max(ends.values(), default=0)
            if len(main := [end for end, weight in ends.items() if weight == heaviest]) > 1:
                offsets.append(({node: 1.0} | dict.fromkeys(main, -1 / len(main)), CENTRING * heaviest))
    gaps = [
        (left, right, (breadths[left] + breadths[right]) / 2 + spacing)
        for row in rows
        for left, right in pairwise(row)
    ]
    return _minimise(len(breadths), offsets, gaps)


def _minimise(
    count: int, terms: Sequence[tuple[Mapping[int, float], float]], gaps: Sequence[tuple[int, int, float]]
) -> list[float]:
    """The x with the least sum of weight · |coefficients · x| over `terms`, and x[j] − x[i] ≥ each gap."""

    def matrix(rows: Sequence[Mapping[int, float]], width: int) -> "coo_array[np.float64, tuple[int, int]]":
        cells = [(at, column, value) for at, row in enumerate(rows) for column, value in row.items()]
        at, column, value = np.array(cells, np.float64).reshape(-1, 3).T
        return coo_array((value, (at.astype(int), column.astype(int))), shape=(len(rows), width))

    # Linearise each absolute value with two non-negative slack variables, both with the term's weight.
    weights = [weight for _, weight in terms]
    slack = eye_array(len(terms))
    solution = linprog(  # type: ignore[call-overload]  # the stubs omit sparse matrices
        np.concatenate([np.zeros(count), weights, weights]),
        A_ub=matrix([{first: 1, second: -1} for first, second, _ in gaps], count + 2 * len(terms)),
        b_ub=[-gap for _, _, gap in gaps],
        A_eq=hstack([matrix([coefficients for coefficients, _ in terms], count), -slack, slack]),
        b_eq=np.zeros(len(terms)),
        method="highs-ds",
    )
    if solution.x is None:
        raise ValueError("The edges of a layered layout may not form a cycle.")
    return [float(value) for value in solution.x[:count]]
