"""Request parameters and bodies. None is ever used as a path, a query or a name to store under."""

import json
from functools import cache
from typing import Annotated, Any

from fastapi import FastAPI, Query, Request
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, WithJsonSchema

from umlsim.io.sets import StoredName
from umlsim.web import limits
from umlsim_common.errors import InputError

Concept = Annotated[str, Query(max_length=limits.TEXT, description="An id, a code or a term.")]
Measure = Annotated[str, Query(max_length=limits.TEXT, description="As in `lin` or `lin:ic=seco`.")]
Measures = Annotated[
    list[str], Query(min_length=1, max_length=limits.MEASURES, description="Repeat it for more measures.")
]
TaxonomyName = Annotated[str | None, Query(max_length=limits.TEXT, description="If not the default one.")]
CollectionName = Annotated[str, Query(max_length=limits.TEXT, description="A stored collection.")]
WithPicture = Annotated[bool, Query(description="Include the picture.")]

ConceptText = Annotated[
    str, Field(strict=False, coerce_numbers_to_str=True), WithJsonSchema({"type": ["string", "number"]})
]
"""A concept in a body. A code such as SNOMED CT's may come as a number."""
Concepts = Annotated[list[ConceptText | None], Field(fail_fast=True)]
Sets = Annotated[list[Concepts], Field(fail_fast=True)]
NameOfStored = Annotated[str, AfterValidator(StoredName)]
"""The name of a stored collection or set. The client would take a plain string for a path too."""
Collection = dict[str, Concepts] | NameOfStored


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


class StrictBody(BaseModel):
    """A request's arguments, named as in the client's call."""

    # Strict, or `"above": false` would be read as 0.
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)

    def check(self) -> None:
        """Refuse what is past the limits."""

    def arguments(self, *left_out: str) -> dict[str, Any]:
        """The keyword arguments for the client's call."""
        return {name: value for name, value in self if name not in ("taxonomy", *left_out)}


class Body(StrictBody):
    taxonomy: str | None = None


class Coded(Body):
    source: str | None = Field(None, description="The concepts are bare codes of this source.")
