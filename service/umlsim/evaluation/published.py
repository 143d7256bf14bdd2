"""The published sets of ratings, and the 2017 paper's Spearman correlations on them, in hundredths."""

from typing import NamedTuple


class RatingSet(NamedTuple):
    file: str
    terms: str | None = None
    """The file that has the terms, where `file` has only CUIs."""
    raters: tuple[str, ...] = ()
    """The columns to average, where there are several."""


SUBSETS = {
    "sim.": RatingSet("UMNSRS_reduced_sim.gold", "UMNSRS_similarity.csv"),
    "rel.": RatingSet("UMNSRS_reduced_rel.gold", "UMNSRS_relatedness.csv"),
    "phys.": RatingSet("MiniMayoSRS.csv", raters=("Physicians",)),
    "coders": RatingSet("MiniMayoSRS.csv", raters=("Coders",)),
}
WHOLE_SETS = {
    "UMNSRS sim.": RatingSet("UMNSRS_similarity.csv"),
    "UMNSRS rel.": RatingSet("UMNSRS_relatedness.csv"),
    "MayoSRS": RatingSet("MayoSRS.gold", "MayoSRS.terms"),
    "MiniMayoSRS": RatingSet("MiniMayoSRS.csv", raters=("Physicians", "Coders")),
}
OTHER_SETS = {"Hliaoutakis": RatingSet("Hliaoutakis_MeSH36.json"), "Bio-SimLex": RatingSet("Bio-SimLex.txt")}
SETS = SUBSETS | WHOLE_SETS | OTHER_SETS

# On SUBSETS: X itself, then vector-X. A leading `i` means Sánchez's intrinsic IC.
MEASURES: dict[str, tuple[int, ...]] = {
    "path": (52, 28, 35, 45, 60, 43, 54, 54),
    "wup": (50, 24, 39, 51, 60, 42, 55, 55),
    "pks": (49, 25, 38, 50, 60, 42, 53, 53),
    "zhong": (50, 25, 42, 50, 58, 41, 54, 53),
    "batet": (16, 33, 16, 15, 59, 43, 53, 51),
    "cmatch": (33, 17, 35, 35, 60, 43, 54, 55),
    "res": (49, 26, 36, 47, 57, 41, 58, 65),
    "lin": (51, 29, 44, 54, 57, 41, 59, 64),
    "jcn": (52, 33, 42, 52, 42, 15, 26, 41),
    "faith": (51, 29, 43, 54, 59, 42, 58, 63),
    "ires": (49, 26, 40, 50, 57, 41, 50, 52),
    "ilin": (50, 28, 41, 50, 57, 41, 55, 59),
    "ijcn": (51, 29, 39, 50, 50, 41, 54, 54),
    "ifaith": (50, 28, 41, 50, 58, 42, 58, 64),
    "lesk": (49, 33, 52, 56),
    "o1vector": (47, 36, 43, 54),
    "o2vector": (54, 45, 63, 59),
}
# By threshold: the count of bigrams, then the correlations on SUBSETS.
BY_THRESHOLD: dict[str, dict[float, tuple[int, ...]]] = {
    "res": {
        0: (850_959, 58, 41, 58, 65),
        1: (166_003, 56, 39, 60, 67),
        2: (65_502, 64, 47, 56, 62),
        3: (27_744, 60, 46, 62, 71),
        4: (10_991, 56, 43, 75, 76),
        5: (3_305, 26, 16, 36, 36),
    },
    "faith": {
        0: (838_353, 59, 42, 58, 63),
        0.1: (197_189, 58, 41, 57, 63),
        0.2: (121_839, 58, 41, 58, 63),
        0.3: (71_353, 63, 46, 54, 55),
        0.4: (45_335, 64, 48, 50, 51),
        0.5: (29_734, 66, 49, 49, 53),
        0.6: (19_347, 65, 49, 52, 56),
        0.7: (11_946, 64, 48, 53, 55),
        0.8: (7_349, 64, 49, 53, 56),
        0.9: (4_731, 62, 49, 53, 57),
    },
}
# At the best threshold, on WHOLE_SETS.
BEST = {"res": (59, 48, 51, 76), "faith": (61, 49, 46, 63)}
