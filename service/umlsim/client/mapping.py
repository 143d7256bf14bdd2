"""The method of `Database` that maps one vocabulary to another."""

import pandas as pd

from umlsim.arrays.frames import frame_of
from umlsim.arrays.strings import as_texts
from umlsim.client.defaults import MIN_MAPPING_CONFIDENCE
from umlsim.snapshot.vocabulary import Vocabulary
from umlsim.store import runs
from umlsim_common.errors import InputError, NotFound
from umlsim_cypher import catalog
from umlsim_cypher.change import check_name
from umlsim_cypher.entry import TaxonomyEntry, VocabularyEntry
from umlsim_cypher.graph import Graph


class MappingMethods:
    graph: Graph

    def map(
        self,
        from_vocabulary: str,
        to_vocabulary: str,
        store: str | None = None,
        *,
        min_confidence: float = MIN_MAPPING_CONFIDENCE,
        replace: bool = False,
    ) -> pd.DataFrame:
        """Find the equivalent concepts of two vocabularies, by their codes, terms and neighbours.

        Parameters
        ----------
        from_vocabulary : str
            The vocabulary of the subjects. A taxonomy's name stands for its whole vocabulary.
        to_vocabulary : str
            The vocabulary of the objects.
        store : str, optional
            Also keep the mappings as `MAPS_TO` edges, in a run of this name.
        min_confidence : float, default 0.5
            Leave out less certain mappings.
        replace : bool, default False
            Replace the run of that name.

        Returns
        -------
        pandas.DataFrame
            SSSOM's columns: `subject_id`, `subject_label`, `predicate_id`, `object_id`, `object_label`,
            `mapping_justification`, `confidence`, and the evidence in `comment`. No concept has two
            `skos:exactMatch` rows. `skos:broadMatch` says that the object is broader, and `skos:closeMatch`
            is any other cross-reference. `umlsim.write_sssom` saves it.

        Examples
        --------
        >>> terms = "[Term]\\nid: X:0\\n[Term]\\nid: X:1\\nname: seizures\\nis_a: X:0\\n"
        >>> _ = Path("signs.obo").write_text(terms)
        >>> signs = db.load("signs.obo", "signs")
        >>> db.map("signs", "hp")[["subject_id", "predicate_id", "object_id", "object_label"]]
          subject_id     predicate_id   object_id object_label
        0        X:1  skos:exactMatch  HP:0001250      Seizure
        """
        from umlsim.resources.mapping.alignment import align
        from umlsim.store.mappings import mapping_run, write_mapping

        if not (isinstance(min_confidence, int | float) and 0 <= min_confidence <= 1):
            raise InputError(f"min_confidence is a number from 0 to 1, not {min_confidence!r}.")
        if store is not None:
            check_name("run", store)
        subjects = self._vocabulary(from_vocabulary)
        objects = self._vocabulary(to_vocabulary)
        if subjects.load == objects.load:
            raise InputError(f"Both sides are the {subjects.entry}. Name two different vocabularies.")
        found = align(subjects, objects, min_confidence)
        if store is not None:
            run = mapping_run(store, subjects, objects, found, min_confidence)
            runs.store_once(
                self.graph,
                run,
                replace,
                lambda change: write_mapping(change, run, subjects, objects, found, replace),
            )
        columns = {
            "subject_id": subjects.ids_of(found["subject"].to_numpy()),
            "subject_label": subjects.names_of(found["subject"].to_numpy()),
            "predicate_id": as_texts(found["predicate"].tolist()),
            "object_id": objects.ids_of(found["object"].to_numpy()),
            "object_label": objects.names_of(found["object"].to_numpy()),
            "mapping_justification": as_texts(found["justification"].tolist()),
            "confidence": found["confidence"].to_numpy(copy=True),
            "comment": as_texts(found["comment"].tolist()),
        }
        return frame_of(columns, {"subject": _release(subjects), "object": _release(objects)})

    def _vocabulary(self, name: str) -> Vocabulary:
        entries = catalog.entries(self.graph, VocabularyEntry, TaxonomyEntry)
        by_name = {entry.name: entry for entry in catalog.of_kind(entries, VocabularyEntry)}
        by_taxonomy = {
            entry.name: by_name[entry.vocabulary] for entry in catalog.of_kind(entries, TaxonomyEntry)
        }
        if not (entry := (by_taxonomy | by_name).get(name)):
            raise NotFound.among("vocabulary", name, by_name)
        return Vocabulary(self.graph, entry)


def _release(vocabulary: Vocabulary) -> dict[str, str]:
    entry = vocabulary.entry
    return {
        "vocabulary": entry.name,
        "version": entry.version,
        "load": entry.load,
        "source": _source(vocabulary),
    }


def _source(vocabulary: Vocabulary) -> str:
    """The prefix of the concepts' own codes, such as `MSH`."""
    if vocabulary.entry.is_metathesaurus:
        return "UMLS"
    for concept in vocabulary.concepts.select(["id", "codes"])[:10].to_pylist():
        for code in concept["codes"]:
            source, _, id = code.partition(":")
            if id == concept["id"]:
                return str(source)
    return vocabulary.name.upper()
