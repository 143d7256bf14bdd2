"""The routes that say what the database holds."""

from typing import Annotated, Literal

from fastapi import Query, Response
from pydantic import ConfigDict

from umlsim.client.aliases import ResourceKind
from umlsim.client.measures import list_measures
from umlsim.client.taxonomy import Taxonomy
from umlsim.io.writing import as_json
from umlsim.web import limits
from umlsim.web.answers import answer, table
from umlsim.web.models import FromTaxonomy, Listing, NamedPair, RowSet, Score, Shape
from umlsim.web.routing import RouteGroup
from umlsim.web.service import Service
from umlsim.web.standings import by_hierarchy, shown_by_default
from umlsim_common.errors import LimitExceeded, ServerError

routes = RouteGroup("listings")


class Health(Shape):
    status: Literal["ok"]
    warming: bool
    """True while the default taxonomy's measures are being prepared."""


class Stored(Shape):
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


class RunEdge(NamedPair):
    measure: str
    score: Score
    rank: int | None
    lcs: str | None


class Resource(Shape):
    kind: str
    name: str


class ResourceInFull(Resource):
    """Where one `kind` was asked for, a resource also has the columns of that kind."""

    model_config = ConfigDict(extra="allow")


class TaxonomyState(Shape):
    name: str
    vocabulary: str
    version: str
    concepts: int
    revision: str
    """As in the header Umlsim-Revision."""
    registered: list[Resource]


class Overview(Listing[TaxonomyState]):
    default: str | None


class MeasureRow(Shape):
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


@routes.listing("/health", Health, openapi_extra={"security": []})
def health(service: Service) -> Response:
    """200 if Neo4j answers, and else 503."""
    try:
        service.db.ping()
    except ServerError as error:  # This route needs no token, so do not reveal Neo4j's address.
        raise ServerError("Neo4j does not answer.") from error
    return answer({"status": "ok", "warming": service.warming})


@routes.listing("/vocabularies", Listing[VocabularyRow])
def vocabularies(service: Service) -> Response:
    """The loaded releases."""
    return table(service.db.vocabularies())


@routes.listing("/taxonomies", Listing[TaxonomyRow])
def taxonomies(service: Service) -> Response:
    """The taxonomies."""
    frame = service.db.taxonomies()
    return table(frame.assign(default=frame["name"] == service.default))


@routes.listing("/overview", Overview)
def overview(service: Service) -> Response:
    """Each taxonomy's release and revision, and what is registered with it."""
    return answer({"rows": service.db.overview().to_dict("records"), "default": service.default})


@routes.listing("/runs", Listing[RunRow])
def runs(service: Service) -> Response:
    """The stored runs."""
    return table(service.db.runs())


@routes.listing("/export_run", Listing[RunEdge], bulk=True)
def export_run(service: Service, name: Annotated[str, Query(max_length=limits.TEXT)]) -> Response:
    """The scores of a stored run."""
    edges = service.db.runs().set_index("name")["edges"].get(name, 0)
    if edges > limits.ITEMS:
        raise LimitExceeded(
            f"The run has {edges:,} scores, and the limit is {limits.ITEMS:,}. Use `umlsim run export`."
        )
    return table(service.db.export_run(name))


@routes.router.get("/measures", response_model=Listing[MeasureRow])  # it needs no database
def measures() -> Response:
    """Each measure's group, formula, range, options and source."""
    frame = list_measures()
    names = frame["measure"]
    return table(frame.assign(by_hierarchy=names.map(by_hierarchy), shown=names.map(shown_by_default)))


@routes.single("/registered", RowSet[ResourceInFull])
def registered(taxonomy: Taxonomy, kind: ResourceKind | None = None) -> Response:
    """What the options of measures can name, such as each IC. With `kind`, the details of that kind."""
    frame = taxonomy.registered(kind)
    return answer(taxonomy.provenance(), rows=as_json(frame.assign(kind=kind) if kind else frame))


@routes.bulk("/provenance", FromTaxonomy)
def provenance(
    taxonomy: Taxonomy, measure: Annotated[list[str] | None, Query(max_length=limits.MEASURES)] = None
) -> Response:
    """The release, and each `measure` with every option in force."""
    return answer(taxonomy.provenance(measure or ()))
