"""Resolving texts that must each name exactly one concept, with no second concept to disambiguate them."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from umlsim.arrays.strings import as_text, as_texts
from umlsim.scoring.engine import Engine
from umlsim.scoring.notes import report
from umlsim.scoring.single import concepts_of
from umlsim.snapshot.numbering import CONCEPT, ConceptArray
from umlsim.text.lexicon import with_source
from umlsim.text.senses import UNKNOWN
from umlsim.text.under import named_branches, several_concepts, typed_tree_number
from umlsim_common.errors import InputError


@dataclass(frozen=True)
class Code:
    """One text, as it was understood."""

    text: str
    note: str = ""
    id: str | None = None
    """None if the text names no concept, or several."""
    name: str | None = None
    in_taxonomy: bool = False
    tree_number: str | None = None
    """Set if the text is a MeSH tree number, which stands for that one branch of its heading."""


def read_code(engine: Engine, concept: object, source: str | None = None, *, as_top: bool = False) -> Code:
    """Raises if the text names no concept, or several. Warns of a retired id and the like."""
    texts = as_texts([as_text(concept)])
    (code,) = read_codes(engine, texts, source, as_top=as_top)
    if code.id is None:
        concepts_of(engine, with_source(texts, source)[0].as_py())  # its error suggests near spellings
        raise InputError(f"{code.note}.")
    report([code.note] if code.note else [])
    return code


def read_codes(
    engine: Engine, concepts: Iterable[object], source: str | None = None, *, as_top: bool = False
) -> list[Code]:
    """A `Code` for each text, in order. Of several senses, the only one in the taxonomy is taken.

    With `as_top` each stands for all that is under it, so MeSH's categories and tree numbers come first.
    """
    senses = engine.lexicon.senses(concepts, source)
    starts, candidates = senses.spread()
    texts = senses.texts.to_pylist()
    codes: dict[str, Code] = {}
    for row, text in enumerate(texts):
        if text in codes:
            continue
        if as_top and (branches := named_branches(engine.vocabulary, text)):
            codes[text] = _code(engine, text, np.array(branches, CONCEPT), "")
        else:
            codes[text] = _code(engine, text, candidates[starts[row] : starts[row + 1]], senses.remark(row))
    return [codes[text] for text in texts]


def _code(engine: Engine, text: str, concepts: ConceptArray, remark: str) -> Code:
    if concepts[0] == UNKNOWN:
        return Code(text, remark)
    vocabulary = engine.vocabulary
    inside = concepts[engine.snapshot.ancestry.node[concepts] >= 0]
    senses = inside if len(inside) else concepts
    if len(senses) > 1:
        return Code(text, several_concepts(vocabulary, text, senses))
    number = int(senses[0])
    concept_id = vocabulary.ids[number].as_py()
    if len(concepts) > 1:
        remark = f"{text!r} is taken as {concept_id}, its only sense in the taxonomy"
    tree_number = typed_tree_number(vocabulary, text, number)
    return Code(text, remark, concept_id, vocabulary.names[number].as_py(), len(inside) > 0, tree_number)
