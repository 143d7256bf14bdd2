"""Neural encoders: loading one, encoding concepts and texts with it, and noticing that it has changed."""

import hashlib
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import pyarrow as pa

from umlsim.arrays.compiled import Array
from umlsim.arrays.linear import normalize_rows
from umlsim.resources.embedding.space import Space, quantize
from umlsim.resources.embedding.texts import TextVectors, checked_texts, has_words
from umlsim_common.cancelling import STOP, check_cancelled
from umlsim_common.errors import InputError, LimitExceeded, StaleData
from umlsim_common.locations import expanded
from umlsim_common.progress import progress
from umlsim_cypher.entry import VectorsEntry
from umlsim_cypher.vectors import MAX_DIMENSIONS

TEXTS_PER_CALL = 256
MAX_PROBE_DISTANCE = 0.03
"""How far a probe text's unit vector may move before the model counts as changed. fp16 moves it less."""


class Encoder(Protocol):
    """Anything that turns texts into vectors, such as a `SentenceTransformer`."""

    def encode(self, texts: list[str], /) -> Any:
        """An array, a tensor or nested lists, with a row of numbers for each text."""


@dataclass(frozen=True)
class Model:
    encoder: Encoder
    label: str
    """What messages and listings call it."""
    location: str
    """The name or folder from which it can be loaded again. Empty for an object that the caller made."""
    revision: str

    def encode(self, texts: pa.Array, dimensions: int | None = None) -> Array:
        """A unit vector for each text, from one call of the encoder."""
        check_cancelled(STOP.get())
        try:
            returned = self.encoder.encode(texts.to_pylist())
        except Exception as error:
            raise InputError(f"The model {self.label} raised {type(error).__name__}: {error}") from error
        expected = f"The model {self.label} must return a row of numbers for each of the {len(texts):,} texts"
        try:
            is_tensor = hasattr(returned, "detach")
            vectors = np.array(returned.tolist() if is_tensor else returned, np.float64)
        except (TypeError, ValueError) as error:
            raise InputError(f"{expected}, but its result is not an array of numbers: {error}") from error
        if vectors.ndim != 2 or len(vectors) != len(texts) or not vectors.shape[1]:
            raise InputError(f"{expected}, but it returned an array of shape {vectors.shape}.")
        if dimensions not in (None, vectors.shape[1]):
            raise InputError(f"{expected}, but their length went from {dimensions} to {vectors.shape[1]}.")
        if vectors.shape[1] > MAX_DIMENSIONS:
            raise LimitExceeded(
                f"The model {self.label} has {vectors.shape[1]:,} dimensions, over {MAX_DIMENSIONS:,}."
            )
        if len(bad := np.flatnonzero(~np.isfinite(vectors).all(axis=1))):
            text = texts[bad[0]].as_py()[:100]
            raise InputError(f"The model {self.label} gave {text!r} a missing or infinite number.")
        return normalize_rows(vectors).astype(np.float32)

    def made(self, space: Space) -> bool:
        """Whether this model gives the space's probe texts the vectors that were stored for them."""
        return space.has_model and are_same_vectors(self.encode(space.probe_texts), space.probe_vectors)


def are_same_vectors(some: Array, others: Array) -> bool:
    return some.shape == others.shape and np.linalg.norm(some - others, axis=1).max() <= MAX_PROBE_DISTANCE


def open_model(given: str | os.PathLike[str] | Encoder) -> Model:
    """A sentence-transformers name or folder, or the caller's own object."""
    if isinstance(given, str | os.PathLike):
        folder = expanded(given)
        if folder.is_dir():
            return _load(str(folder.resolve()))
        if not isinstance(given, str) or given.startswith((".", "~")) or folder.is_absolute():
            raise InputError(f"There is no model at {folder}: it is not a folder.")
        return _load(given)
    if not callable(getattr(given, "encode", None)):
        raise InputError(
            f"A model is a name, a folder or an object with encode(texts), not a {type(given).__name__}."
        )
    return Model(given, type(given).__name__, "", str(getattr(given, "revision", None) or ""))


