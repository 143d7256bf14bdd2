"""The tools. Their docstrings and the descriptions of their arguments are all that an agent reads."""

from contextlib import suppress
from typing import Annotated

from pydantic import Field

from umlsim.client.aliases import RankCombine
from umlsim.client.defaults import DEFAULT_MEASURE
from umlsim.client.measures import PREPARED_UNASKED_UP_TO, list_measures
from umlsim.client.taxonomy import Taxonomy
from umlsim.io.sets import StoredName
from umlsim.mcp import answers
from umlsim.mcp.answers import IdAndName
from umlsim.mcp.reading import IS_A_ONLY, is_low_by_hierarchy, meaning, release
from umlsim.mcp.session import Session
from umlsim_common.errors import InputError, NotFound

MAX_CHARACTERS = 2_000
MAX_ITEMS = 200
MAX_MEASURES = 10
FIRST_FEW = 10
RELATEDNESS = "embedding"

Concept = Annotated[
    str, Field(max_length=MAX_CHARACTERS, description="An id, a code, a term or a short phrase.")
]
Concepts = Annotated[list[Concept], Field(min_length=1, max_length=MAX_ITEMS)]
Measure = Annotated[
    str,
    Field(
        max_length=MAX_CHARACTERS,
        description="lin: how alike in kind, by the hierarchy. embedding: how related in meaning; "
        "it also reads free text. The tool overview lists the others.",
    ),
]
HowMany = Annotated[int, Field(ge=1, le=MAX_ITEMS)]
Under = Annotated[Concept | None, Field(description="Only this concept and those below it.")]
TaxonomyName = Annotated[
    str | None, Field(max_length=MAX_CHARACTERS, description="One from overview, if not the default.")
]


