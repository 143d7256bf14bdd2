"""The types of the client's arguments."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, Protocol, TypeAlias

import pandas as pd

from umlsim.measures.measure import Measure, MeasureFunction


class HasId(Protocol):
    """An object that stands for a concept, such as a `Concept`."""

    @property
    def id(self) -> str: ...


ConceptLike: TypeAlias = str | int | HasId
"""An id, a source code, a retired id, a term, or a `Concept`. A whole number is read as its digits."""

Concepts: TypeAlias = Iterable[ConceptLike | None]
"""A list, an array or a Series. A missing value costs its own row."""

MeasureName: TypeAlias = str
"""A measure's name with its options, as in `lin` or `lin:ic=seco`."""

MeasureLike: TypeAlias = MeasureName | Measure | MeasureFunction
"""A measure's name, a function from two arrays of ids to their scores, or a `umlsim.formula`."""

MeasureNames: TypeAlias = MeasureLike | Sequence[MeasureLike]
"""One measure or several."""

FilePath: TypeAlias = str | os.PathLike[str]

Words: TypeAlias = str | Sequence[str]
"""Several words, or one string with commas between them."""

NamedSets: TypeAlias = "FilePath | Mapping[str, Concepts] | pd.Series[Any] | pd.DataFrame"
"""Sets of concepts by their ids, a table or a file of them, or a stored collection's name."""

Combine: TypeAlias = Literal["bma", "pooled", "max", "average", "simui", "simgic"]
"""How the scores of two sets' members become one score."""

RankCombine: TypeAlias = Combine | Literal["likelihood"]
"""How a set is scored for a query."""

Aspect: TypeAlias = Literal["BP", "MF", "CC", "all"]
"""A part of GO: biological process, molecular function or cellular component. `all` pools them."""

ResourceKind: TypeAlias = Literal["ic", "corpus", "gloss", "matrix", "vectors", "sets"]
"""The kinds of thing that can be registered with a taxonomy."""
