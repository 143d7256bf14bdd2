"""Shortest paths that may turn any number of times."""

from typing import NamedTuple

import numpy as np

from umlsim.arrays.compiled import Array, Numbers, Scores, kernel, offsets_of
from umlsim.snapshot.ancestry import Ancestry


class Links(NamedTuple):
    """Each node's parents and children."""

    starts: Array
    others: Array


def link_arrays(ancestry: Ancestry) -> dict[str, Array]:
    direct = ancestry.steps == 1
    child = ancestry.owners[direct]
    parent = ancestry.ancestors[direct].astype(np.int32)
    ends = np.concatenate([child, parent])
    others = np.concatenate([parent, child])[np.argsort(ends, kind="stable")]
    return {"starts": offsets_of(np.bincount(ends, minlength=len(ancestry))), "others": others}


@kernel
def steps_between(links: Links, a: Numbers, b: Numbers, out: Scores) -> None:
    """Search from both nodes of each pair, always widening the smaller front."""
    size = len(links.starts) - 1
    side_of = np.zeros(size, np.int8)
    queue = np.empty((2, size), np.int32)
    front = np.zeros(2, np.int64)
    end = np.zeros(2, np.int64)
    for i in range(len(out)):
        if a[i] < 0 or b[i] < 0 or a[i] == b[i]:
            out[i] = np.nan if a[i] < 0 or b[i] < 0 else 0
            continue
        queue[0, 0] = a[i]
        queue[1, 0] = b[i]
        side_of[a[i]] = 1
        side_of[b[i]] = 2
        front[:] = 0
        end[:] = 1
        steps = 0
        met = False
        while not met:  # every taxonomy is connected through its root
            side = 0 if end[0] - front[0] <= end[1] - front[1] else 1
            first = front[side]
            front[side] = end[side]
            steps = steps + 1
            for place in range(first, front[side]):
                node = queue[side, place]
                for link in range(links.starts[node], links.starts[node + 1]):
                    other = links.others[link]
                    if side_of[other] == 0:
                        side_of[other] = side + 1
                        queue[side, end[side]] = other
                        end[side] += 1
                    elif side_of[other] != side + 1:
                        met = True
                if met:
                    break
        out[i] = steps
        for side in range(2):
            for place in range(end[side]):
                side_of[queue[side, place]] = 0


@kernel
def steps_from(links: Links, rows: Numbers, columns: Numbers, out: Scores) -> None:
    """Search the whole taxonomy from each row's node."""
    size = len(links.starts) - 1
    steps = np.empty(size, np.int32)
    queue = np.empty(size, np.int32)
    for i in range(len(rows)):
        out[i] = np.nan
        if rows[i] < 0:
            continue
        steps[:] = -1
        steps[rows[i]] = 0
        queue[0] = rows[i]
        end = 1
        for place in range(size):
            node = queue[place]
            for link in range(links.starts[node], links.starts[node + 1]):
                other = links.others[link]
                if steps[other] < 0:
                    steps[other] = steps[node] + 1
                    queue[end] = other
                    end = end + 1
        for j in range(len(columns)):
            if columns[j] >= 0:
                out[i, j] = steps[columns[j]]