class Tools:
    def __init__(self, session: Session) -> None:
        self._session = session

    def overview(self) -> answers.Holdings:
        """List the loaded vocabularies with their releases and collections of sets, and the measures."""
        with self._session.database() as db:
            default = self._session.chosen or db.default_taxonomy()
            taxonomies = [
                answers.TaxonomySummary(
                    taxonomy=row["name"],
                    release=release(row),
                    concepts=row["concepts"],
                    default=row["name"] == default,
                    collections=[one["name"] for one in row["registered"] if one["kind"] == "sets"],
                )
                for row in db.overview().to_dict("records")
            ]
        groups = list_measures().groupby("group", sort=False)["measure"]
        measures = {str(group): names.tolist() for group, names in groups}
        return answers.Holdings(taxonomies=taxonomies, measures=measures)

    def link(
        self,
        texts: Concepts,
        k: Annotated[int, Field(ge=1, le=FIRST_FEW, description="Candidates for each text.")] = 1,
        under: Under = None,
        taxonomy: TaxonomyName = None,
    ) -> answers.TextReadings:
        """Find the concept that each short text means, even with shorthand or typing errors."""
        with self._session.reading(taxonomy) as (chosen, reader):
            frame = chosen.link(texts, k, under=under and reader.concept(under))
            links = [answers.TextReading.model_validate(row) for row in frame.to_dict("records")]
            return answers.TextReadings(links=links, **reader.header())

    def describe(self, concept: Concept, taxonomy: TaxonomyName = None) -> answers.ConceptSummaries:
        """Give a concept's definition, synonyms, codes, parents and children."""
        with self._session.reading(taxonomy) as (chosen, reader):
            rows = chosen.describe(reader.concept(concept), limit=FIRST_FEW)
            for row in rows:
                row["definition"] = row["definitions"][0]["text"] if row["definitions"] else None
                row["synonyms"] = row["synonyms"][:FIRST_FEW]
                row["codes"] = row["codes"][:FIRST_FEW]
            concepts = [answers.ConceptSummary.model_validate(row) for row in rows[:FIRST_FEW]]
            more = f"It names {len(rows)} concepts." if len(rows) > FIRST_FEW else ""
            return answers.ConceptSummaries(concepts=concepts, **reader.header(rows[0]["note"], more))

    def explain(
        self,
        a: Concept,
        b: Concept,
        measures: Annotated[
            list[Measure] | None,
            Field(max_length=MAX_MEASURES, description="The first is explained. Default: lin and embedding."),
        ] = None,
        taxonomy: TaxonomyName = None,
    ) -> answers.PairSummary:
        """Say how alike two concepts are, and why: their scores, common ancestors and the path between them.

        Judge a score by its percentile among random pairs, since each measure has a scale of its own.
        """
        with self._session.reading(taxonomy) as (chosen, reader):
            measures = measures or _default_measures(chosen)
            a = reader.concept(a, measures)
            b = reader.concept(b, measures)
            why = chosen.explain(a, b, measures[0])
            # Every measure must score the senses that are explained.
            frame = chosen.percentiles(why.a.id or a, why.b.id or b, measures)
            scores = [
                answers.JudgedScore.model_validate(row | {"measure": spelled_out, "meaning": meaning(row)})
                for row, spelled_out in zip(frame.to_dict("records"), frame.attrs["measures"], strict=True)
            ]
            return answers.PairSummary(
                a=IdAndName(id=why.a.id, name=why.a.name),
                b=IdAndName(id=why.b.id, name=why.b.name),
                scores=scores,
                working=why.working,
                facts=dict(why.facts),
                common_ancestors=[IdAndName(id=node.id, name=node.name) for node in why.lcs[:FIRST_FEW]],
                path=[node.name for node in why.path],
                shared=[text for text, _ in why.shared[:FIRST_FEW]],
                **reader.header(why.note),
            )

    def score(
        self,
        pairs: Annotated[list[tuple[Concept, Concept]], Field(min_length=1, max_length=MAX_ITEMS)],
        measure: Measure = DEFAULT_MEASURE,
        taxonomy: TaxonomyName = None,
    ) -> answers.JudgedPairs:
        """Score several pairs of concepts, each with its percentile among random pairs."""
        with self._session.reading(taxonomy) as (chosen, reader):
            a = [reader.concept(text, [measure]) for text, _ in pairs]
            b = [reader.concept(text, [measure]) for _, text in pairs]
            frame = chosen.score(a, b, measure)
            frame["a_name"] = chosen.names(frame["a_id"]).fillna(frame["a"])
            frame["b_name"] = chosen.names(frame["b_id"]).fillna(frame["b"])
            scored = []
            for row in frame.to_dict("records"):
                (standing,) = chosen.percentiles(row["a"], row["b"], measure).to_dict("records")
                if is_low_by_hierarchy(standing):
                    reader.notes.append(f"About {measure}: {IS_A_ONLY}")
                scored.append(
                    answers.JudgedPair(
                        a=IdAndName(id=row["a_id"], name=row["a_name"]),
                        b=IdAndName(id=row["b_id"], name=row["b_name"]),
                        score=row[measure],
                        percentile=standing["percentile"],
                        note=row["note"],
                    )
                )
            return answers.JudgedPairs(measure=frame.attrs["measures"][0], pairs=scored, **reader.header())

    def nearest(
        self,
        concept: Concept,
        measure: Measure = DEFAULT_MEASURE,
        k: HowMany = 10,
        under: Under = None,
        taxonomy: TaxonomyName = None,
    ) -> answers.JudgedNeighbours:
        """Find the concepts that are most like one. With the measure embedding, it may be any text."""
        with self._session.reading(taxonomy) as (chosen, reader):
            concept = reader.concept(concept, [measure])
            frame = chosen.nearest(concept, measure, k, under=under and reader.concept(under))
            percentiles = [chosen.percentiles(concept, one, measure)["percentile"][0] for one in frame["id"]]
            rows = frame.assign(percentile=percentiles).to_dict("records")
            return answers.JudgedNeighbours(
                concepts=frame.attrs["concepts"],
                measure=frame.attrs["measures"][0],
                neighbours=[answers.JudgedNeighbour.model_validate(row) for row in rows],
                **reader.header(*frame.attrs["notes"]),
            )

    def expand(
        self,
        concepts: Concepts,
        similar: Annotated[
            float | None,
            Field(allow_inf_nan=False, description="Also add what scores at least this with a listed one."),
        ] = None,
        measure: Measure = DEFAULT_MEASURE,
        offset: Annotated[int, Field(ge=0, description="How many rows to skip, for the next page.")] = 0,
        limit: HowMany = 50,
        taxonomy: TaxonomyName = None,
    ) -> answers.CodePage:
        """Widen a code list with all descendants and, if asked, near concepts. Each has its reason.

        It takes only ids, codes and exact terms. Find them with link.
        """
        with self._session.reading(taxonomy) as (chosen, reader):
            frame = chosen.expand(concepts, similar, measure)
            end = offset + limit
            codes = [
                answers.ListedCode.model_validate(row) for row in frame.iloc[offset:end].to_dict("records")
            ]
            more = f"The list goes on. Ask again with offset {end}." if end < len(frame) else ""
            return answers.CodePage(total=len(frame), codes=codes, **reader.header(more))

    def rank_sets(
        self,
        concepts: Annotated[Concepts, Field(description="One set, such as the signs that a patient has.")],
        collection: Annotated[
            str, Field(max_length=MAX_CHARACTERS, description="A stored collection from overview.")
        ],
        k: HowMany = 10,
        measure: Measure | None = None,
        combine: RankCombine | None = None,
        taxonomy: TaxonomyName = None,
    ) -> answers.FittingSets:
        """Rank a collection's sets, such as diseases or genes, by how well they fit a set of concepts.

        The ranking is for research. It is no diagnosis.
        """
        with self._session.reading(taxonomy) as (chosen, reader):
            members = []
            for text in concepts:
                if reader.is_unconfirmed(text):
                    reader.notes.append(
                        f"Left out {text!r}, which is negated, uncertain or about a relative. "
                        "If it names several findings, give each on its own."
                    )
                else:
                    members.append(reader.concept(text))
            frame = chosen.rank_sets(members, StoredName(collection), measure, k, combine)
            ids = [one for text in members if chosen.knows(text) for one in chosen.senses(text)]
            return answers.FittingSets(
                members=[
                    IdAndName(id=one, name=name) for one, name in zip(ids, chosen.names(ids), strict=True)
                ],
                method=" of ".join([frame.attrs["combine"], *frame.attrs["measures"]]),
                sets=[answers.FittingSet.model_validate(row) for row in frame.to_dict("records")],
                **reader.header(*frame.attrs["notes"]),
            )


def _default_measures(taxonomy: Taxonomy) -> list[str]:
    """Similarity, and beside it relatedness, unless that would take minutes to prepare or needs an option."""
    if taxonomy.vocabulary_size <= PREPARED_UNASKED_UP_TO:
        with suppress(InputError, NotFound):
            taxonomy.provenance(RELATEDNESS)
            return [DEFAULT_MEASURE, RELATEDNESS]
    return [DEFAULT_MEASURE]
