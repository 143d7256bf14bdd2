"""What a formula may know about a pair, and how compiled code calls a formula."""

from collections.abc import Callable
from enum import IntEnum
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from umlsim.arrays.jit import before_compiling, inlined, kernel, load_numba, require_agreement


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


def compile_formula(formula: Formula, on_disk: bool) -> Any:
    """Machine code with an `address`. Kernels call through that, so one kernel serves every measure."""
    _check_call_formula()
    return _as_c_function(formula, on_disk)


@cache
def _as_c_function(formula: Formula, on_disk: bool) -> Any:
    numba = load_numba()
    facts = numba.types.NamedUniTuple(numba.float64, len(Facts._fields), Facts)
    return numba.cfunc(numba.float64(facts), cache=on_disk, error_model="numpy")(formula)


def call_formula(formula: Any, facts: Facts) -> float:
    """The interpreter passes the function. Kernels pass its address, and run the IR below instead."""
    return float(formula(Facts._make(map(np.float64, facts))))  # numpy's floats can be divided by zero


@before_compiling
def _lower_call_formula() -> None:
    """benchmarks/intrinsics.py times passing the compiled function instead of its address."""
    from llvmlite import ir
    from numba import types
    from numba.extending import lower_builtin, type_callable

    def generate(_target: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        address, facts = arguments
        pointer = ir.FunctionType(ir.DoubleType(), [facts.type]).as_pointer()
        return builder.call(builder.inttoptr(address, pointer), [facts])

    type_callable(call_formula)(lambda _context: lambda formula, facts: types.float64)
    lower_builtin(call_formula, types.Integer, types.NamedUniTuple)(generate)


@inlined
def _checksum(facts: Facts) -> float:
    """A formula whose result changes if any fact is lost or out of place."""
    total = 0.0
    for fact in facts:
        total = 2 * total + fact
    return total


@kernel
def _call_once(address: int, facts: Facts) -> tuple[float, float]:
    return call_formula(address, facts), _checksum(facts)


@cache
def _check_call_formula() -> None:
    """Compare a call by address, and an inlined call, with Python's, once in each process."""
    facts = Facts._make(map(float, range(1, len(Facts._fields) + 1)))
    expected = _checksum(facts)
    require_agreement(_call_once(_as_c_function(_checksum, True).address, facts), (expected, expected))
