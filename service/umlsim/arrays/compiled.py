"""Compiling kernels, and running them on every core."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

from umlsim_common.cancelling import STOP, check_cancelled
from umlsim_common.errors import UmlsimError

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Numbers = NDArray[np.int32]
"""Concept numbers. A concept's number is the position of its id among the vocabulary's sorted ids."""
Scores = NDArray[np.float64]
"""An undefined score is NaN."""
Array = NDArray[Any]
Sparse: TypeAlias = "csr_array[Any, tuple[int, int]]"

Function = TypeVar("Function", bound=Callable[..., Any])
THREADS: int = numba.config.NUMBA_NUM_THREADS


def kernel(function: Function) -> Function:
    """Compile a function on first use, and cache the machine code on disk. It releases the GIL."""
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def inlined(function: Function) -> Function:
    """Compile a function into the inner loop of a kernel. It may not allocate.

    `_nrt` is numba's private switch for reference counting, which slows `score_pairs` by about a sixth.
    """
    return cast(Function, numba.njit(forceinline=True, error_model="numpy", _nrt=False)(function))


def require_agreement(compiled: object, plain: object) -> None:
    """Stop if hand-written LLVM IR disagrees with plain Python, as another numba might make it."""
    if compiled != plain:
        raise UmlsimError(
            f"numba {numba.__version__} compiles umlsim wrongly. Install the version in constraints.txt."
        )


@cache
def _pool(_process: int) -> ThreadPoolExecutor:
    """One per process: a forked child has none of its parent's threads."""
    return ThreadPoolExecutor(THREADS, "umlsim")


def in_parts(work: Callable[[slice], object], size: int, least: int) -> None:
    """A parallel for: run `work` on slices of `range(size)`, each of `least` or more. It cannot be nested."""
    stop = STOP.get()  # the pool's threads do not see this context

    def work_unless_stopped(part: slice) -> None:
        check_cancelled(stop)
        work(part)

    # Work can stop only between slices, so work that may be stopped has more of them.
    parts = min(size // max(least, 1), (32 if stop else 4) * THREADS)
    if parts < 2:
        work_unless_stopped(slice(0, size))
    else:
        slices = (slice(size * part // parts, size * (part + 1) // parts) for part in range(parts))
        list(_pool(os.getpid()).map(work_unless_stopped, slices))


def offsets_of(lengths: Array) -> NDArray[np.int64]:
    """CSR's `indptr` for rows of these lengths: where each row starts, and then where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def spans(starts: Array, lengths: Array) -> NDArray[np.int64]:
    """The concatenation of `range(start, start + length)` for each start and length."""
    offsets = offsets_of(lengths)
    return np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], lengths)


def frozen(array: Array) -> Array:
    """A read-only view, so that one compiled version of a kernel serves mapped and fresh arrays alike."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view


@kernel
def every_pair(a_starts: Array, a: Numbers, b_starts: Array, b: Numbers) -> tuple[Numbers, Numbers]:
    """The Cartesian product of row i of `a` with row i of `b`, for every i. Both are in CSR form."""
    cell = 0
    for pair in range(len(a_starts) - 1):
        cell += (a_starts[pair + 1] - a_starts[pair]) * (b_starts[pair + 1] - b_starts[pair])
    a_out = np.empty(cell, np.int32)
    b_out = np.empty(cell, np.int32)
    cell = 0
    for pair in range(len(a_starts) - 1):
        for i in range(a_starts[pair], a_starts[pair + 1]):
            for j in range(b_starts[pair], b_starts[pair + 1]):
                a_out[cell] = a[i]
                b_out[cell] = b[j]
                cell += 1
    return a_out, b_out
