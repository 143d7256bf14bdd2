"""The routes for sets of concepts."""

from typing import Annotated

from fastapi import Query, Response
from pydantic import Field

from umlsim.client.aliases import Combine, RankCombine
from umlsim.client.defaults import DEFAULT_MEASURE
from umlsim.client.taxonomy import Taxonomy
from umlsim.io.sets import StoredName
from umlsim.web import limits
from umlsim.web.answers import table
from umlsim.web.models import Note, RowSet, Score, Shape
from umlsim.web.parameters import Coded, Collection, CollectionName, Concepts, Sets
from umlsim.web.routing import RouteGroup

MANY_SETS = "The members of each set by its id, or the name of a stored collection."

routes = RouteGroup("sets")


class SetPairs(Coded):
    a: Sets
    b: Sets
    measure: str = DEFAULT_MEASURE
    combine: Combine = "bma"

    def check(self) -> None:
        limits.check(max(len(self.a), len(self.b)), limits.ITEMS, "pairs of sets")
        member_pairs = sum(len(a) * len(b) for a, b in zip(self.a, self.b, strict=False))
        limits.check(member_pairs, limits.MEMBER_PAIRS, "pairs of members")


class SetsToRank(Coded):
    query: Concepts | Collection = Field(
        description="One set's members; many sets' members by id; or the name of a stored collection or set."
    )
    sets: Collection = Field(description=MANY_SETS)
    measure: str | None = Field(None, description="By default `lin`.")
    combine: RankCombine | None = Field(
        None, description="By default `likelihood` for HPO's annotations with no measure, or else `bma`."
    )
    k: int | None = 10


class ScoredSetPair(Shape):
    score: Score
    note: Note


class ScoredSetPairs(RowSet[ScoredSetPair]):
    combine: Combine


class RankedSet(Shape):
    query: str
    rank: int
    id: str | None
    """Null in the one row of a query that nothing could be ranked for."""
    name: str | None
    score: Score
    note: Note


class RankedSets(RowSet[RankedSet]):
    combine: RankCombine


class Member(Shape):
    set: str
    set_name: str
    id: str | None
    """Null if the member names no single concept, or the set has no member."""
    name: str | None
    frequency: float | None
    excluded: bool
    note: Note


def size_of(taxonomy: Taxonomy, sets: Concepts | Collection) -> tuple[int, int]:
    """How many sets and members a request names."""
    if isinstance(sets, list):
        return 1, len(sets)
    if isinstance(sets, dict):
        return len(sets), sum(map(len, sets.values()))
    stored = taxonomy.registered("sets").set_index("name")
    if sets not in stored.index:  # Either one stored set, or an error that the client will report.
        return 1, 1
    return int(stored["sets"][sets]), int(stored["members"][sets])


@routes.bulk("/score_sets", ScoredSetPairs)
def score_sets(taxonomy: Taxonomy, body: SetPairs) -> Response:
    """`rows` has a `score` and `note` for each pair of sets."""
    return table(taxonomy.score_sets(body.a, body.b, **body.arguments("a", "b")))


@routes.bulk("/rank_sets", RankedSets)
def rank_sets(taxonomy: Taxonomy, body: SetsToRank) -> Response:
    """`rows` has the best sets for each query, such as diseases for patients. For research only."""
    queries, query_members = size_of(taxonomy, body.query)
    sets, members = size_of(taxonomy, body.sets)
    limits.check(sets, limits.ITEMS, "sets")
    limits.check(queries * min(body.k or sets, sets), limits.ITEMS, "rows")
    if isinstance(body.sets, dict):  # stored sets are bounded by the time limit alone
        limits.check(query_members * members, limits.MEMBER_PAIRS, "pairs of members")
    return table(taxonomy.rank_sets(named_sets=body.sets, **body.arguments("sets")))


@routes.bulk("/members", RowSet[Member])
def members(
    taxonomy: Taxonomy,
    collection: CollectionName,
    set: Annotated[
        str | None, Query(max_length=limits.TEXT, description="One set's id, name or gene symbol.")
    ] = None,
) -> Response:
    """`rows` has the members of a stored collection, or of one of its sets."""
    if set is None:
        _, count = size_of(taxonomy, collection)
        limits.check(count, limits.ITEMS, "rows")
    return table(taxonomy.members(StoredName(collection), set))
