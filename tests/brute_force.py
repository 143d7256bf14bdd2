"""The hierarchy rules and measures in plain Python, sharing nothing with the product."""

from functools import cache
from math import inf, log, log2, log10, nan


def distances(start, neighbours):
    found, front = {start: 0}, [start]
    for node in front:
        for other in neighbours(node):
            if other not in found:
                found[other] = found[node] + 1
                front.append(other)
    return found


class BruteForce:
    def __init__(self, given, counts=None):
        parents = {child: set(above) - {child} for child, above in given.items()}
        linked = {c for c, above in parents.items() if above} | set().union(*parents.values())
        parents = {c: parents[c] for c in linked}
        reach = {c: set(distances(c, parents.get)) for c in parents}
        tops = {min(reach[c]) for c in parents if all(c in reach[other] for other in reach[c])}
        self.root = min(tops) if len(tops) == 1 else "ROOT"
        if len(tops) > 1:
            parents = {c: above | ({"ROOT"} if c in tops else set()) for c, above in parents.items()}
            parents["ROOT"], reach["ROOT"] = set(), set()
        level = distances(self.root, lambda p: [c for c in parents if p in parents[c]])
        self.parents = {
            c: {p for p in above if c not in reach[p] or (level[p], p) < (level[c], c)}
            for c, above in parents.items()
        }
        self.dropped = sum(map(len, parents.values())) - sum(map(len, self.parents.values()))
        self.up = {c: distances(c, self.parents.get) for c in self.parents}
        self.depth = cache(lambda c: 1 + max(map(self.depth, self.parents[c]), default=0))
        self.mindepth = {c: level[c] + 1 for c in parents}
        self.max_depth = max(map(self.depth, parents))
        self.below = {s: {c for c in parents if s in self.up[c]} for s in parents}
        leaves = {s: sum(len(self.below[c]) == 1 for c in self.below[s] - {s}) for s in parents}
        totals = {s: sum((counts or {}).get(c, 0) for c in self.below[s]) for s in parents}
        self.ic = {
            "sanchez": {
                c: -log2((leaves[c] / len(self.up[c]) + 1) / (leaves[self.root] + 1)) for c in parents
            },
            "seco": {c: 1 - log(len(self.below[c])) / log(len(parents)) for c in parents},
            "counts": {c: -log10(totals[c] / totals[self.root]) if totals[c] else nan for c in parents},
        }

    def common(self, a, b):
        """Each common ancestor with the edges through it, the LCS of the depth measures first."""
        via = {s: self.up[a][s] + self.up[b][s] for s in self.up[a].keys() & self.up[b].keys()}
        return dict(
            sorted(
                via.items(),
                key=lambda item: (-self.depth(item[0]), item[1], -self.mindepth[item[0]], item[0]),
            )
        )

    def all_lcs(self, a, b):
        common = self.common(a, b)
        return [s for s in common if len(self.below[s] & common.keys()) == 1]

    def scores(self, a, b, ic="sanchez"):
        """Every measure, or none if a concept is outside."""
        if a not in self.up or b not in self.up:
            return {}
        common, info = self.common(a, b), self.ic[ic]
        s, via = next(iter(common.items()))
        edges, depth, rise = min(common.values()), self.depth(s), self.mindepth[s] - 1
        shared, either = len(common), len(self.up[a].keys() | self.up[b].keys())
        res, both = max(info[c] for c in common if info[c] == info[c]), info[a] + info[b]
        probability = {"sanchez": 2, "seco": len(self.up), "counts": 10}[ic] ** -res
        any_way = distances(a, lambda c: self.parents[c] | {d for d in self.parents if c in self.parents[d]})[
            b
        ]
        distance = {
            "cdist": edges,
            "nam": log2(edges * (self.max_depth - depth) + 2),
            "zhong": 2 * 2**-depth - 2 ** -self.depth(a) - 2 ** -self.depth(b),
            "sanchez": log2(1 + (either - shared) / either),
            "jcn": 0 if a == b else inf if both == 0 and s not in (a, b) else both - 2 * res,
        }
        return {f"{name}:distance": value for name, value in distance.items()} | {
            "path": 1 / (edges + 1),
            "cdist": 1 / (edges + 1),
            "upath": 1 / (any_way + 1),
            "lch": -log((edges + 1) / (2 * self.max_depth)),
            "wup": 2 * depth / (2 * depth + via),
            "nam": 1 / distance["nam"],
            "zhong": 1 - distance["zhong"],
            "pks": 1 if a == b else rise / (rise + via),
            "cmatch": shared / either,
            "batet": inf if a == b else -log2((either - shared) / either),
            "sanchez": 1 - distance["sanchez"],
            "res": res,
            "lin": 1 if a == b else 2 * res / both if both else 0,
            "jcn": 1 / distance["jcn"] if distance["jcn"] else inf,
            "faith": 1 if a == b else res / (both - res) if both else 0,
            "rel": (1 if a == b else 2 * res / both if both else 0) * (1 - probability),
            "wang": self.wang(a, b),
        }

    def wang(self, a, b):
        x, y = ({s: 0.8**steps for s, steps in self.up[c].items() if s != "ROOT" or s == c} for c in (a, b))
        return sum(x[s] + y[s] for s in x.keys() & y.keys()) / (sum(x.values()) + sum(y.values()))
