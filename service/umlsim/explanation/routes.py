"""The part of a taxonomy that lies above a pair, and the ways through it. Neo4j is asked for all of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from umlsim.snapshot.view import View, ic_property


@dataclass(frozen=True)
class Node:
    """A concept. One outside the taxonomy has no depth, and a text that names none has no id."""

    id: str | None
    name: str
    depth: int | None = None
    ic: float | None = None
    parents: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.name} ({self.id or 'free text'})"


@dataclass(frozen=True)
class Routes:
    nodes: Mapping[str, Node] = field(default_factory=dict)
    """Both concepts and all their ancestors by id, from the root down."""
    lcs: Sequence[Node] = ()
    """Every least common subsumer, deepest first."""
    meeting: Node | None = None
    """The common ancestor that the measure rests on, or else the deepest. None for `upath`."""
    from_a: Sequence[Node] = ()
    """From a up to the meeting; or, for a path in any direction, all the way to b."""
    from_b: Sequence[Node] = ()
    to_root: Sequence[Node] = ()
    """From the meeting up to the root."""


def find_routes(view: View, ids: Sequence[str], ic: str, meeting: str | None, any_way: bool) -> Routes:
    """`ids` are the sides that are concepts. There are ways only if both are in the taxonomy."""
    runner, where = view.runner, {"load": view.vocabulary.load, "taxonomy": view.name}
    pair = dict(zip("ab", ids, strict=False))
    least = runner.rows("lcs", taxonomy=view.name, **pair) if len(ids) == 2 else []
    way = runner.row("explore/any_way", **pair, **where)["ids"] if any_way and least else []
    rows = runner.rows("explore/above", ids=ids, also=way, ic=ic_property(view.named("ic", ic)), **where)
    nodes = {row["id"]: Node(parents=tuple(row.pop("parents")), **row) for row in rows}
    lcs = [nodes[row["id"]] for row in least]
    if way or not lcs:
        return Routes(nodes, lcs, from_a=[nodes[one] for one in way])
    meeting, root = meeting or least[0]["id"], rows[0]["id"]
    routes = runner.rows(
        "explore/routes", ends=[[ids[0], meeting], [ids[1], meeting], [meeting, root]], **where
    )
    return Routes(nodes, lcs, nodes[meeting], *([nodes[one] for one in route["ids"]] for route in routes))
