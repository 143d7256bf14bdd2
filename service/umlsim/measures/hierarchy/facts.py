"""What a formula may know about a pair, and how compiled code calls a formula."""

from collections.abc import Callable
from enum import IntEnum
from functools import cache
from typing import Any, NamedTuple

import numba
from llvmlite import ir
from numba.extending import intrinsic

from umlsim.arrays.compiled import kernel, require_agreement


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
_SAMPLE = Facts._make(1 / (place + 2) if place else 0.0 for place in range(len(Facts._fields)))._replace(
    either=9.0, max_depth=12.0, lcs_mindepth=3.0
)


@cache
def compile_formula(formula: Formula, on_disk: bool = True) -> Any:
    """Machine code with an `address`. Kernels call through that, so one kernel serves every measure."""
    compiled = numba.cfunc(numba.float64(_FACTS), cache=on_disk, error_model="numpy")(formula)
    if on_disk:  # a built-in formula, which is sure to run as plain Python too
        require_agreement(round(_call_once(compiled.address, _SAMPLE), 9), round(formula(_SAMPLE), 9))
    return compiled


@intrinsic  # type: ignore[untyped-decorator]
def call_formula(_context: Any, address: Any, facts: Any) -> Any:
    """Call a compiled formula by its address. benchmarks/intrinsics.py times passing the function instead."""

    def generate(_target: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        pointer = ir.FunctionType(ir.DoubleType(), [arguments[1].type]).as_pointer()
        return builder.call(builder.inttoptr(arguments[0], pointer), [arguments[1]])

    return numba.float64(numba.intp, _FACTS), generate


@kernel
def _call_once(address: int, facts: Facts) -> float:
    return call_formula(address, facts)  # type: ignore[no-any-return]
