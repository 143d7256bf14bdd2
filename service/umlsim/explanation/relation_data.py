"""What connections and a concept's surroundings hold. Their text and their pictures are made from it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Literal, NamedTuple


@dataclass(frozen=True)
class NamedConcept:
    id: str
    name: str

    def __str__(self) -> str:
        return f"{self.name} ({self.id})"


@dataclass(frozen=True, order=True)
class Relation:
    name: str
    forward: bool
    """Whether it reads from the earlier concept of the path to the later."""


class PathStep(NamedTuple):
    start: NamedConcept
    relations: Sequence[Relation]
    end: NamedConcept


@dataclass(frozen=True)
class Connection:
    """One path. Iterating gives its concepts."""

    concepts: Sequence[NamedConcept]
    relations: Sequence[Sequence[Relation]]
    """For each step, every relation that joins its two concepts."""

    def __iter__(self) -> Iterator[NamedConcept]:
        return iter(self.concepts)

    @property
    def steps(self) -> list[PathStep]:
        ends = pairwise(self.concepts)
        return [
            PathStep(start, between, end) for (start, end), between in zip(ends, self.relations, strict=True)
        ]

    def __str__(self) -> str:
        words = [self.concepts[0].name]
        for step in self.steps:
            arrows = (f"-{one.name}->" if one.forward else f"<-{one.name}-" for one in step.relations)
            words += [", ".join(arrows), step.end.name]
        return " ".join(words)


@dataclass(frozen=True)
class ConnectionsData:
    a: NamedConcept
    b: NamedConcept
    paths: Sequence[Connection]
    note: str
    """Why there is no path, that the paths pass a hub, or how the texts were understood."""
    provenance: Mapping[str, Any]


@dataclass(frozen=True)
class Neighbour(NamedConcept):
    score: float | None = None
    """Only a stored neighbour has one."""

    def __str__(self) -> str:
        return super().__str__() + ("" if self.score is None else f" {self.score:.3g}")


@dataclass(frozen=True)
class NeighbourGroup:
    relation: str
    """A relation's name, or a run's with its measure."""
    direction: Literal["outgoing", "incoming", "stored"]
    count: int
    concepts: Sequence[Neighbour]
    """The first few: by name, or in a run the closest."""

    @property
    def left_out(self) -> int:
        return self.count - len(self.concepts)


@dataclass(frozen=True)
class SurroundingsData:
    concept: NamedConcept
    groups: Sequence[NeighbourGroup]
    provenance: Mapping[str, Any]
