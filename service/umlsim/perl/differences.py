"""Where a score of umlsim's is not the Perl's, and why."""

from umlsim.perl.flags import Flags

_LCS = "every common ancestor is considered, not only those on a shortest path"
_IC = f"{_LCS}, and a pair that shares only the root scores 0, not -1"
_WORDS = "glosses are split at hyphens and apostrophes"
DIFFERENCES = {
    "upath": "it finds the shortest paths that the Perl misses",
    "lch": "the taxonomy's depth is counted in nodes, which adds a constant",
    "wup": f"it has the published denominator, which is 2 smaller, and {_LCS}",
    "nam": f"the path is counted in edges and the depth in nodes, and {_LCS}",
    "zhong": "it is the published formula, in which the depth of the common ancestor counts",
    "pks": f"it counts edges, as published, and {_LCS}",
    "batet": "it is the published formula; the Perl's is 1 - cmatch",
    "sanchez": "it is the published formula; the Perl's is Batet's",
    "res": _IC,
    "lin": _IC,
    "faith": _IC,
    "jcn": f"{_LCS}, and a distance of 0 scores inf",
    "lesk": f"an overlap never runs from one definition into the next, and {_WORDS}",
    "o2vector": f"{_WORDS}, and a gloss with no word in the matrix has no score",
}


def differences(measure: str, settings: set[str], flags: Flags) -> list[str]:
    """Notes on how a measure differs from the Perl's. `settings` are the options that it runs with."""
    reasons = [DIFFERENCES[measure]] if measure in DIFFERENCES else []
    if measure == "cdist" and "distance" in settings:
        reasons.append("the distance is in edges, which is one less")
    if "ic=sanchez" in settings:
        chosen = "" if "intrinsic" in flags else "the IC is Sánchez's, as no counts are bundled, and "
        reasons.append(f"{chosen}a leaf counts once in the IC, however many sources have it")
    if "ic=seco" in settings:
        reasons.append("Seco's IC counts descendants, not children")
    if measure == "o2vector" and "vectormatrix" not in flags:
        reasons.append("the word matrix is not the Perl's bundled sample")
    if "stem" in flags:
        reasons.append("the stemmer keeps digits")
    if "allsenses" in flags:
        reasons.append("each combination of senses shows its own score, not the best one's")
    return [f"{measure} differs from UMLS::Similarity's: {'; '.join(reasons)}."] if reasons else []
