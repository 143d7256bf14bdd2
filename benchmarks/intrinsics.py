"""What the LLVM IR and the low-level numba and pandas calls save, against their plain forms.

python benchmarks/intrinsics.py    (with the taxonomy hp loaded)
"""

import os
import subprocess
import sys
import tempfile
import time

import numba
import numpy as np
import pandas as pd
import pyarrow as pa

from umlsim.arrays import jit
from umlsim.arrays.frames import frame_of
from umlsim.arrays.strings import text_column
from umlsim.arrays.wide import add_product
from umlsim.measures.hierarchy.facts import Facts, call_formula, compile_formula
from umlsim.measures.hierarchy.formulas import path

LOW_32 = 2**32 - 1


def seconds(work, repeats):
    work()
    started = time.process_time()
    for _ in range(repeats):
        work()
    return time.process_time() - started


@numba.njit
def dot_by_ir(x, y):
    total = (0, 0)
    for i in range(len(x)):
        total = add_product(total, x[i], y[i])
    return total


@numba.njit
def dot_by_halves(x, y):
    """The same exact sum from 32-bit halves, for inputs below 2**62."""
    limbs = np.zeros(4, np.int64)
    for i in range(len(x)):
        low = np.uint64(x[i] & LOW_32) * np.uint64(y[i] & LOW_32)
        middle = (x[i] >> 32) * (y[i] & LOW_32) + (x[i] & LOW_32) * (y[i] >> 32)
        high = (x[i] >> 32) * (y[i] >> 32)
        limbs[0] += np.int64(low) & LOW_32
        limbs[1] += np.int64(low >> np.uint64(32)) + (middle & LOW_32)
        limbs[2] += (middle >> 32) + (high & LOW_32)
        limbs[3] += high >> 32
    return limbs


@numba.njit
def call_by_address(address, facts):
    return call_formula(address, facts)


@numba.njit
def call_as_argument(formula, facts):
    return formula(facts)


SCORING = """
import sys, time, numpy as np, umlsim
from umlsim.arrays import jit
if sys.argv[1] == "counted":
    register = jit._callable_from_kernels
    jit._callable_from_kernels = lambda *functions, _nrt=None, **options: register(*functions, **options)
scorer = umlsim.connect().taxonomy("hp")._engine.scorer("lin")
a, b = np.random.default_rng(0).choice(scorer.domain(), (2, 1_000_000))
times = []
for _ in range(10):
    started = time.process_time()
    scorer.pairs(a, b)
    times.append(time.process_time() - started)
print(min(times))
"""


def scoring_seconds(references):
    """In a process that compiles its kernels afresh, with references `counted` or not."""
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"NUMBA_CACHE_DIR": cache}
        return float(subprocess.check_output([sys.executable, "-c", SCORING, references], env=environment))


def main():
    jit.load_numba()
    x, y = np.random.default_rng(0).integers(0, 2**50, (2, 10_000))
    high, low = dot_by_ir(x, y)
    limbs = dot_by_halves(x, y)
    assert (high << 64) + low % 2**64 == sum(int(limb) << 32 * i for i, limb in enumerate(limbs))
    ratio = seconds(lambda: dot_by_halves(x, y), 5_000) / seconds(lambda: dot_by_ir(x, y), 5_000)
    print(f"128-bit dot product: {ratio:.1f}x")

    formula = compile_formula(path, on_disk=False)
    facts = Facts(*[1.0] * len(Facts._fields))
    plain = seconds(lambda: call_as_argument(formula, facts), 5_000)
    ratio = plain / seconds(lambda: call_by_address(formula.address, facts), 5_000)
    print(f"One call of a kernel that takes a formula: {ratio:.1f}x")

    ratio = scoring_seconds("counted") / scoring_seconds("not counted")
    print(f"Scoring pairs, without reference counts in inner loops: {ratio:.2f}x")

    texts = pa.array(["HP:0001250"] * 1_000, pa.large_string())
    columns = dict.fromkeys(["a", "b", "a_id", "b_id", "note"], texts) | {"lin": np.zeros(1_000)}

    def by_constructor():
        converted = {name: text_column(c) if c is texts else c for name, c in columns.items()}
        return pd.DataFrame(converted, copy=False)

    pd.testing.assert_frame_equal(frame_of(columns), by_constructor())
    plain = seconds(by_constructor, 2_000) / 2_000
    from_blocks = seconds(lambda: frame_of(columns), 2_000) / 2_000
    print(f"A frame of 1,000 pairs: {plain / from_blocks:.1f}x, or {(plain - from_blocks) * 1e6:.0f} µs less")


if __name__ == "__main__":
    main()
