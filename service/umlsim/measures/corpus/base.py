"""What the corpus measures share: their options, and which concepts they can score."""

from collections.abc import Mapping

import numpy as np

from umlsim.arrays.compiled import Array
from umlsim.measures.scorer import Scorer
from umlsim.resources.corpus.store import open_corpus
from umlsim.resources.options import Options
from umlsim.snapshot.numbering import CONCEPT, ConceptArray
from umlsim.snapshot.taxonomy import Snapshot
from umlsim_common.errors import InputError

ANSWERS = {"": True, "yes": True, "true": True, "no": False, "false": False}


class CorpusScorer(Scorer):
    def __init__(self, snapshot: Snapshot, options: Options) -> None:
        super().__init__(len(snapshot.vocabulary))
        if (answer := options.get("mentions", "").lower()) not in ANSWERS:
            raise InputError(f"The option mentions is yes or no, not {options['mentions']!r}.")
        self.corpus = open_corpus(snapshot, options.get("corpus"))
        self.mentions = ANSWERS[answer]
        self.documents = self.corpus.concept_documents(self.mentions)
        if not self.documents.any():
            raise InputError(
                f"No document of the {self.corpus.entry} is tagged with a concept. Leave out mentions=no."
            )
        self.settings = {"corpus": self.corpus.entry.name, "mentions": "yes" if self.mentions else "no"}
        self.needs = [self.corpus.entry.key]

    def domain(self) -> ConceptArray:
        return np.flatnonzero(self.documents).astype(CONCEPT)

    def gaps(self, concepts: ConceptArray) -> Mapping[str, Array]:
        absent = "is in no document" if self.mentions else "tags no document"
        return {f"{absent} of the {self.corpus.entry}": (concepts >= 0) & (self.documents[concepts] == 0)}


def counted(counts: Array, concepts: ConceptArray) -> Array:
    """Each concept's count, as a float that is NaN where there is none."""
    own = counts[concepts]
    return np.where((concepts >= 0) & (own > 0), own, np.nan)
