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

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Numbers = NDArray[np.int32]
"""Concepts, each by its place among the vocabulary's ids, so that the order of numbers is that of ids."""
Scores = NDArray[np.float64]
"""NaN is undefined."""
Array = NDArray[Any]
Sparse: TypeAlias = "csr_array[Any, tuple[int, int]]"

Function = TypeVar("Function", bound=Callable[..., Any])
THREADS: int = numba.config.NUMBA_NUM_THREADS


def kernel(function: Function) -> Function:
    """Compile on first use and keep the result on disk. The kernel lets other threads run."""
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def inlined(function: Function) -> Function:
    """A part of a kernel's inner loop."""
    return cast(Function, numba.njit(forceinline=True, error_model="numpy", _nrt=False)(function))


@cache
def _pool(_process: int) -> ThreadPoolExecutor:
    """One per process: a forked child has none of its parent's threads."""
    return ThreadPoolExecutor(THREADS, "umlsim")


def in_parts(work: Callable[[slice], object], size: int, least: int) -> None:
    """Share `range(size)` out among the cores, in slices of at least `least`. `work` must not call this."""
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
    """Where each of a row of lists starts, and where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def spans(starts: Array, lengths: Array) -> NDArray[np.int64]:
    """The ranges `start .. start + length`, end to end."""
    offsets = offsets_of(lengths)
    return np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], lengths)


def frozen(array: Array) -> Array:
    """A read-only view, so that one compiled version of a kernel serves mapped and fresh arrays alike."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view


@kernel
def every_pair(a_starts: Array, a: Numbers, b_starts: Array, b: Numbers) -> tuple[Numbers, Numbers]:
    """Each member of a list beside each member of its partner, list after list."""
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
