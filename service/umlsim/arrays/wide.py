"""Sums in 128-bit integers, for compiled code. Being exact, they are the same in any order."""

from typing import Any

import numba
from llvmlite import ir
from numba.extending import intrinsic

Wide = tuple[int, int]
"""The high and the low 64 bits."""
_WIDE = numba.types.UniTuple(numba.int64, 2)


@intrinsic  # type: ignore[untyped-decorator]
def add_product(_context: Any, total: Any, x: Any, y: Any) -> Any:
    """`total + x * y`, where `x` is a `Wide` or an integer, and `y` an integer."""

    def generate(target: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        whole = ir.IntType(128)
        half = ir.IntType(64)

        def widened(value: Any) -> Any:
            if isinstance(value.type, ir.IntType):
                return builder.sext(value, whole)
            high, low = (builder.zext(builder.extract_value(value, i), whole) for i in range(2))
            return builder.or_(builder.shl(high, whole(64)), low)

        so_far, *factors = map(widened, arguments)
        result = builder.add(so_far, builder.mul(*factors))
        halves = builder.trunc(builder.lshr(result, whole(64)), half), builder.trunc(result, half)
        return target.make_tuple(builder, _WIDE, halves)

    return _WIDE(_WIDE, _WIDE if isinstance(x, numba.types.BaseTuple) else numba.int64, numba.int64), generate
