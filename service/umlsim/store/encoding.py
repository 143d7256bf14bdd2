"""Encoding a vocabulary's concepts with a neural model, and storing the vectors."""

import dataclasses
import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
import pyarrow as pa

from umlsim.arrays.blocks import on_disk
from umlsim.arrays.compiled import Array
from umlsim.arrays.storage import read_arrays, write_arrays
from umlsim.resources.embedding.models import (
    TEXTS_PER_CALL,
    Encoder,
    Model,
    are_same_vectors,
    open_model,
    remember,
)
from umlsim.resources.embedding.space import Space, quantize, read_space, save_space
from umlsim.resources.kept_files import UnreadableFiles
from umlsim.snapshot.cache import cache_folder
from umlsim.snapshot.taxonomy import Snapshot
from umlsim.store.vectors import new_entry, store
from umlsim_common.errors import InputError
from umlsim_common.progress import note, progress
from umlsim_cypher.change import changing
from umlsim_cypher.entry import VectorsEntry
from umlsim_cypher.graph import Graph

PROBES = 16
"""How many names are kept with their vectors, to recognise the model later."""


def add_model_vectors(
    graph: Graph,
    snapshot: Snapshot,
    name: str,
    given: str | os.PathLike[str] | Encoder,
    *,
    replace: bool = False,
    force: bool = False,
) -> None:
    """Each concept gets the vector of its name. Other writers need not wait while the model works."""
    entry = new_entry(snapshot, name)
    model = open_model(given)
    entry = dataclasses.replace(entry, source=model.label, model=model.location, revision=model.revision)
    old = snapshot.find(VectorsEntry, name)
    if old and not replace and _made_by(old, model):
        remember(old, model)
        note(f"The {old} were made by this model already, and free text will be encoded with it.")
        return
    with changing(graph, force) as change:
        change.check(entry, replace)

    checkpoints = cache_folder(snapshot.entry.key) / f"encoding-{hashlib.sha256(name.encode()).hexdigest()}"
    space = _encode_concepts(snapshot, model, checkpoints)
    with changing(graph, force) as change:
        entry = store(change, snapshot, entry, space, replace)
        save_space(entry, space)
    remember(entry, model)
    shutil.rmtree(checkpoints, ignore_errors=True)
    note(f"Encoded {entry.concepts:,} concepts with {model.label}, in {entry.dimensions:,} dimensions.")


def _made_by(entry: VectorsEntry, model: Model) -> bool:
    if model.location and (model.location, model.revision) != (entry.model, entry.revision):
        return False
    try:
        return model.made(read_space(entry))
    except UnreadableFiles:
        return False


def _encode_concepts(snapshot: Snapshot, model: Model, checkpoints: Path) -> Space:
    vocabulary = snapshot.vocabulary
    real = np.delete(np.arange(len(vocabulary)), vocabulary.entry.root_number)
    probe_texts = vocabulary.names.take(real[:: max(1, len(real) // PROBES)][:PROBES])
    probe_vectors = model.encode(probe_texts)
    if not are_same_vectors(model.encode(probe_texts), probe_vectors):
        raise InputError(
            f"The model {model.label} gives one text different vectors. Is it in training mode, with dropout?"
        )
    _start_or_resume(checkpoints, model, probe_vectors)
    concepts = on_disk(_batches(snapshot, model, checkpoints, probe_vectors.shape[1]))
    if not concepts.any():
        raise InputError(f"The model {model.label} gave every concept a vector of zeros.")
    return Space.of_model(concepts, probe_texts, probe_vectors)


def _start_or_resume(checkpoints: Path, model: Model, probe_vectors: Array) -> None:
    """Keep the batches of an interrupted run only if the same model made them."""
    file = checkpoints / "model.arrow"
    identity = pa.array([model.label, model.revision], pa.large_string())
    with suppress(OSError, ValueError):
        earlier = read_arrays(file)
        earlier_vectors = earlier["probes"].reshape(len(probe_vectors), -1)
        if earlier["identity"].equals(identity) and are_same_vectors(earlier_vectors, probe_vectors):
            note("Resuming the encoding that was interrupted.")
            return
    shutil.rmtree(checkpoints, ignore_errors=True)
    checkpoints.mkdir(parents=True)
    write_arrays(file, {"identity": identity, "probes": probe_vectors.ravel()})


def _batches(snapshot: Snapshot, model: Model, checkpoints: Path, dimensions: int) -> Iterator[Array]:
    """The concepts' vectors in order. Each batch is saved as it is made, and read back if it exists."""
    vocabulary = snapshot.vocabulary
    with progress(f"Encoding with {model.label}", len(vocabulary)) as advance:
        for first in range(0, len(vocabulary), TEXTS_PER_CALL):
            numbers = np.arange(first, min(first + TEXTS_PER_CALL, len(vocabulary)))
            file = checkpoints / f"{first}.arrow"
            try:
                vectors = read_arrays(file)["vectors"].reshape(len(numbers), dimensions)
            except (OSError, ValueError):
                vectors = np.zeros((len(numbers), dimensions), np.int32)
                is_real = numbers != vocabulary.entry.root_number
                if is_real.any():
                    vectors[is_real] = quantize(
                        model.encode(vocabulary.names.take(numbers[is_real]), dimensions)
                    )
                write_arrays(file, {"vectors": vectors.ravel()})
            yield vectors
            advance(len(numbers))
