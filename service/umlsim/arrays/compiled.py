"""What kernels are written with: array types, CSR helpers, and a parallel for."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import cache
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from umlsim.arrays.jit import inlined as inlined
from umlsim.arrays.jit import kernel as kernel
from umlsim.arrays.jit import tiered
from umlsim_common.cancelling import STOP, check_cancelled

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Numbers = NDArray[np.int32]
"""Positions or counts. `snapshot/numbering.py` has the types of those that stand for concepts."""
Scores = NDArray[np.float64]
"""An undefined score is NaN."""
Array = NDArray[Any]
Item = TypeVar("Item", bound=np.int32)
Sparse: TypeAlias = "csr_array[Any, tuple[int, int]]"

_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
THREADS = int(os.environ.get("NUMBA_NUM_THREADS") or _CORES or 1)


@cache
def _pool(_process: int) -> ThreadPoolExecutor:
    """One per process: a forked child has none of its parent's threads."""
    return ThreadPoolExecutor(THREADS, "umlsim")


def in_parts(work: Callable[[slice], object], size: int, least: int) -> None:
    """A parallel for: run `work` on slices of `range(size)`, each of `least` or more. It cannot be nested."""

    stop = STOP.get()
    check_cancelled(stop)
    if size < 2 or size < 2 * least:
        work(slice(0, size))
        return

    def work_unless_stopped(part: slice) -> None:
        check_cancelled(stop)
        work(part)

    # Work can stop only between slices, so work that may be stopped has more of them.
    parts = min(size // max(least, 1), (32 if stop else 4) * THREADS)
    slices = (slice(size * part // parts, size * (part + 1) // parts) for part in range(parts))
    context = copy_context()  # the pool's threads stop with their caller, and are as quiet
    list(_pool(os.getpid()).map(lambda part: context.copy().run(work_unless_stopped, part), slices))


def score_in_parts(fill: Callable[[Array, Array, Scores], object], a: Array, b: Array, least: int) -> Scores:
    """The score of each pair of `a` and `b`, from `fill(a, b, out)` run on slices as `in_parts` does."""
    out = np.empty(len(a))
    in_parts(lambda part: fill(a[part], b[part], out[part]), len(a), least)
    return out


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


def every_pair(
    a_starts: Array, a: NDArray[Item], b_starts: Array, b: NDArray[Item]
) -> tuple[NDArray[Item], NDArray[Item]]:
    """The Cartesian product of row i of `a` with row i of `b`, for every i. Both are in CSR form."""
    size = int(np.diff(a_starts).astype(np.int64) @ np.diff(b_starts))
    a_out = np.empty(size, a.dtype)
    b_out = np.empty(size, a.dtype)
    tiered(_fill_pairs, size + len(a_starts))(a_starts, a, b_starts, b, a_out, b_out)
    return a_out, b_out


@kernel
def _fill_pairs(a_starts: Array, a: Array, b_starts: Array, b: Array, a_out: Array, b_out: Array) -> None:
    cell = 0
    for pair in range(len(a_starts) - 1):
        for i in range(a_starts[pair], a_starts[pair + 1]):
            for j in range(b_starts[pair], b_starts[pair + 1]):
                a_out[cell] = a[i]
                b_out[cell] = b[j]
                cell += 1
