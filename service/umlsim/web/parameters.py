"""What requests may say. None of it is a path, a query or the name of something to store."""

from typing import Annotated, Any

from fastapi import Query
from pydantic import BaseModel, ConfigDict, Field

from umlsim.measures.registry import DEFAULT_MEASURE
from umlsim.web import limits

Concept = Annotated[str, Query(max_length=limits.TEXT, description="An id, a code or a term.")]
Measure = Annotated[str, Query(max_length=limits.TEXT, description="As in `lin` or `lin:ic=seco`.")]
TaxonomyName = Annotated[str | None, Query(max_length=limits.TEXT, description="If not the default one.")]

Concepts = Annotated[list[str | None], Field(fail_fast=True)]
Sets = Annotated[list[Concepts], Field(fail_fast=True)]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, allow_inf_nan=False)

    taxonomy: str | None = None


class Coded(Body):
    source: str | None = Field(None, description="The concepts are bare codes of this source.")


class Pairs(Coded):
    a: Concepts
    b: Concepts
    measures: list[str] = [DEFAULT_MEASURE]


class Matrix(Coded):
    rows: Concepts
    columns: Concepts | None = Field(None, description="By default, the rows again.")
    measure: str = DEFAULT_MEASURE
    above: float | None = Field(None, description="Give only the cells closer than this, as a table.")


class SetPairs(Coded):
    a: Sets
    b: Sets
    measure: str = DEFAULT_MEASURE
    combine: str = Field("bma", description="bma, pooled, max, average, simui or simgic.")


class Ranking(Coded):
    query: Concepts
    sets: dict[str, Concepts] = Field(description="The members of each set, by its name.")
    measure: str = DEFAULT_MEASURE
    combine: str = "bma"
    k: int | None = 10


class Neighbourhood(Body):
    measure: str = DEFAULT_MEASURE
    k: int = 10
    under: str | None = None
    semantic_type: str | None = None
    above: float | None = None
    candidates: Concepts | None = None

    def options(self) -> dict[str, Any]:
        """As `nearest` and `nearest_all` take them."""
        limits.check(self.k, limits.NEIGHBOURS, "as k")
        limits.check(len(self.candidates or ()), limits.ITEMS, "candidates")
        return {name: getattr(self, name) for name in Neighbourhood.model_fields if name != "taxonomy"}


class Neighbours(Neighbourhood):
    concept: str
