"""What goes into a super-gloss."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pyarrow.compute as pc

from umlsim.snapshot.vocabulary import Vocabulary
from umlsim_common.errors import InputError, NotFound
from umlsim_cypher.entry import GlossEntry
from umlsim_loader.config import Selection, read_config
from umlsim_loader.selection import RENAMED_SOURCES, stored_relas

UMLS_ITEMS = ("ST", "PAR", "CHD", "SIB", "SYN", "RB", "RN", "RO", "CUI", "TERM")
"""UMLS::Similarity's, in the order of their segments. The UMLS has no SYN links."""
ITEMS = (*UMLS_ITEMS, "LINKNAME")
"""With LINKNAME, a linked concept gives its name as well as its definitions."""
PAPER_ITEMS = ("PAR", "CHD", "RB", "RN", "CUI", "TERM")
OTHER_RELS = ("AQ", "QB", "RL", "RQ", "RU", "SY", "XR", "DEL")
"""A config file may name these, to no effect."""
EVERY = Selection((), exclude=True)


@dataclass(frozen=True)
class GlossRecipe:
    items: tuple[str, ...]
    sources: Selection = EVERY
    relas: Selection = EVERY
    """Narrows PAR, CHD, RB and RN."""

    @classmethod
    def default(cls, vocabulary: Vocabulary) -> "GlossRecipe":
        return cls(_in_order(PAPER_ITEMS + tuple(vocabulary.entry.extra_gloss_items)))

    @classmethod
    def of(cls, gloss: GlossEntry) -> "GlossRecipe":
        return cls(tuple(gloss.items), _read(gloss.sources), _read(gloss.relas))

    def recorded_in(self, gloss: GlossEntry) -> GlossEntry:
        return replace(gloss, items=self.items, sources=_written(self.sources), relas=_written(self.relas))


def _written(selection: Selection) -> list[str]:
    """As a listing shows it: `MSH, NCI`, or `all, not NCI`."""
    if selection.exclude:
        return ["all", *(f"not {value}" for value in selection.values)]
    return list(selection.values)


def _read(words: Sequence[str]) -> Selection:
    if words[0] == "all":
        return Selection(tuple(word.removeprefix("not ") for word in words[1:]), exclude=True)
    return Selection(tuple(words))


def _in_order(items: Collection[str]) -> tuple[str, ...]:
    return tuple(item for item in ITEMS if item in items)


def checked_recipe(
    vocabulary: Vocabulary, config: Path | None, sources: Sequence[str], items: Sequence[str]
) -> GlossRecipe:
    """A recipe from a config file or a user's words, each of which must mean something."""
    if config and (sources or items):
        raise InputError("Give a config file or sources and items, not both.")
    if not config:
        chosen = _items(_selection(items)) if items else GlossRecipe.default(vocabulary).items
        return GlossRecipe(chosen, _sources(vocabulary, _selection(sources)))
    read = read_config(config)
    if not (read.sabdef or read.reldef or read.reladef):
        raise InputError(f"{config} describes a taxonomy. A gloss needs a SABDEF or RELDEF line.")
    return GlossRecipe(
        _items(read.reldef or EVERY, ignored=OTHER_RELS),
        _sources(vocabulary, read.sabdef or EVERY),
        _relas(vocabulary, read.reladef or EVERY),
    )


def required_items(config: Path | None, items: Sequence[str]) -> set[str]:
    """The items that the user chose one by one, which must each yield something."""
    selection = (read_config(config).reldef or EVERY) if config else _selection(items)
    named = set() if selection.exclude else set(selection.values)
    if named.issuperset(PAPER_ITEMS):  # the default gloss, written out
        named -= set(PAPER_ITEMS)
    return named - {"SYN"}  # config files list it, though no release has such links


def _selection(words: Sequence[str]) -> Selection:
    values = tuple(word.upper() for word in words)
    return Selection(values) if values and "UMLS_ALL" not in values else EVERY


def _items(selection: Selection, ignored: Collection[str] = ()) -> tuple[str, ...]:
    for item in selection.values:
        if item not in ITEMS and item not in ignored:
            raise NotFound.among("gloss item", item, ITEMS)
    if not (items := _in_order(selection.among(UMLS_ITEMS if selection.exclude else ITEMS))):
        raise InputError(f"That leaves nothing for a gloss. Choose among {', '.join(ITEMS)}.")
    return items


def _kinds(vocabulary: Vocabulary) -> list[list[str]]:
    return [kind.split("|", 2) for kind in vocabulary.entry.relation_kinds]


def _sources(vocabulary: Vocabulary, selection: Selection) -> Selection:
    if not selection.values:
        return selection
    of_terms = pc.split_pattern(pc.list_flatten(vocabulary.concepts["term_sources"]).unique(), "|").flatten()
    named = {*of_terms.to_pylist(), *vocabulary.definitions["source"].unique().to_pylist()}
    present = {
        source.upper(): source for source in named | {kind[0] for kind in _kinds(vocabulary)} if source
    }
    chosen = set()
    for source in selection.values:
        if found := present.get(source) or present.get(RENAMED_SOURCES.get(source, "")):
            chosen.add(found)
        elif not selection.exclude:
            raise NotFound.among("source", source, present.values())
    return Selection(tuple(sorted(chosen)), selection.exclude)


def _relas(vocabulary: Vocabulary, selection: Selection) -> Selection:
    present = {rela for _, _, rela in _kinds(vocabulary) if rela}
    for rela in () if selection.exclude else selection.values:
        if not present & stored_relas(vocabulary.entry, [rela]):
            raise NotFound.among("RELA", rela, present)
    return Selection(tuple(sorted(stored_relas(vocabulary.entry, selection.values))), selection.exclude)
