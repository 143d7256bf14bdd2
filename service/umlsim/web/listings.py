"""The routes that say what the database holds."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from pydantic import ConfigDict

from umlsim.client.aliases import ResourceKind
from umlsim.client.measures import list_measures
from umlsim.client.taxonomy import Taxonomy
from umlsim.io.writing import as_json
from umlsim.web import limits
from umlsim.web.answers import answer, table
from umlsim.web.models import Listing, Model, Release, Score, Table
from umlsim.web.parameters import TaxonomyName
from umlsim.web.service import Service
from umlsim.web.standings import by_hierarchy, shown_by_default
from umlsim_common.errors import LimitExceeded, ServerError


class Health(Model):
    status: Literal["ok"]
    warming: bool
    """True while the default taxonomy's measures are being prepared."""


class Stored(Model):
    name: str
    created: str


class VocabularyRow(Stored):
    format: str
    version: str
    concepts: int
    relations: int


class TaxonomyRow(Stored):
    vocabulary: str
    sources: str
    relations: str
    relas: str
    concepts: int
    edges: int
    depth: int
    dropped_edges: int
    """How many were left out to break cycles."""
    default: bool
    """Whether it serves the requests that name no taxonomy."""


class RunRow(Stored):
    taxonomy: str
    version: str
    options: str
    """Its measures, with every option in force."""
    edges: int
    how: str


class RunEdge(Model):
    a_id: str
    a_name: str
    b_id: str
    b_name: str
    measure: str
    score: Score
    rank: int | None
    lcs: str | None


class Resource(Model):
    kind: str
    name: str


class ResourceInFull(Resource):
    """Where one `kind` was asked for, a resource also has the columns of that kind."""

    model_config = ConfigDict(extra="allow")


class TaxonomyState(Model):
    name: str
    vocabulary: str
    version: str
    concepts: int
    revision: str
    """As in the header Umlsim-Revision."""
    registered: list[Resource]


class Overview(Listing[TaxonomyState]):
    default: str | None


class MeasureRow(Model):
    measure: str
    group: str
    formula: str
    range: str
    options: str
    source: str
    by_hierarchy: bool
    """Whether it reads only the taxonomy and its IC, and so is always quick."""
    shown: bool
    """Whether the explorer shows it by default."""


def listing_routes(service: Service) -> APIRouter:
    router = APIRouter(tags=["listings"])
    db = service.db

    @router.get("/health", response_model=Health, openapi_extra={"security": []})
    async def health() -> Response:
        """200 if Neo4j answers, and else 503."""

        def work() -> Response:
            try:
                db.ping()
            except ServerError as error:  # This route needs no token, so do not reveal Neo4j's address.
                raise ServerError("Neo4j does not answer.") from error
            return answer({"status": "ok", "warming": service.warming})

        return await service.listing(work)

    @router.get("/vocabularies", response_model=Listing[VocabularyRow])
    async def vocabularies() -> Response:
        """The loaded releases."""
        return await service.listing(lambda: table(db.vocabularies()))

    @router.get("/taxonomies", response_model=Listing[TaxonomyRow])
    async def taxonomies() -> Response:
        """The taxonomies."""

        def work() -> Response:
            frame = db.taxonomies()
            return table(frame.assign(default=frame["name"] == service.default))

        return await service.listing(work)

    @router.get("/overview", response_model=Overview)
    async def overview() -> Response:
        """Each taxonomy's release and revision, and what is registered with it."""
        return await service.listing(
            lambda: answer({"rows": db.overview().to_dict("records"), "default": service.default})
        )

    @router.get("/runs", response_model=Listing[RunRow])
    async def runs() -> Response:
        """The stored runs."""
        return await service.listing(lambda: table(db.runs()))

    @router.get("/export_run", response_model=Listing[RunEdge])
    async def export_run(name: Annotated[str, Query(max_length=limits.TEXT)]) -> Response:
        """The scores of a stored run."""

        def work() -> Response:
            edges = db.runs().set_index("name")["edges"].get(name, 0)
            if edges > limits.ITEMS:
                raise LimitExceeded(
                    f"The run has {edges:,} scores, and the limit is {limits.ITEMS:,}. "
                    "Use `umlsim run export`."
                )
            return table(db.export_run(name))

        return await service.listing(work, bulk=True)

    @router.get("/measures", response_model=Listing[MeasureRow])
    def measures() -> Response:
        """Each measure's group, formula, range, options and source."""
        frame = list_measures()
        names = frame["measure"]
        return table(frame.assign(by_hierarchy=names.map(by_hierarchy), shown=names.map(shown_by_default)))

    @router.get("/registered", response_model=Table[ResourceInFull])
    async def registered(kind: ResourceKind | None = None, taxonomy: TaxonomyName = None) -> Response:
        """What the options of measures can name, such as each IC. With `kind`, the details of that kind."""

        def work(chosen: Taxonomy) -> Response:
            frame = chosen.registered(kind)
            frame = frame.assign(kind=kind) if kind else frame
            return answer(chosen.provenance(), rows=as_json(frame))

        return await service.single(taxonomy, work)

    @router.get("/provenance", response_model=Release)
    async def provenance(
        measure: Annotated[list[str] | None, Query(max_length=limits.MEASURES)] = None,
        taxonomy: TaxonomyName = None,
    ) -> Response:
        """The release, and each `measure` with every option in force."""
        return await service.bulk(taxonomy, lambda chosen: answer(chosen.provenance(measure or ())))

    return router
