"""Adding a gloss or a word matrix under a name."""

import dataclasses
import os
from collections.abc import Iterable

from umlsim.io.arguments import as_words
from umlsim.io.word_matrix import read_matrix
from umlsim.resources.gloss.glosses import DEFAULT_GLOSS, Glosses
from umlsim.resources.gloss.matrices import write_matrix
from umlsim.resources.gloss.recipe import checked_recipe, required_items
from umlsim.snapshot.taxonomy import Snapshot
from umlsim.text.pipeline import Pipeline
from umlsim_common.errors import InputError
from umlsim_common.files import InputFile
from umlsim_common.locations import expanded
from umlsim_common.progress import note
from umlsim_cypher.change import changing
from umlsim_cypher.entry import GlossEntry, MatrixEntry
from umlsim_cypher.graph import Graph


def add_gloss(
    graph: Graph,
    snapshot: Snapshot,
    name: str,
    pipeline: Pipeline,
    *,
    config: str | os.PathLike[str] | None,
    sources: str | Iterable[str] | None,
    items: str | Iterable[str] | None,
    replace: bool,
    force: bool,
) -> None:
    if name == DEFAULT_GLOSS:
        raise InputError(f"The gloss {name!r} is built in. Choose another name.")
    vocabulary = snapshot.vocabulary
    entry = GlossEntry(**snapshot.entry.child_fields(name), stem=pipeline.stem, pipeline=pipeline.to_json())
    with changing(graph, force) as change:
        change.check(entry, replace)
        path = expanded(config) if config else None
        chosen = as_words(items)
        recipe = checked_recipe(vocabulary, path, as_words(sources), chosen)
        entry = change.add(recipe.recorded_in(entry), replace)
        glosses = Glosses(vocabulary, recipe, pipeline, entry)
        covered = int(glosses.lengths.astype(bool).sum())
        if not covered:
            raise InputError(
                f"No concept of the {vocabulary.entry} would have a gloss. "
                f"{_nothing_from(glosses.empty_items)} Choose more sources or items."
            )
        required = required_items(path, chosen)
        if refused := [item for item in glosses.empty_items if item in required]:
            raise InputError(f"{_nothing_from(refused)} Choose other items or sources.")
    if glosses.empty_items:
        note(_nothing_from(glosses.empty_items))
    note(f"{covered:,} of {vocabulary.entry.concepts:,} concepts have a gloss.")


def _nothing_from(items: list[str]) -> str:
    message = f"This release has no text for the gloss item{'s' * (len(items) > 1)} {', '.join(items)}."
    if "ST" in items:
        message += (
            " ST needs the UMLS file SRDEF, which is in the full release and not in the Metathesaurus zip."
        )
    return message


def add_matrix(
    graph: Graph,
    snapshot: Snapshot,
    name: str,
    matrix: str | os.PathLike[str],
    index: str | os.PathLike[str],
    *,
    replace: bool,
    force: bool,
) -> None:
    entry = MatrixEntry(**snapshot.entry.child_fields(name))
    with changing(graph, force) as change:
        change.check(entry, replace)
        words, cells = read_matrix(InputFile(expanded(matrix)), InputFile(expanded(index)))
        entry = dataclasses.replace(entry, words=len(words), cells=int(cells.nnz))
        write_matrix(change.add(entry, replace), words, cells)
    note(f"Read {cells.nnz:,} cells for {len(words):,} words.")
