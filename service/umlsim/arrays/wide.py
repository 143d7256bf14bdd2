"""128-bit multiply-accumulate for kernels. The sums are exact, so they are the same in any order.

numba has no 128-bit integers, so this is LLVM IR. benchmarks/intrinsics.py times the plain form.
"""

from functools import cache
from typing import Any

import numba
from llvmlite import ir
from numba.extending import intrinsic

from umlsim.arrays.compiled import kernel, require_agreement

Wide = tuple[int, int]
"""The high and the low 64 bits."""
_WIDE = numba.types.UniTuple(numba.int64, 2)


@intrinsic  # type: ignore[untyped-decorator]
def add_product(_context: Any, total: Any, x: Any, y: Any) -> Any:
    """`total + x * y`, where `x` is a `Wide` or an integer, and `y` an integer."""

    def generate(target: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        int128 = ir.IntType(128)
        int64 = ir.IntType(64)

        def widened(value: Any) -> Any:
            if isinstance(value.type, ir.IntType):
                return builder.sext(value, int128)
            high, low = (builder.zext(builder.extract_value(value, i), int128) for i in range(2))
            return builder.or_(builder.shl(high, int128(64)), low)

        so_far, *factors = map(widened, arguments)
        result = builder.add(so_far, builder.mul(*factors))
        halves = builder.trunc(builder.lshr(result, int128(64)), int64), builder.trunc(result, int64)
        return target.make_tuple(builder, _WIDE, halves)

    return _WIDE(_WIDE, _WIDE if isinstance(x, numba.types.BaseTuple) else numba.int64, numba.int64), generate


@kernel
def _sample(x: int, y: int) -> Wide:
    product: Wide = add_product((0, 0), x, y)
    return add_product(product, product, 3)  # type: ignore[no-any-return]


@cache
def check_add_product() -> None:
    """Compare the compiled arithmetic with Python's, once in each process."""
    x = 0x1234_5678_9ABC_DEF1
    y = -0x0FED_CBA9_8765_4321
    high, low = _sample(x, y)
    require_agreement((high << 64) + low % 2**64, 4 * x * y)
