"""What a formula may know about a pair, and how compiled code calls a formula."""

from collections.abc import Callable
from enum import IntEnum
from functools import cache
from typing import Any, NamedTuple

import numba
from llvmlite import ir
from numba.extending import intrinsic


class Facts(NamedTuple):
    """What a formula knows about a pair of concepts, a and b, and their least common subsumer (LCS).

    Every fact is a float. `formula` says which common ancestor is the LCS, and which information content
    (IC) is used.

    Examples
    --------
    >>> @umlsim.formula(lcs="nearest", distance=True)
    ... def edges(pair: umlsim.Facts) -> float:
    ...     return pair.steps
    >>> hp.similarity("Seizure", "Status epilepticus", edges)
    1.0
    """

    same: float
    """1 if the two are one concept."""
    steps: float
    """Edges on the shortest path up to a common ancestor and down again."""
    via: float
    """Edges on the shortest path through the LCS."""
    shared: float
    """How many ancestors both have. A concept counts among its own."""
    either: float
    """How many ancestors either has."""
    lcs_depth: float
    """Concepts on the longest chain from the root to the LCS."""
    lcs_mindepth: float
    """The same on the shortest chain."""
    a_depth: float
    b_depth: float
    max_depth: float
    lcs_ic: float
    a_ic: float
    b_ic: float
    lcs_p: float
    """The probability that the IC of the LCS stands for."""


class Lcs(IntEnum):
    """Which common ancestor a measure rests on."""

    NEAREST = 0
    DEEPEST = 1
    MOST_INFORMATIVE = 2


class Falls(IntEnum):
    """The fact about b with which the score never rises, for one a and LCS. It bounds neighbour search."""

    WITH_STEPS = 0
    WITH_DEPTH = 1
    WITH_IC = 2
    WITH_ANCESTORS = 3
    WITH_VIA = 4


Formula = Callable[[Facts], float]
_FACTS = numba.types.NamedUniTuple(numba.float64, len(Facts._fields), Facts)


@cache
def compile_formula(formula: Formula, on_disk: bool = True) -> Any:
    """Machine code with an `address`. Kernels call through that, so one kernel serves every measure."""
    return numba.cfunc(numba.float64(_FACTS), cache=on_disk, error_model="numpy")(formula)


@intrinsic  # type: ignore[untyped-decorator]
def call_formula(_context: Any, address: Any, facts: Any) -> Any:
    def generate(_target: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        pointer = ir.FunctionType(ir.DoubleType(), [arguments[1].type]).as_pointer()
        return builder.call(builder.inttoptr(arguments[0], pointer), [arguments[1]])

    return numba.float64(numba.intp, _FACTS), generate
