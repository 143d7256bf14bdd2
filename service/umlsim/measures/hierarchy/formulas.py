"""The taxonomy and IC measures. Each is a function of a pair's `Facts`, written once for every use.

`working` is the formula as it is shown: `explain` fills in the facts that it names.
"""

from collections.abc import Callable
from math import inf, log, log2
from typing import TYPE_CHECKING

from umlsim.arrays.jit import inlined
from umlsim.measures.hierarchy.facts import Facts, Falls, Formula, Lcs
from umlsim.measures.hierarchy.scorers import AncestorScorer, AnyDirectionScorer, Definition
from umlsim.measures.measure import Measure, imported

if TYPE_CHECKING:
    from umlsim.resources.options import Options
    from umlsim.snapshot.taxonomy import Snapshot

MEASURES: list[Measure] = []


def measure(
    working: str,
    limits: str,
    source: str,
    lcs: Lcs,
    falls: Falls,
    distance: tuple[Formula, str] | None = None,
    scorer: type[AncestorScorer] = AncestorScorer,
) -> Callable[[Formula], Formula]:
    def register(formula: Formula) -> Formula:
        def build(snapshot: "Snapshot", options: "Options") -> AncestorScorer:
            chosen, shown = distance if distance and "distance" in options else (formula, working)
            return scorer(snapshot, Definition(chosen, shown, lcs, falls), options)

        uses_ic = lcs == Lcs.MOST_INFORMATIVE
        options = ["ic"] * uses_ic + ["distance"] * bool(distance)
        plain = working.replace("{", "").replace("}", "")
        MEASURES.append(
            Measure(formula.__name__, "IC" if uses_ic else "taxonomy", plain, limits, source, build, options)
        )
        return inlined(formula)

    return register


@measure("1 / ({steps} + 1)", "(0, 1]", "Rada et al. 1989", Lcs.NEAREST, Falls.WITH_STEPS)
def path(pair: Facts) -> float:
    """The inverse of the number of concepts on the shortest path through a common ancestor.

    1 for a concept with itself.
    """
    return 1 / (pair.steps + 1)


def cdist_distance(pair: Facts) -> float:
    return pair.steps


@measure(
    "1 / ({steps} + 1)",
    "(0, 1]",
    "Caviedes and Cimino 2004",
    Lcs.NEAREST,
    Falls.WITH_STEPS,
    (cdist_distance, "{steps}"),
)
def cdist(pair: Facts) -> float:
    """Conceptual distance: the edges on that same path. As a similarity, it equals `path`."""
    return path(pair)


@measure(
    "1 / ({steps} in any direction + 1)",
    "(0, 1]",
    "UMLS::Similarity",
    Lcs.NEAREST,
    Falls.WITH_STEPS,
    scorer=AnyDirectionScorer,
)
def upath(pair: Facts) -> float:
    """As `path`, but the path may go down and up any number of times. It is never below `path`."""
    return path(pair)


@measure(
    "ln(2 · {max_depth} / ({steps} + 1))",
    "(0, ln(2 · max_depth)]",
    "Leacock and Chodorow 1998",
    Lcs.NEAREST,
    Falls.WITH_STEPS,
)
def lch(pair: Facts) -> float:
    """The log of the path's length, scaled by the taxonomy's depth.

    A concept with itself scores ln(2 · max_depth).
    """
    return log(2 * pair.max_depth / (pair.steps + 1))


@measure(
    "2 · {lcs_depth} / (2 · {lcs_depth} + {via})", "(0, 1]", "Wu and Palmer 1994", Lcs.DEEPEST, Falls.WITH_VIA
)
def wup(pair: Facts) -> float:
    """The depth of the LCS, relative to the two concepts' depths through it.

    The root has depth 1, so it is never 0.
    """
    return 2 * pair.lcs_depth / (2 * pair.lcs_depth + pair.via)


NAM = "log₂({steps} · ({max_depth} − {lcs_depth}) + 2)"


@inlined
def nam_distance(pair: Facts) -> float:
    return log2(pair.steps * (pair.max_depth - pair.lcs_depth) + 2)


@measure(
    f"1 / {NAM}", "(0, 1]", "Nguyen and Al-Mubaid 2006", Lcs.DEEPEST, Falls.WITH_STEPS, (nam_distance, NAM)
)
def nam(pair: Facts) -> float:
    """The path's length, weighted by how far the LCS is from the bottom. The distance is at least 1."""
    return 1 / nam_distance(pair)


ZHONG = "2 / 2^{lcs_depth} − 1 / 2^{a_depth} − 1 / 2^{b_depth}"


@inlined
def zhong_distance(pair: Facts) -> float:
    return float(2 * 0.5**pair.lcs_depth - (0.5**pair.a_depth + 0.5**pair.b_depth))


@measure(
    f"1 − ({ZHONG})", "(0, 1]", "Zhong et al. 2002", Lcs.DEEPEST, Falls.WITH_DEPTH, (zhong_distance, ZHONG)
)
def zhong(pair: Facts) -> float:
    """Each level down halves a concept's milestone. In a deep hierarchy the scores crowd towards 1."""
    return 1 - zhong_distance(pair)


