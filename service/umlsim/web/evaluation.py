"""The routes that compare measures with ratings."""

from typing import Annotated, Any, Generic

import pandas as pd
from fastapi import Response
from pydantic import Field

from umlsim.client.defaults import DEFAULT_MEASURE
from umlsim.client.taxonomy import Taxonomy
from umlsim.web import limits
from umlsim.web.answers import table
from umlsim.web.models import Row, RowSet, Score, Shape
from umlsim.web.parameters import Coded, Concepts
from umlsim.web.routing import RouteGroup
from umlsim_common.errors import InputError

COLUMNS = ["a", "b", "rating"]

Numbers = Annotated[list[float | None], Field(fail_fast=True)]

routes = RouteGroup("evaluation")


class RatedPairs(Coded):
    a: Concepts
    b: Concepts
    rating: Numbers = Field(description="Each pair's rating, where more is closer. Null leaves it out.")

    def with_ratings(self, scores: dict[str, Numbers]) -> dict[str, Any]:
        """The client's arguments, with the lists joined in a table of ratings."""
        if taken := scores.keys() & COLUMNS:
            raise InputError(f"A list of scores cannot be named {min(taken)!r}.")
        columns: dict[str, list[Any]] = {"a": self.a, "b": self.b, "rating": self.rating, **scores}
        for name, column in columns.items():
            if len(column) != len(self.a):
                raise InputError(f"{name!r} has {len(column):,} values, and 'a' has {len(self.a):,}.")
        return {"ratings": pd.DataFrame(columns), "columns": COLUMNS, **self.arguments(*COLUMNS, "scores")}


class Evaluation(RatedPairs):
    measures: list[str] = Field([DEFAULT_MEASURE])
    scores: dict[str, Numbers] = Field({}, description="Scores made elsewhere, by the name of their method.")

    def check(self) -> None:
        limits.check_scores(len(self.a), len(self.measures) + len(self.scores))


class Sweep(RatedPairs):
    measures: list[str] = Field(["vector-res"])
    thresholds: list[float] | None = Field(None, description="By default, a range that suits the measure.")

    def check(self) -> None:
        limits.check_scores(len(self.a), len(self.measures) * len(self.thresholds or [None]))


class Agreement(Shape):
    """Each correlation has a 95% interval from `_low` to `_high`, and a two-sided `_p`."""

    measure: str
    pairs: int
    scored: int
    spearman: Score
    spearman_low: Score
    spearman_high: Score
    spearman_p: Score
    pearson: Score
    pearson_low: Score
    pearson_high: Score
    pearson_p: Score
    kendall: Score
    kendall_low: Score
    kendall_high: Score
    kendall_p: Score


class AgreementAtThreshold(Agreement):
    threshold: Score
    auto: bool
    """Whether this is the threshold that the measure chooses itself."""
    bigrams: int


class Contrast(Shape):
    measure: str
    other: str
    pairs: int
    shared: int
    """How many pairs both score. The tests use only these."""
    spearman: Score
    other_spearman: Score
    difference: Score
    williams_t: Score
    williams_p: Score
    fisher_z: Score
    fisher_p: Score


class Findings(RowSet[Row], Generic[Row]):
    columns: list[str]
    """The lists of the request that held the concepts and the ratings."""


@routes.bulk("/evaluate", Findings[Agreement])
def evaluate(taxonomy: Taxonomy, body: Evaluation) -> Response:
    """Each measure's correlations with the ratings."""
    return table(taxonomy.evaluate(**body.with_ratings(body.scores), scores=list(body.scores)))


@routes.bulk("/compare", Findings[Contrast])
def compare(taxonomy: Taxonomy, body: Evaluation) -> Response:
    """For every two measures, whether one agrees with the ratings better."""
    return table(taxonomy.compare(**body.with_ratings(body.scores), scores=list(body.scores)))


@routes.bulk("/sweep", Findings[AgreementAtThreshold])
def sweep(taxonomy: Taxonomy, body: Sweep) -> Response:
    """The correlations of vector-X measures at each threshold."""
    return table(taxonomy.sweep(**body.with_ratings({})))
