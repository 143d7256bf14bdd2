"""The routes that say what the database holds."""

from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response

from umlsim.client.database import Database
from umlsim.client.hierarchy import Concept as LiveConcept
from umlsim.client.taxonomy import Taxonomy
from umlsim.measures import registry
from umlsim.measures.hierarchy.scorers import DEFAULT_IC
from umlsim.scoring.single import concepts_of
from umlsim.web import limits
from umlsim.web.answers import answer, table
from umlsim.web.concepts import describe, in_brief
from umlsim.web.parameters import Concept, TaxonomyName
from umlsim.web.revisions import revision
from umlsim.web.service import Service
from umlsim.web.standings import by_hierarchy, shown_by_default
from umlsim_common.errors import ServerError, StaleData
from umlsim_cypher import catalog
from umlsim_cypher.entry import TaxonomyEntry, VocabularyEntry


def _listed(concepts: list[LiveConcept]) -> Response:
    return answer({"rows": [asdict(concept) for concept in concepts]})


def _overview(db: Database) -> list[dict[str, Any]]:
    """From one reading of the catalog, so that a release and its revision always match."""
    entries = catalog.entries(db.graph, *catalog.snapshot_kinds())
    by_key = {entry.key: entry for entry in catalog.of_kind(entries, VocabularyEntry)}

    def row(taxonomy: TaxonomyEntry) -> dict[str, Any]:
        if taxonomy.load not in by_key:
            raise StaleData(f"The {taxonomy} is being replaced. Ask again.")
        own = [entry for entry in entries if entry.taxonomy == taxonomy.name]
        return {
            "name": taxonomy.name,
            "vocabulary": taxonomy.vocabulary,
            "version": by_key[taxonomy.load].version,
            "concepts": taxonomy.concepts,
            "revision": revision(entry.key for entry in own),
            "registered": [{"kind": one.kind, "name": one.name} for one in own if one is not taxonomy],
        }

    return [row(entry) for entry in catalog.of_kind(entries, TaxonomyEntry)]


def reading_routes(service: Service) -> APIRouter:
    router = APIRouter(tags=["reading"])
    db = service.db

    @router.get("/health", openapi_extra={"security": []})
    async def health() -> Response:
        """200 if Neo4j answers, and else 503. `warming` is true while measures are being made ready."""

        def work() -> Response:
            try:
                db.graph.rows("schema/format")
            except ServerError as error:  # no token is needed here, so Neo4j's address is kept back
                raise ServerError("Neo4j does not answer.") from error
            return answer({"status": "ok", "warming": service.warming})

        return await service.listing(work)

    @router.get("/vocabularies")
    async def vocabularies() -> Response:
        """`rows` has the loaded releases."""
        return await service.listing(lambda: table(db.vocabularies()))

    @router.get("/taxonomies")
    async def taxonomies() -> Response:
        """`rows` has the taxonomies. The `default` one serves requests that name none."""

        def work() -> Response:
            frame = db.taxonomies()
            return table(frame.assign(default=frame["name"] == service.default))

        return await service.listing(work)

    @router.get("/overview")
    async def overview() -> Response:
        """`rows` has each taxonomy's release, its `revision`, and what is `registered` with it."""
        return await service.listing(lambda: answer({"rows": _overview(db), "default": service.default}))

    @router.get("/runs")
    async def runs() -> Response:
        """`rows` has the stored runs."""
        return await service.listing(lambda: table(db.runs()))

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
            entries = (entry for entry in chosen._engine.snapshot.entries if entry.kind != "taxonomy")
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

    @router.get("/senses")
    async def senses(concept: Concept, taxonomy: TaxonomyName = None) -> Response:
        """`rows` has the `id`, `name`, `semantic_types` and `parents` of each concept that a text names."""

        def work(chosen: Taxonomy) -> Response:
            engine = chosen._engine
            return answer({"rows": in_brief(engine, concepts_of(engine, concept))})

        return await service.single(taxonomy, work)

    @router.get("/concept")
    async def concept(
        concept: Concept,
        taxonomy: TaxonomyName = None,
        ic: Annotated[str, Query(max_length=limits.TEXT, description="The IC to give.")] = DEFAULT_IC,
        offset: Annotated[
            int, Query(ge=0, lt=2**31, description="How many children, and scores of each run, to skip.")
        ] = 0,
    ) -> Response:
        """`rows` has each sense, with its definitions, synonyms, parents, children and stored neighbours.

        `child_count` and the `count` of each of the `runs` say how many there are in all.
        """

        def work(chosen: Taxonomy) -> Response:
            engine = chosen._engine
            return answer({"rows": describe(engine, concepts_of(engine, concept), ic, offset)})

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