@measure(
    "({lcs_mindepth} − 1) / ({lcs_mindepth} − 1 + {via})",
    "[0, 1]",
    "Pekar and Staab 2002",
    Lcs.DEEPEST,
    Falls.WITH_VIA,
)
def pks(pair: Facts) -> float:
    """The edges from the root to the LCS, as a share of those and the path. 0 where the LCS is the root.

    The root with itself would be 0 / 0, and scores 1.
    """
    return 1.0 if pair.same else (pair.lcs_mindepth - 1) / (pair.lcs_mindepth - 1 + pair.via)


@measure("{shared} / {either}", "(0, 1]", "Maedche and Staab 2001", Lcs.DEEPEST, Falls.WITH_ANCESTORS)
def cmatch(pair: Facts) -> float:
    """The Jaccard index of the two ancestor sets, each with the concept itself."""
    return pair.shared / pair.either


@measure(
    "−log₂(({either} − {shared}) / {either})",
    "(0, ∞]",
    "Batet et al. 2011",
    Lcs.DEEPEST,
    Falls.WITH_ANCESTORS,
)
def batet(pair: Facts) -> float:
    """The information in the share of ancestors that are not common. Infinite for a concept with itself."""
    return log2(pair.either / (pair.either - pair.shared))


SANCHEZ = "log₂(1 + ({either} − {shared}) / {either})"


@inlined
def sanchez_distance(pair: Facts) -> float:
    return log2(1 + (pair.either - pair.shared) / pair.either)


@measure(
    f"1 − {SANCHEZ}",
    "(0, 1]",
    "Sánchez et al. 2012",
    Lcs.DEEPEST,
    Falls.WITH_ANCESTORS,
    (sanchez_distance, SANCHEZ),
)
def sanchez(pair: Facts) -> float:
    """The share of ancestors that are not common, on a log scale from 0 to 1."""
    return 1 - sanchez_distance(pair)


@measure("{lcs_ic}", "[0, ∞)", "Resnik 1995", Lcs.MOST_INFORMATIVE, Falls.WITH_IC)
def res(pair: Facts) -> float:
    """The IC of the most informative common ancestor. A concept with itself scores its own IC."""
    return pair.lcs_ic


@measure("2 · {lcs_ic} / ({a_ic} + {b_ic})", "[0, 1]", "Lin 1998", Lcs.MOST_INFORMATIVE, Falls.WITH_IC)
def lin(pair: Facts) -> float:
    """The shared IC, relative to the two concepts' own. Undefined if either has no IC.

    A concept with itself scores 1, and two others with an IC of 0 score 0.
    """
    both = pair.a_ic + pair.b_ic
    return 1.0 if pair.same else 0.0 if both == 0 else 2 * pair.lcs_ic / both


JCN = "{a_ic} + {b_ic} − 2 · {lcs_ic}"


@inlined
def jcn_distance(pair: Facts) -> float:
    both = pair.a_ic + pair.b_ic
    if both == 0 and pair.lcs_depth < pair.a_depth and pair.lcs_depth < pair.b_depth:
        return inf  # the tops of two branches, such as GO's aspects, are unrelated and not identical
    return 0.0 if pair.same else both - 2 * pair.lcs_ic


@measure(
    f"1 / ({JCN})",
    "[0, ∞]",
    "Jiang and Conrath 1997",
    Lcs.MOST_INFORMATIVE,
    Falls.WITH_IC,
    (jcn_distance, JCN),
)
def jcn(pair: Facts) -> float:
    """The inverse of the IC that the two do not share.

    Infinite where there is none, as for a concept with itself.
    """
    distance = jcn_distance(pair)
    return inf if distance == 0 else 1 / distance


@measure(
    "{lcs_ic} / ({a_ic} + {b_ic} − {lcs_ic})",
    "[0, 1]",
    "Pirró and Euzenat 2010",
    Lcs.MOST_INFORMATIVE,
    Falls.WITH_IC,
)
def faith(pair: Facts) -> float:
    """The Jaccard form of `lin`, which ranks pairs alike and has the same edge cases."""
    both = pair.a_ic + pair.b_ic
    return 1.0 if pair.same else 0.0 if both == 0 else pair.lcs_ic / (both - pair.lcs_ic)


@measure(
    "2 · {lcs_ic} / ({a_ic} + {b_ic}) · (1 − {lcs_p})",
    "[0, 1)",
    "Schlicker et al. 2006",
    Lcs.MOST_INFORMATIVE,
    Falls.WITH_IC,
)
def rel(pair: Facts) -> float:
    """`lin`, scaled down where the LCS is a common concept."""
    return lin(pair) * (1 - pair.lcs_p)


MEASURES.append(
    Measure(
        "wang",
        "taxonomy",
        "Σ (S_a(t) + S_b(t)) over shared ancestors t / (Σ S_a + Σ S_b), with S the product of edge weights",
        "[0, 1]",
        "Wang et al. 2007",
        imported("hierarchy.wang:WangScorer"),
        ["is_a", "part_of"],
    )
)
