"""What one concept is joined to: its relations in the release, and its neighbours in stored runs."""

from dataclasses import asdict, dataclass
from itertools import groupby
from typing import Any

from umlsim.arrays.ranking import check_k
from umlsim.explanation.drawable import Drawable
from umlsim.explanation.picture.lettering import printable
from umlsim.explanation.relation_data import NamedConcept, Neighbour, NeighbourGroup, SurroundingsData
from umlsim.explanation.relation_names import relation_name
from umlsim.scoring.engine import Engine
from umlsim.scoring.naming import read_code


@dataclass(frozen=True, repr=False)
class Surroundings(SurroundingsData, Drawable):
    """It prints as a list, draws itself in a notebook, and has `save`."""

    def __repr__(self) -> str:
        headings = {"outgoing": "-{}->", "incoming": "<-{}-", "stored": "stored in {}"}
        lines = [str(self.concept)]
        for group in self.groups:
            lines.append(f"  {headings[group.direction].format(group.relation)}")
            lines += [f"    {concept}" for concept in group.concepts]
            if group.left_out:
                lines.append(f"    and {group.left_out:,} more")
        return "\n".join(map(printable, lines))

    def as_dict(self) -> dict[str, Any]:
        """Plain values."""
        groups = [asdict(group) for group in self.groups]
        return {"concept": asdict(self.concept), "groups": groups, **self.provenance}

    def draw(self, format: str = "svg") -> bytes:
        """The picture as svg, png or pdf."""
        from umlsim.explanation.relation_drawing import draw_surroundings  # its libraries are slow to import

        return draw_surroundings(self, format)


def surroundings(engine: Engine, concept: object, k: int) -> Surroundings:
    check_k(k)
    code = read_code(engine, concept)
    runner = engine.vocabulary.runner
    groups = [
        NeighbourGroup(
            relation_name(row["kind"]),
            "outgoing" if row["outgoing"] else "incoming",
            row["count"],
            [Neighbour(**other) for other in row["concepts"]],
        )
        for row in runner.rows("explore/relations", load=engine.vocabulary.load, id=code.id, k=int(k))
    ]
    stored = runner.rows("stored_neighbours", taxonomy=engine.snapshot.name, id=code.id)
    for (run, measure), rows in groupby(stored, key=lambda row: (row["run"], row["measure"])):
        neighbours = [Neighbour(row["id"], row["name"], row["score"]) for row in rows]
        groups.append(NeighbourGroup(f"{run} · {measure}", "stored", len(neighbours), neighbours[:k]))
    return Surroundings(NamedConcept(code.id or "", code.name or ""), groups, engine.provenance([]))
