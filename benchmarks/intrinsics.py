"""What the two pieces of LLVM IR save, against their plain forms.

python benchmarks/intrinsics.py
"""

import time

import numba
import numpy as np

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


def main():
    x, y = np.random.default_rng(0).integers(0, 2**50, (2, 10_000))
    high, low = dot_by_ir(x, y)
    limbs = dot_by_halves(x, y)
    assert (high << 64) + low % 2**64 == sum(int(limb) << 32 * i for i, limb in enumerate(limbs))
    ratio = seconds(lambda: dot_by_halves(x, y), 5_000) / seconds(lambda: dot_by_ir(x, y), 5_000)
    print(f"128-bit dot product: {ratio:.1f}x")

    formula = compile_formula(path)
    facts = Facts(*[1.0] * len(Facts._fields))
    plain = seconds(lambda: call_as_argument(formula, facts), 5_000)
    ratio = plain / seconds(lambda: call_by_address(formula.address, facts), 5_000)
    print(f"One call of a kernel that takes a formula: {ratio:.1f}x")


if __name__ == "__main__":
    main()
