"""The names by which users see and choose the release's relations."""

from collections.abc import Sequence

from umlsim_common.errors import NotFound
from umlsim_cypher.entry import VocabularyEntry
from umlsim_loader.selection import STORED_AS, stored_relas

PLAIN_NAMES = {"CHD": "is_a", "isa": "is_a", "RN": "narrower_than", "RO": "related_to"}


def relation_name(kind: str) -> str:
    """`kind` is a relation's `rela`, or its `rel` if it has none."""
    return PLAIN_NAMES.get(kind, kind)


def stored_relations(vocabulary: VocabularyEntry, names: Sequence[str]) -> list[str]:
    """The `rel` and `rela` values that a user's names stand for."""
    kinds = [kind.split("|", 2)[1:] for kind in vocabulary.relation_kinds]
    chosen: set[str] = set()
    for name in names:
        rel_named = STORED_AS.get(name.upper(), name.upper())
        relas_named = stored_relas(vocabulary, [name, name.lower()])
        matching = {rel for rel, _ in kinds if rel == rel_named or relation_name(rel) == name}
        matching |= {rela for _, rela in kinds if rela and rela in relas_named}
        if not matching:
            raise NotFound.among("relation", name, {relation_name(rela or rel) for rel, rela in kinds})
        chosen |= matching
    return sorted(chosen)
