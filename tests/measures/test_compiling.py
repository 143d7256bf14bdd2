"""Threads may start compiling at the same moment, as a server's do."""

import subprocess
import sys

DECORATE_WHILE_ANOTHER_COMPILES = """
import threading
from umlsim.arrays.jit import load_numba

numba = load_numba()
from numba.core.compiler_lock import global_compiler_lock

decorating = threading.Thread(target=numba.njit, args=[lambda: 1], daemon=True)
with global_compiler_lock:
    decorating.start()
    decorating.join(20)
    assert not decorating.is_alive(), "it holds the lock of numba's contexts, which a compiler needs"
"""


def test_a_first_kernel_does_not_wait_for_the_compilers_lock():
    subprocess.run([sys.executable, "-c", DECORATE_WHILE_ANOTHER_COMPILES], check=True)
