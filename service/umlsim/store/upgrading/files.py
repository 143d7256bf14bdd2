"""The rules for glosses, word matrices and vectors."""

import dataclasses
import shutil
from pathlib import Path

import numpy as np

from umlsim.arrays.blocks import blocks, on_disk
from umlsim.resources.embedding.opening import learnt_space
from umlsim.resources.embedding.space import Space, read_space, save_space
from umlsim.resources.kept_files import folder_of, new_folder, reading
from umlsim.store import vectors
from umlsim.store.upgrading.context import Source, Step, Target
from umlsim.store.upgrading.successors import one_of_each
from umlsim_cypher.entry import Entry, GlossEntry, MatrixEntry, VectorsEntry


def plan_gloss(source: Source, entry: GlossEntry) -> Step:
    return Step("remade", lambda target: target.change.add(target.renewed(entry)))


def plan_matrix(source: Source, entry: MatrixEntry) -> Step:
    """It holds only words, so it stays as it is."""
    file = require_file(entry, "matrix.arrow")

    def write(target: Target) -> None:
        shutil.copy(file, new_folder(target.change.add(target.renewed(entry))))

    return Step("carried", write)


def require_file(entry: Entry, name: str) -> Path:
    """One of the entry's files. Raises `UnreadableFiles` if it is gone."""
    with reading(entry) as folder:
        (folder / name).stat()
    return folder_of(entry) / name


def plan_vectors(source: Source, entry: VectorsEntry) -> Step:
    if entry.learnt:
        return Step("remade", lambda target: _write_vectors(target, entry, None), note="learnt again")
    space = read_space(entry)
    having = np.flatnonzero(space.concepts.any(axis=1))
    source.report_lost_concepts(entry, "vectors", having)
    successors = source.successors
    having = having[~successors.is_lost[having]]
    donors = having[one_of_each(successors.groups[having], successors.is_merged[having])]
    others = np.setdiff1d(having, donors)
    winners = donors[np.searchsorted(successors.groups[donors], successors.groups[others])]
    differing = others[(space.concepts[others] != space.concepts[winners]).any(axis=1)]
    source.report_conflicts(entry, "vectors", differing, "which keeps another vector")
    note = f"new concepts have no vector until you run: umlsim vectors add {entry.name} ... --replace"
    return Step("carried", lambda target: _write_vectors(target, entry, space), len(donors), note)


def _write_vectors(target: Target, entry: VectorsEntry, old: Space | None) -> None:
    snapshot = target.engine(entry.taxonomy).snapshot
    space = _renumbered(target, old) if old else learnt_space(snapshot, entry.name, None)
    save_space(vectors.store(target.change, snapshot, target.renewed(entry), space), space)


def _renumbered(target: Target, space: Space) -> Space:
    """A concept keeps its own vector. If it has none, it takes that of one that was merged into it."""
    having = np.flatnonzero(space.concepts.any(axis=1) & (target.numbers >= 0))
    donors = one_of_each(target.numbers[having], target.source.successors.is_merged[having])
    old_number = np.full(target.vocabulary.numbers, -1)
    old_number[target.numbers[having[donors]]] = having[donors]
    parts = (old_number[rows] for rows in blocks(len(old_number)))
    concepts = on_disk(space.concepts[old] * (old >= 0)[:, None] for old in parts)
    return dataclasses.replace(space, concepts=concepts)
