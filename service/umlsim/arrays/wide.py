"""128-bit multiply-accumulate for kernels. The sums are exact, so they are the same in any order.

numba has no 128-bit integers, so this is LLVM IR. benchmarks/intrinsics.py times the plain form.
"""

from functools import cache
from typing import Any

from umlsim.arrays.jit import before_compiling, kernel, require_agreement

Wide = tuple[int, int]
"""The high and the low 64 bits, each as a signed integer."""


def add_product(total: Wide, x: Wide | int, y: int) -> Wide:
    """`total + x * y`. Kernels run the IR below in place of this body."""

    def joined(value: Wide | int) -> int:
        return (value[0] << 64) + value[1] % 2**64 if isinstance(value, tuple) else value

    high, low = divmod(joined(total) + joined(x) * y, 2**64)
    return high, low - 2**64 if low >= 2**63 else low


@before_compiling
def _lower_add_product() -> None:
    from llvmlite import ir
    from numba import types
    from numba.extending import lower_builtin, type_callable

    wide = types.UniTuple(types.int64, 2)
    int128 = ir.IntType(128)
    int64 = ir.IntType(64)

    def signature(total: Any, x: Any, y: Any) -> Any:
        return wide(wide, wide if isinstance(x, types.BaseTuple) else types.int64, types.int64)

    def generate(target: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        def widened(value: Any) -> Any:
            if isinstance(value.type, ir.IntType):
                return builder.sext(value, int128)
            high, low = (builder.zext(builder.extract_value(value, i), int128) for i in range(2))
            return builder.or_(builder.shl(high, int128(64)), low)

        so_far, *factors = map(widened, arguments)
        result = builder.add(so_far, builder.mul(*factors))
        halves = builder.trunc(builder.lshr(result, int128(64)), int64), builder.trunc(result, int64)
        return target.make_tuple(builder, wide, halves)

    type_callable(add_product)(lambda _context: signature)
    lower_builtin(add_product, types.Any, types.Any, types.Any)(generate)


def _sample(x: int, y: int) -> Wide:
    product = add_product((0, 0), x, y)
    return add_product(product, product, 3)


@cache
def check_add_product() -> None:
    """Compare the compiled arithmetic with Python's, once in each process."""
    x = 0x1234_5678_9ABC_DEF1
    y = -0x0FED_CBA9_8765_4321
    require_agreement(kernel(_sample)(x, y), _sample(x, y))
