"""The shapes that answers share. Each route names its own as `response_model`, for /openapi.json.

Answers are written straight from Arrow columns (see `answers`), since a model per row would be far slower.
So FastAPI does not check them against their models: the tests do, for every answer that they get.
"""

from typing import Annotated, Generic, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field

Row = TypeVar("Row")

Score = Annotated[
    float | Literal["inf", "-inf"] | None,
    Field(description='A number, null where it is undefined, or the string "inf" or "-inf".'),
]
Note = Annotated[str, Field(description="Why a value is missing, or how the input was understood.")]


class Shape(BaseModel):
    """A docstring under a field is its description."""

    model_config = ConfigDict(use_attribute_docstrings=True)


class Named(Shape):
    id: str
    name: str


class NamedPair(Shape):
    a_id: str
    a_name: str
    b_id: str
    b_name: str


class FromTaxonomy(Shape):
    """What an answer was made from."""

    taxonomy: str
    vocabulary: str
    version: str
    """The vocabulary's release. Empty if its files state none."""
    load: str
    """Changes whenever the vocabulary is loaded again."""
    measures: list[str]
    """The measures used, with every option in force."""


class Listing(Shape, Generic[Row]):
    """Rows about the database as a whole."""

    rows: list[Row]


class RowSet(FromTaxonomy, Generic[Row]):
    """Rows from one taxonomy."""

    rows: list[Row]
    notes: list[str] = Field(default_factory=list)
    """What concerns the whole answer, such as input that was left out."""
