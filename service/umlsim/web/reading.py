"""The routes that say what the database holds."""

from dataclasses import asdict
from typing import Annotated

from fastapi import APIRouter, Query, Response

from umlsim.live import Concept as LiveConcept
from umlsim.measures import registry
from umlsim.scoring.single import concepts_of
from umlsim.taxonomy import Taxonomy
from umlsim.web import limits
from umlsim.web.answers import answer, table
from umlsim.web.concepts import describe
from umlsim.web.parameters import Concept, TaxonomyName
from umlsim.web.service import Service
from umlsim.web.standings import by_hierarchy, shown_by_default
from umlsim_cypher.errors import ServerError


def _listed(concepts: list[LiveConcept]) -> Response:
    return answer({"rows": [asdict(concept) for concept in concepts]})


def reading_routes(service: Service) -> APIRouter:
    router, db = APIRouter(tags=["reading"]), service.db

    @router.get("/health")
    def health() -> Response:
        """200 if Neo4j answers, and else 503. `warming` is true while measures are being made ready."""
        try:
            db.graph.rows("schema/format")
        except ServerError as error:  # no token is needed here, so Neo4j's address is kept back
            raise ServerError("Neo4j does not answer.") from error
        return answer({"status": "ok", "warming": service.warming})

    @router.get("/vocabularies")
    def vocabularies() -> Response:
        """`rows` has the loaded releases."""
        return table(db.vocabularies())

    @router.get("/taxonomies")
    def taxonomies() -> Response:
        """`rows` has the taxonomies. The `default` one serves requests that name none."""
        frame = db.taxonomies()
        return table(frame.assign(default=frame["name"] == service.default))

    @router.get("/runs")
    def runs() -> Response:
        """`rows` has the stored runs."""
        return table(db.runs())

    @router.get("/measures")
    def measures() -> Response:
        """`rows` has each measure's group, formula, range, options and source."""
        frame = registry.measures()
        names = frame["measure"]
        return table(frame.assign(by_hierarchy=names.map(by_hierarchy), shown=names.map(shown_by_default)))

    @router.get("/registered")
    async def registered(taxonomy: TaxonomyName = None) -> Response:
        """`rows` has the `kind` and `name` of what the options of measures can name, such as each IC."""

        def work(chosen: Taxonomy) -> Response:
            entries = (entry for entry in chosen.view.entries if entry.kind != "taxonomy")
            return answer({"rows": [{"kind": entry.kind, "name": entry.name} for entry in entries]})

        return await service.single(taxonomy, work)

    @router.get("/find")
    async def find(
        text: Concept,
        k: Annotated[int, Query(ge=1, le=limits.SUGGESTIONS)] = 10,
        taxonomy: TaxonomyName = None,
    ) -> Response:
        """`rows` has the concepts whose terms best match a text that may be partial or misspelt."""
        return await service.single(taxonomy, lambda chosen: table(chosen.find(text, k)))

    @router.get("/concept")
    async def concept(concept: Concept, taxonomy: TaxonomyName = None) -> Response:
        """`rows` has each sense, with its definitions, synonyms, parents, children and stored neighbours."""

        def work(chosen: Taxonomy) -> Response:
            view = chosen.view
            return answer({"rows": describe(view, concepts_of(view, concept))})

        return await service.single(taxonomy, work)

    @router.get("/ancestors")
    async def ancestors(concept: Concept, taxonomy: TaxonomyName = None) -> Response:
        """`rows` has the concept and all above it, nearest first."""
        return await service.single(taxonomy, lambda chosen: _listed(chosen.ancestors(concept)))

    @router.get("/lcs")
    async def lcs(a: Concept, b: Concept, taxonomy: TaxonomyName = None) -> Response:
        """`rows` has every least common subsumer, deepest first."""
        return await service.single(taxonomy, lambda chosen: _listed(chosen.lcs(a, b)))

    @router.get("/path")
    async def path(a: Concept, b: Concept, taxonomy: TaxonomyName = None) -> Response:
        """`rows` has a shortest path from `a` up to a common ancestor and down to `b`."""
        return await service.single(taxonomy, lambda chosen: _listed(chosen.path(a, b)))

    return router
