"""Compiling kernels with numba, as late as possible.

Importing numba and loading its first cached kernel take 0.3 s, a third of a short command. So decorating a
function imports nothing, and `tiered` runs a little work in the interpreter instead.
"""

import threading
from collections.abc import Callable
from contextlib import ExitStack
from functools import wraps
from typing import Any, TypeVar, cast

import numpy as np

from umlsim_common.errors import UmlsimError
from umlsim_common.progress import progress

Function = TypeVar("Function", bound=Callable[..., Any])

interpreter_budget = 20_000
"""How many more loop iterations this process may interpret. All of them take about 40 ms."""

_registrations: list[Callable[[], object]] = []
_registering = threading.Lock()
_kernels: set[Callable[..., Any]] = set()


def before_compiling(register: Callable[[], object]) -> None:
    """Put off a call that teaches numba a function, until something is about to be compiled."""
    _registrations.append(register)


def load_numba() -> Any:
    """The numba module, once it knows every function that kernels may call."""
    global interpreter_budget
    interpreter_budget = 0  # the price of compiled code is now paid
    with _registering:
        import numba

        while _registrations:
            _registrations.pop()()
    return numba


@before_compiling
def _make_contexts() -> None:
    """numba makes its contexts under two locks, which `njit` and `cfunc` take in opposite orders.

    So two threads could deadlock there. Decorating anything makes the contexts, while other threads wait.
    """
    import numba

    numba.njit(lambda: None)


def _callable_from_kernels(name: Callable[..., Any], body: Callable[..., Any], **options: bool) -> None:
    @before_compiling
    def register() -> None:
        from numba.extending import overload

        overload(name, {"error_model": "numpy", **options}, strict=False)(lambda *_, **__: body)


def kernel(function: Function) -> Function:
    """Compile a function on first use, and cache the machine code on disk. It releases the GIL."""

    dispatcher: Any = None

    @wraps(function)
    def compiled(*arguments: Any) -> Any:
        nonlocal dispatcher
        if dispatcher is None:
            dispatcher = load_numba().njit(cache=True, nogil=True, error_model="numpy")(function)
        return dispatcher(*arguments)

    _kernels.add(function)
    _callable_from_kernels(compiled, function)
    return cast(Function, compiled)


def inlined(function: Function) -> Function:
    """Compile a function into the inner loop of a kernel. It may not allocate.

    `_nrt` is numba's private switch for reference counting. benchmarks/intrinsics.py times what it saves.
    """
    _callable_from_kernels(function, function, forceinline=True, _nrt=False)
    return function


def tiered(compiled: Function, iterations: int) -> Function:
    """A kernel, or its source run by the interpreter while so many loop iterations fit the budget.

    Only for kernels that tests/measures/test_interpreter.py holds to the same results both ways. In others,
    numpy's narrow integers may overflow where numba widens them.
    """
    global interpreter_budget
    if iterations >= interpreter_budget:
        return compiled
    interpreter_budget -= iterations
    source = compiled.__wrapped__  # type: ignore[attr-defined]
    return cast(Function, np.errstate(all="ignore")(source))  # compiled code overflows and divides silently


def require_agreement(compiled: object, plain: object) -> None:
    """Stop if hand-written LLVM IR disagrees with plain Python, as another numba might make it."""
    if compiled != plain:
        version = load_numba().__version__
        raise UmlsimError(f"numba {version} compiles umlsim wrongly. Install the version in constraints.txt.")


@before_compiling
def _show_progress_while_compiling() -> None:
    """numba sends these events only when its disk cache has no machine code for a call."""
    from numba.core import event

    class Listener(event.Listener):  # type: ignore[misc]
        def __init__(self) -> None:
            self.bars: list[ExitStack] = []  # compilations nest, and hold numba's global lock

        def on_start(self, started: Any) -> None:
            bar = ExitStack()
            if not self.bars and started.data["dispatcher"].py_func in _kernels:
                bar.enter_context(progress("Compiling for this machine, once only", None))
            self.bars.append(bar)

        def on_end(self, _ended: Any) -> None:
            self.bars.pop().close()

    event.register("numba:compile", Listener())