def _load(location: str, **options: Any) -> Model:
    try:
        from sentence_transformers import SentenceTransformer
    except ImportError as error:
        raise InputError(
            f"The model {location} needs sentence-transformers: pip install 'umlsim[models]'"
        ) from error
    try:
        encoder = SentenceTransformer(location, **options)
    except Exception as error:
        cause = str(error).strip().partition("\n")[0]
        raise InputError(f"The model {location} could not be loaded: {cause}") from error
    is_folder = Path(location).is_absolute()
    revision = _folder_digest(Path(location)) if is_folder else options.get("revision") or _commit(location)
    return Model(encoder, location, location, revision)


def _commit(name: str) -> str:
    """The commit of a model that was just loaded. The hub's cache names each snapshot's folder after it."""
    from huggingface_hub import try_to_load_from_cache

    repositories = [name] if "/" in name else [f"sentence-transformers/{name}", name]
    for repository in repositories:
        for file in "config.json", "modules.json":
            path = try_to_load_from_cache(repository, file, os.environ.get("SENTENCE_TRANSFORMERS_HOME"))
            if isinstance(path, str):
                return Path(path).parent.name
    return ""


def _folder_digest(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted(folder.rglob("*")):
        is_hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        if path.is_file() and not is_hidden:
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return f"sha256:{digest.hexdigest()[:16]}"


_IN_MEMORY: dict[tuple[str, str, str], Model] = {}
"""The models that this process has, by the full name of their vectors, which an upgrade keeps."""


def remember(entry: VectorsEntry, model: Model) -> None:
    _IN_MEMORY[entry.full_name] = model


def model_of(entry: VectorsEntry, space: Space) -> Model:
    """The model that made these vectors. Scoring never downloads it."""
    model = _IN_MEMORY.get(entry.full_name)
    if model and model.location and (model.location, model.revision) == (entry.model, entry.revision):
        return model  # loaded here and checked then, so nobody can have changed it
    if not model or model.location or (entry.model and not model.made(space)):
        model = _reload(entry)
    if not model.made(space):
        raise StaleData(
            f"The model {model.label} has changed since it made the {entry}, so it cannot encode free text "
            "for them. Add the vectors again with --replace (replace=True)."
        )
    remember(entry, model)
    return model


def _reload(entry: VectorsEntry) -> Model:
    if not entry.model:
        raise StaleData(
            f"Free text needs the model of the {entry}, which was a Python object ({entry.source}). "
            f"Give it to this process too, with add_vectors({entry.name!r}, model=...)."
        )
    is_folder = Path(entry.model).is_absolute()
    advice = f"Add it again: umlsim vectors add {entry.name} --model " + (
        "FOLDER --replace" if is_folder else entry.model
    )
    if is_folder and not Path(entry.model).is_dir():
        raise StaleData(f"Free text needs the model of the {entry}, but {entry.model} is gone. {advice}")
    try:
        revision = None if is_folder else entry.revision or None
        return replace(_load(entry.model, revision=revision, local_files_only=True), revision=entry.revision)
    except InputError as error:
        raise StaleData(f"Free text needs the model of the {entry}. {error} {advice}") from error


def encode_texts(entry: VectorsEntry, space: Space, given: Sequence[str]) -> TextVectors:
    """Vectors for free text. The model is loaded only if some text has words."""
    texts = checked_texts(given)
    is_encoded = has_words(texts)
    dimensions = space.concepts.shape[1]
    vectors = np.zeros((len(texts), dimensions), np.int32)
    if len(encoded := np.flatnonzero(is_encoded)):
        with progress("Encoding texts", len(encoded)) as advance:
            model = model_of(entry, space)
            for rows in np.split(encoded, range(TEXTS_PER_CALL, len(encoded), TEXTS_PER_CALL)):
                vectors[rows] = quantize(model.encode(texts.take(rows), dimensions))
                advance(len(rows))
    return TextVectors(
        vectors=vectors,
        problems=np.where(is_encoded & ~vectors.any(axis=1), "the model gives it no vector", ""),
        is_composed=np.zeros(len(texts), np.bool_),
        remark=f"{entry.source} encoded the text",
        has_remark=is_encoded,
        describe=lambda _: f"encoded by {entry.source}",
    )
