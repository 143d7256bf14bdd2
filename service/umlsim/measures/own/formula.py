"""A user's formula over a pair's facts, compiled into the kernels of the built-in measures."""

from collections.abc import Callable
from typing import Literal

from umlsim.measures.hierarchy.facts import Facts, Formula, Lcs, compile_formula
from umlsim.measures.hierarchy.scorers import DEFAULT_IC, AncestorScorer, Definition
from umlsim.measures.measure import Measure
from umlsim.measures.own.function import GROUP, summary_of
from umlsim.resources.options import Options
from umlsim.snapshot.taxonomy import Snapshot
from umlsim_common.errors import InputError


def formula(
    *, lcs: Literal["nearest", "deepest", "most_informative"], ic: str = DEFAULT_IC, distance: bool = False
) -> Callable[[Formula], Measure]:
    """Turn a function of one pair's `Facts` into a measure that runs as fast as the built-in ones.

    Numba compiles the function on first use, so it may use arithmetic, `if`, `math` and NumPy's scalar
    functions. A result of NaN is no score. Concepts outside the taxonomy get none.

    Parameters
    ----------
    lcs : {"nearest", "deepest", "most_informative"}
        Which common ancestor the facts `lcs_depth`, `lcs_mindepth`, `lcs_ic` and `via` describe. `path`
        uses the nearest, `wup` the deepest, and `lin` the most informative.
    ic : str, default "sanchez"
        The information content behind `lcs_ic`, `a_ic` and `b_ic`.
    distance : bool, default False
        Whether a smaller score means closer.

    Returns
    -------
    callable
        A decorator. Its result goes wherever a measure's name does, and has the function's name.

    Examples
    --------
    >>> @umlsim.formula(lcs="most_informative")
    ... def my_lin(pair):
    ...     return 2 * pair.lcs_ic / (pair.a_ic + pair.b_ic)
    >>> hp.similarity("Myopia", "Cataract", my_lin) == hp.similarity("Myopia", "Cataract", "lin")
    True
    """
    choices = {one.name.lower(): one for one in Lcs}
    if lcs not in choices:
        raise InputError(f"lcs is one of {', '.join(choices)}, not {lcs!r}.")

    def decorate(function: Formula) -> Measure:
        facts_read = [name for name in Facts._fields if name in function.__code__.co_names]
        arguments = ", ".join(f"{name} = {{{name}}}" for name in facts_read)
        working = f"{function.__name__}({arguments})"

        def build(snapshot: Snapshot, options: Options) -> AncestorScorer:
            _require_compilable(function)
            definition = Definition(function, working, choices[lcs], falls=None, is_own=True)
            defaults = {"ic": ic, "distance": ""} if distance else {"ic": ic}
            return AncestorScorer(snapshot, definition, {**defaults, **options})

        return Measure(function.__name__, GROUP, summary_of(function), "", "", build, ["ic"])

    return decorate


def _require_compilable(function: Formula) -> None:
    try:
        compile_formula(function, on_disk=False)
    except Exception as error:
        lines = [line for line in str(error).splitlines() if line and "Failed in nopython" not in line]
        cause = lines[0].partition(" of type Facts")[0].rstrip(":.") if lines else type(error).__name__
        raise InputError(
            f"The formula {function.__name__} cannot be compiled: {cause}. "
            f"It takes one pair, with the facts {', '.join(Facts._fields)}, and returns a number."
        ) from error
