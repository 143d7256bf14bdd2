"""The content of a pair's explanation, separate from its rendering."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from umlsim.explanation.routes import Node, Routes


@dataclass(frozen=True)
class ExplanationData:
    a: Node
    b: Node
    measure: str
    """With every option in force."""
    score: float | None
    note: str
    """Why there is no score, or how the texts were understood."""
    working: str
    """The formula with the numbers filled in."""
    facts: Mapping[str, float]
    shared: Sequence[tuple[str, float]]
    """The phrases, words or concepts that the two share, with their weights, largest first."""
    routes: Routes
    provenance: Mapping[str, Any]

    @property
    def lcs(self) -> Sequence[Node]:
        """Every least common subsumer, deepest first."""
        return self.routes.lcs

    @property
    def path(self) -> list[Node]:
        """The path from a to b that the measure used."""
        return [*self.routes.from_a, *reversed(self.routes.from_b[:-1])]

    def as_dict(self) -> dict[str, Any]:
        """Plain values. The `lcs`, `meeting` and `path` are ids, which `ancestors` describes."""
        meeting = self.routes.meeting
        return {
            "a": asdict(self.a),
            "b": asdict(self.b),
            "measure": self.measure,
            "score": self.score,
            "note": self.note,
            "working": self.working,
            "facts": dict(self.facts),
            "shared": [{"text": text, "contribution": part} for text, part in self.shared],
            "lcs": [node.id for node in self.lcs],
            "meeting": meeting.id if meeting else None,
            "path": [node.id for node in self.path],
            "ancestors": [dict(vars(node)) for node in self.routes.nodes.values()],
            **self.provenance,
        }
