"""The shortest paths between two concepts through the release's relations."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from umlsim.arrays.ranking import check_k
from umlsim.explanation.drawable import Drawable
from umlsim.explanation.picture.lettering import printable
from umlsim.explanation.relation_data import Connection, ConnectionsData, NamedConcept, Relation
from umlsim.explanation.relation_names import relation_name, stored_relations
from umlsim.scoring.engine import Engine
from umlsim.scoring.naming import read_code
from umlsim_common.errors import InputError
from umlsim_common.progress import progress
from umlsim_cypher.graph import Row

ANY_DEGREE = 2**30
"""Neo4j compares a degree as a 32-bit integer."""


@dataclass(frozen=True, repr=False)
class Connections(ConnectionsData, Drawable):
    """A sequence of its `paths`. It prints a line for each, draws itself in a notebook, and has `save`."""

    def __len__(self) -> int:
        return len(self.paths)

    def __iter__(self) -> Iterator[Connection]:
        return iter(self.paths)

    def __getitem__(self, place: int) -> Connection:
        return self.paths[place]

    def __repr__(self) -> str:
        return "\n".join(printable(str(line)) for line in [*self.paths, self.note] if line)

    def as_dict(self) -> dict[str, Any]:
        """Plain values."""
        paths = [asdict(path) for path in self.paths]
        return {
            "a": asdict(self.a),
            "b": asdict(self.b),
            "paths": paths,
            "note": self.note,
            **self.provenance,
        }

    def draw(self, format: str = "svg") -> bytes:
        """The picture as svg, png or pdf."""
        from umlsim.explanation.relation_drawing import draw_connections  # its libraries are slow to import

        return draw_connections(self, format)


def connections(
    engine: Engine, a: object, b: object, relations: Sequence[str], k: int, max_degree: int
) -> Connections:
    check_k(k)
    if max_degree < 2:
        raise InputError(f"max_degree must be 2 or more, not {max_degree}.")
    codes = [read_code(engine, a), read_code(engine, b)]
    first, second = (NamedConcept(code.id or "", code.name or "") for code in codes)
    chosen = stored_relations(engine.vocabulary.entry, relations)

    @progress("Finding paths", None)
    def search(degree: int) -> list[Row]:
        return engine.vocabulary.runner.rows(
            "connections",
            taxonomy=engine.snapshot.name,
            a=first.id,
            b=second.id,
            relations=chosen,
            max_degree=int(min(degree, ANY_DEGREE)),
            k=int(k),
        )

    notes = [code.note for code in codes if code.note]
    rows = search(max_degree)
    if not rows and (rows := search(ANY_DEGREE)):
        notes.append(f"Every path passes a hub, with over {max_degree:,} relations")
    if not rows:
        through = f" through {', '.join(relations)}" if relations else ""
        notes.append(f"No path joins {first} and {second}{through}")
    engine.vocabulary.require(engine.snapshot.entry)
    note = " ".join(f"{one}." for one in notes)
    return Connections(first, second, [_connection(row) for row in rows], note, engine.provenance([]))


def _connection(row: Row) -> Connection:
    concepts = [NamedConcept(node["id"], node["name"]) for node in row["route"]]
    place = {node.element_id: at for at, node in enumerate(row["route"])}
    steps: list[set[Relation]] = [set() for _ in concepts[1:]]
    for edge in row["edges"]:
        start = place[edge.start_node.element_id]
        end = place[edge.end_node.element_id]
        steps[min(start, end)].add(Relation(relation_name(edge.get("rela") or edge["rel"]), start < end))
    return Connection(concepts, [sorted(step) for step in steps])
