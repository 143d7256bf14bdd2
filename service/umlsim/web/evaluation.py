"""The routes that compare measures with ratings."""

from typing import Annotated, Any, Generic

import pandas as pd
from fastapi import APIRouter, Response
from pydantic import Field

from umlsim.client.defaults import DEFAULT_MEASURE
from umlsim.client.taxonomy import Taxonomy
from umlsim.web import limits
from umlsim.web.answers import table
from umlsim.web.models import Model, Row, Score, Table
from umlsim.web.parameters import Coded, Concepts
from umlsim.web.service import Service
from umlsim_common.errors import InputError

COLUMNS = ["a", "b", "rating"]

Numbers = Annotated[list[float | None], Field(fail_fast=True)]


class RatedPairs(Coded):
    a: Concepts
    b: Concepts
    rating: Numbers = Field(description="Each pair's rating, where more is closer. Null leaves it out.")

    def frame(self, methods: int, scores: dict[str, Numbers]) -> pd.DataFrame:
        """The table of ratings, after checking that `methods` scores of each pair are within the limits."""
        limits.check(len(self.a), limits.ITEMS, "pairs")
        limits.check(methods, limits.MEASURES, "measures")
        limits.check(len(self.a) * methods, limits.SCORES, "scores")
        if taken := scores.keys() & COLUMNS:
            raise InputError(f"A list of scores cannot be named {min(taken)!r}.")
        columns: dict[str, list[Any]] = {"a": self.a, "b": self.b, "rating": self.rating, **scores}
        for name, column in columns.items():
            if len(column) != len(self.a):
                raise InputError(f"{name!r} has {len(column):,} values, and 'a' has {len(self.a):,}.")
        return pd.DataFrame(columns)


class Evaluation(RatedPairs):
    measures: list[str] = Field([DEFAULT_MEASURE])
    scores: dict[str, Numbers] = Field({}, description="Scores made elsewhere, by the name of their method.")

    def ratings(self) -> pd.DataFrame:
        return self.frame(len(self.measures) + len(self.scores), self.scores)


class Sweep(RatedPairs):
    measures: list[str] = Field(["vector-res"])
    thresholds: list[float] | None = Field(None, description="By default, a range that suits the measure.")


class Agreement(Model):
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


class Contrast(Model):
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


class Findings(Table[Row], Generic[Row]):
    columns: list[str]
    """The lists of the request that held the concepts and the ratings."""


def evaluation_routes(service: Service) -> APIRouter:
    router = APIRouter(tags=["evaluation"])

    @router.post("/evaluate", response_model=Findings[Agreement])
    async def evaluate(body: Evaluation) -> Response:
        """Each measure's correlations with the ratings."""

        def work(chosen: Taxonomy) -> Response:
            return table(
                chosen.evaluate(
                    body.ratings(),
                    body.measures,
                    scores=list(body.scores),
                    columns=COLUMNS,
                    source=body.source,
                )
            )

        return await service.bulk(body.taxonomy, work)

    @router.post("/compare", response_model=Findings[Contrast])
    async def compare(body: Evaluation) -> Response:
        """For every two measures, whether one agrees with the ratings better."""

        def work(chosen: Taxonomy) -> Response:
            return table(
                chosen.compare(
                    body.ratings(),
                    body.measures,
                    scores=list(body.scores),
                    columns=COLUMNS,
                    source=body.source,
                )
            )

        return await service.bulk(body.taxonomy, work)

    @router.post("/sweep", response_model=Findings[AgreementAtThreshold])
    async def sweep(body: Sweep) -> Response:
        """The correlations of vector-X measures at each threshold."""

        def work(chosen: Taxonomy) -> Response:
            ratings = body.frame(len(body.measures) * len(body.thresholds or [None]), {})
            return table(
                chosen.sweep(
                    ratings, body.measures, thresholds=body.thresholds, columns=COLUMNS, source=body.source
                )
            )

        return await service.bulk(body.taxonomy, work)

    return router
