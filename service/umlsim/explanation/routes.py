"""The subgraph of a taxonomy above a pair, and the paths through it, all queried from Neo4j."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from umlsim.scoring.engine import Engine
from umlsim_cypher.entry import IcEntry


@dataclass(frozen=True)
class Node:
    """A concept. One outside the taxonomy has no depth, and a text that names none has no id."""

    id: str | None
    name: str
    depth: int | None = None
    ic: float | None = None
    parents: tuple[str, ...] = ()
    mindepth: int | None = None
    """Concepts on the shortest chain from the root. `depth` counts the longest."""

    def __str__(self) -> str:
        return f"{self.name} ({self.id or 'free text'})"


@dataclass(frozen=True)
class Routes:
    nodes: Mapping[str, Node] = field(default_factory=dict)
    """Both concepts and all their ancestors by id, from the root down."""
    lcs: Sequence[Node] = ()
    """Every least common subsumer, deepest first."""
    meeting: Node | None = None
    """The common ancestor that the measure uses, or else the deepest. None for `upath`."""
    turn: Node | None = None
    """The top of the path. It equals `meeting` unless the measure counts a shorter path, as `nam` may."""
    from_a: Sequence[Node] = ()
    """From a up to the turn; or, for a path in any direction, all the way to b."""
    from_b: Sequence[Node] = ()
    to_root: Sequence[Node] = ()
    """From the meeting up to the root, along the chain that the measure's depth counts."""
    used: bool = False
    """Whether the measure's score comes from this part of the taxonomy."""
    all_ancestors: bool = False
    """Whether the measure sums over every shared ancestor."""

    def common_ancestors(self) -> set[Node]:
        """Every LCS, and all above them."""
        found: set[Node] = set()
        waiting = list(self.lcs)
        while waiting:
            if (node := waiting.pop()) not in found:
                found.add(node)
                waiting.extend(self.nodes[parent] for parent in node.parents)
        return found


@dataclass(frozen=True)
class Course:
    """Which ancestors and paths a measure uses. The defaults suit one that does not use the taxonomy."""

    ic: str
    meeting: str | None = None
    turn: str | None = None
    any_direction: bool = False
    by_mindepth: bool = False
    all_ancestors: bool = False
    """Whether it sums over every shared ancestor instead of using a single one."""


def find_routes(engine: Engine, ids: Sequence[str], course: Course) -> Routes:
    """`ids` are the sides that are concepts. There are routes only if both are in the taxonomy."""
    runner = engine.vocabulary.runner
    where = {"load": engine.vocabulary.load, "taxonomy": engine.snapshot.entry.stored_name}
    pair = dict(zip("ab", ids, strict=False))
    least = runner.rows("lcs", taxonomy=engine.snapshot.name, **pair) if len(ids) == 2 else []
    way = runner.row("explore/any_way", **pair, **where)["ids"] if course.any_direction and least else []
    ic = engine.snapshot.named(IcEntry, course.ic).property_key
    rows = runner.rows("explore/above", ids=ids, also=way, ic=ic, **where)
    nodes = {row["id"]: Node(parents=tuple(row.pop("parents")), **row) for row in rows}
    lcs = [nodes[row["id"]] for row in least]
    if way or not lcs:
        return Routes(nodes, lcs, from_a=[nodes[one] for one in way], used=bool(way))
    meeting = nodes[course.meeting] if course.meeting else lcs[0]
    turn = nodes[course.turn] if course.turn else meeting
    from_a, from_b = (
        [nodes[one] for one in route["ids"]]
        for route in runner.rows("explore/routes", ends=[[one, turn.id] for one in ids], **where)
    )
    to_root = _chain_to_root(nodes, meeting, course.by_mindepth)
    used = bool(course.meeting) or course.all_ancestors
    return Routes(nodes, lcs, meeting, turn, from_a, from_b, to_root, used, course.all_ancestors)


def _chain_to_root(nodes: Mapping[str, Node], start: Node, shortest: bool) -> list[Node]:
    """The longest chain, whose length is the depth, or the shortest, whose length is the mindepth."""
    chain = [start]
    while parents := [nodes[parent] for parent in chain[-1].parents]:
        chain.append(min(parents, key=lambda node: (node.mindepth or 0) if shortest else -(node.depth or 0)))
    return chain
