"""Request parameters and bodies. None is ever used as a path, a query or a name to store under."""

import json
from functools import cache
from typing import Annotated, Any

from fastapi import FastAPI, Query, Request
from pydantic import BaseModel, ConfigDict, Field, WithJsonSchema

from umlsim.client.defaults import DEFAULT_MEASURE
from umlsim.web import limits
from umlsim_common.errors import InputError

Concept = Annotated[str, Query(max_length=limits.TEXT, description="An id, a code or a term.")]
Measure = Annotated[str, Query(max_length=limits.TEXT, description="As in `lin` or `lin:ic=seco`.")]
Measures = Annotated[
    list[str], Query(min_length=1, max_length=limits.MEASURES, description="Repeat it for more measures.")
]
TaxonomyName = Annotated[str | None, Query(max_length=limits.TEXT, description="If not the default one.")]

ConceptText = Annotated[
    str, Field(strict=False, coerce_numbers_to_str=True), WithJsonSchema({"type": ["string", "number"]})
]
"""A concept in a body. A code such as SNOMED CT's may come as a number."""
Concepts = Annotated[list[ConceptText | None], Field(fail_fast=True)]
Sets = Annotated[list[Concepts], Field(fail_fast=True)]
WithNames = Annotated[
    bool | None,
    Field(description=f"Add `a_name` and `b_name`. Default: true up to {limits.NAMED_UNASKED:,} rows."),
]


@cache
def _arguments(app: FastAPI, method: str, path: str) -> dict[str, bool]:
    """A route's query parameters, each with whether it may be repeated."""
    described = app.openapi()["paths"][path][method].get("parameters", [])
    return {one["name"]: '"array"' in json.dumps(one["schema"]) for one in described}


async def check_query_string(request: Request) -> None:
    """Refuse unknown or repeated parameters. FastAPI ignores them, which would give an unintended score."""
    method = "post" if request.method == "POST" else "get"
    known = _arguments(request.app, method, request.scope["path"])
    given = request.query_params
    for name in given:
        if name not in known:
            taken = ", ".join(known) or "none"
            raise InputError(f"This route takes no {name[:200]!r} in its query string. It takes: {taken}.")
        if not known[name] and len(given.getlist(name)) > 1:
            raise InputError(f"This route takes only one {name!r}.")


class Body(BaseModel):
    # Strict, or `"above": false` would be read as 0.
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)

    taxonomy: str | None = None


class Coded(Body):
    source: str | None = Field(None, description="The concepts are bare codes of this source.")


class Pairs(Coded):
    a: Concepts
    b: Concepts
    measures: list[str] = [DEFAULT_MEASURE]
    names: WithNames = None


class Matrix(Coded):
    rows: Concepts
    columns: Concepts | None = Field(None, description="By default, the rows again.")
    measure: str = DEFAULT_MEASURE
    above: float | None = Field(None, description="Give only the cells closer than this, as a table.")


class Neighbourhood(Body):
    measure: str = DEFAULT_MEASURE
    k: int | None = Field(None, ge=1, description="By default 10, or with `above` all that pass.")
    under: ConceptText | list[ConceptText] | None = None
    semantic_type: str | None = None
    above: float | None = None
    candidates: Concepts | None = None

    def check(self) -> None:
        limits.check(self.k or 0, limits.NEIGHBOURS, "as k")
        limits.check(len(self.candidates or ()), limits.ITEMS, "candidates")

    def options(self) -> dict[str, Any]:
        """As `nearest` takes them."""
        self.check()
        return {name: getattr(self, name) for name in Neighbourhood.model_fields if name != "taxonomy"}


class Neighbours(Neighbourhood):
    concept: ConceptText


class NeighboursQuery(Neighbours):
    model_config = ConfigDict(strict=False)  # Numbers in a query string arrive as text.

    under: ConceptText | None = None


class AllNeighbours(Neighbourhood):
    names: WithNames = None
