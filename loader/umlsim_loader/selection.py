"""Which of a vocabulary's relations a taxonomy is made of."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from umlsim_common.errors import InputError, NotFound
from umlsim_cypher.entry import TaxonomyEntry, VocabularyEntry
from umlsim_loader.config import Selection, read_config

STORED_AS = {"PAR": "CHD", "CHD": "CHD", "IS_A": "CHD", "RB": "RN", "RN": "RN"}
"""A fact is stored once, from child to parent, whichever direction names it."""
OTHER_RELS = {"RO", "RQ", "SY", "SIB", "AQ", "QB", "RL", "RU"}
RENAMED_SOURCES = {"SNOMEDCT": "SNOMEDCT_US"}
_WHOLE_TO_PART = re.compile(r"has_(?:\w+_)?part")


@dataclass(frozen=True)
class Recipe:
    """`relations` holds PAR, CHD, RB or RN, or attributes such as `part_of`. `relas` narrows them."""

    sources: Sequence[str]
    relations: Sequence[str] = ("PAR", "CHD")
    relas: Sequence[str] = ()

    @classmethod
    def of(cls, taxonomy: TaxonomyEntry) -> "Recipe":
        return cls(taxonomy.sources, taxonomy.relations, taxonomy.relas)

    def kinds(self, vocabulary: VocabularyEntry) -> list[str]:
        """The vocabulary's `source|rel|rela` that the recipe selects."""
        rels = {STORED_AS.get(relation.upper()) for relation in self.relations}
        attributes = stored_relas(vocabulary, self.relations)
        relas = stored_relas(vocabulary, self.relas)
        return [
            f"{source}|{rel}|{rela}"
            for source, rel, rela in _kinds(vocabulary)
            if source in self.sources and (rel in rels or rela in attributes) and (not relas or rela in relas)
        ]

    def downward_kinds(self, vocabulary: VocabularyEntry) -> list[str]:
        """Those of `kinds` that are stored from parent to child, and so must be reversed."""
        inverses = vocabulary.inverse_relas
        downward = {stored for other, stored in inverses.items() if self._leads_up(other, stored)}
        return [
            kind
            for kind in self.kinds(vocabulary)
            if kind.split("|")[1] not in STORED_AS and kind.split("|", 2)[2] in downward
        ]

    def _leads_up(self, rela: str, inverse: str) -> bool:
        """Whether `rela` leads upwards: it does if the user named it, except that a part is always below its
        whole.
        """
        if _WHOLE_TO_PART.fullmatch(rela):
            return False
        if _WHOLE_TO_PART.fullmatch(inverse):
            return True
        return rela in self.relations and inverse not in self.relations


def _kinds(vocabulary: VocabularyEntry) -> list[list[str]]:
    return [kind.split("|", 2) for kind in vocabulary.relation_kinds]


def stored_relas(vocabulary: VocabularyEntry, relas: Collection[str]) -> set[str]:
    inverses = {"inverse_isa": "isa", **vocabulary.inverse_relas}
    return {inverses.get(rela, rela) for rela in relas}


def _sources(vocabulary: VocabularyEntry, rels: Collection[str] = ("CHD", "RN")) -> list[str]:
    return sorted({source for source, rel, _ in _kinds(vocabulary) if rel in rels})


def default_recipes(vocabulary: VocabularyEntry) -> dict[str, Recipe]:
    """The taxonomies that a load builds, by name."""
    sources = _sources(vocabulary, ["CHD"])
    if not sources and (broader := _sources(vocabulary, ["RN"])):  # as in RxNorm
        return {vocabulary.name: Recipe(broader, ("RB", "RN"))}
    usual = [s for s in ("SNOMEDCT_US", "SNOMEDCT", "MSH") if s in sources and vocabulary.is_metathesaurus]
    apart = {f"{vocabulary.name}_{source.lower()}": Recipe([source]) for source in usual}
    return apart or {vocabulary.name: Recipe(sources)}


def checked_recipe(
    vocabulary: VocabularyEntry,
    sources: Sequence[str] = (),
    relations: Sequence[str] = (),
    relas: Sequence[str] = (),
) -> Recipe:
    """A recipe from the user's options. Raises if one does not occur in this vocabulary."""
    present = {source.upper(): source for source, _, _ in _kinds(vocabulary)}
    chosen = []
    for source in sources:
        if not (found := present.get(source.upper()) or present.get(RENAMED_SOURCES.get(source.upper(), ""))):
            raise NotFound.among("source with relations", source, present.values())
        chosen.append(found)
    attributes = {rela for _, _, rela in _kinds(vocabulary) if rela}
    for relation in relations:
        if relation.upper() in OTHER_RELS:
            raise InputError(
                f"{relation} links have no direction, so they make no hierarchy. Use PAR, CHD, RB or RN."
            )
        if relation.upper() not in STORED_AS and not attributes & stored_relas(vocabulary, [relation]):
            raise NotFound.among("relation", relation, ["PAR", "CHD", "RB", "RN", *attributes])
    for rela in relas:
        if not attributes & stored_relas(vocabulary, [rela]):
            raise NotFound.among("RELA", rela, attributes)
    relations = list(relations or Recipe.relations)
    everywhere = Recipe(list(present.values()), relations, relas).kinds(vocabulary)
    return Recipe(sorted(set(chosen or (kind.split("|")[0] for kind in everywhere))), relations, list(relas))


def config_recipe(vocabulary: VocabularyEntry, path: Path) -> Recipe:
    """A recipe from a UMLS::Similarity config file, with that program's defaults."""
    config = read_config(path)

    def words(selection: Selection | None, present: Collection[str]) -> Sequence[str]:
        if not selection:
            return ()
        if not (chosen := selection.among(present) if selection.exclude else selection.values):
            raise InputError(f"{path} excludes everything.")
        return chosen

    relas = config.rela
    if relas and relas.exclude:
        relas = Selection(tuple(stored_relas(vocabulary, relas.values)), exclude=True)
    recipe = checked_recipe(
        vocabulary,
        words(config.sab, _sources(vocabulary)) or ["MSH"],
        words(config.rel, ["PAR", "CHD", "RB", "RN"]),
        words(relas, ()) if relas and not relas.exclude else (),
    )
    # Links with no RELA must stay, and a user cannot name them, so bypass the check.
    if relas and relas.exclude:
        return Recipe(
            recipe.sources, recipe.relations, words(relas, {rela for _, _, rela in _kinds(vocabulary)})
        )
    return recipe
