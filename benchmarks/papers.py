"""Rebuild the tables of McInnes and Pedersen 2017 and of Trieschnigg et al. 2008, as Markdown.

It uses a taxonomy of your own database, which needs a corpus. A figure in brackets is the paper's.
"""

import argparse
import sys
from pathlib import Path

import pandas as pd

import umlsim
from harness import STANDARDS
from umlsim.evaluation.evaluate import compare, evaluate, sweep
from umlsim.io.ratings import read_ratings
from umlsim_common.progress import QUIET
from umlsim_cypher.entry import CorpusEntry

SETS = {  # the ratings, their terms, and the raters to average
    "sim.": ("UMNSRS_reduced_sim.gold", "UMNSRS_similarity.csv", []),
    "rel.": ("UMNSRS_reduced_rel.gold", "UMNSRS_relatedness.csv", []),
    "phys.": ("MiniMayoSRS.csv", None, ["Physicians"]),
    "coders": ("MiniMayoSRS.csv", None, ["Coders"]),
    "UMNSRS sim.": ("UMNSRS_similarity.csv", None, []),
    "UMNSRS rel.": ("UMNSRS_relatedness.csv", None, []),
    "MayoSRS": ("MayoSRS.gold", "MayoSRS.terms", []),
    "MiniMayoSRS": ("MiniMayoSRS.csv", None, ["Physicians", "Coders"]),
    "Hliaoutakis": ("Hliaoutakis_MeSH36.json", None, []),
    "Bio-SimLex": ("Bio-SimLex.txt", None, []),
}
SUBSETS, WHOLE_SETS = list(SETS)[:4], list(SETS)[4:8]

# As printed in the 2017 paper, in hundredths, on SUBSETS: X itself, then vector-X.
PRINTED = {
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
PRINTED_BY_THRESHOLD = {  # the bigrams, then SUBSETS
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
PRINTED_BEST = {"res": (59, 48, 51, 76), "faith": (61, 49, 46, 63)}  # on WHOLE_SETS
IC_MEASURES = ("res", "lin", "jcn", "faith")
KINDS_2008 = ("kendall", "pearson")
BY_DOCUMENTS = ("cer", "dice", "pmi", "embedding")


def figure(value):
    return "–" if pd.isna(value) else f"{value:.2f}".replace("0.", ".", 1).replace("-", "−")


def cell(value, printed=None):
    return figure(value) + (f" ({figure(printed / 100)})" if printed else "")


def span(counts):
    low, high = min(counts), max(counts)
    return str(low) if low == high else f"{low}–{high}"


def table(title, header, rows):
    lines = [header, ["---"] * len(header), *rows]
    print(
        f"### {title}\n", *(f"| {' | '.join(map(str, line))} |" for line in lines), "", sep="\n", flush=True
    )


class Papers:
    def __init__(self, taxonomy, corpus, ic, standards):
        self.taxonomy, self.engine, self.corpus, self.ic = taxonomy, taxonomy._engine, f"corpus={corpus}", ic
        self.sets = {name: self.read(standards, *files) for name, files in SETS.items()}

    def read(self, standards, file, terms, raters):
        known, has_cuis = self.engine.lexicon.knows, self.engine.vocabulary.entry.is_metathesaurus
        terms = standards / terms if terms and not has_cuis else None
        sides = read_ratings(standards / file, known).columns[:2]
        return read_ratings(standards / file, known, [*sides, *raters], terms).pairs

    def measure(self, name):
        """The paper's name as umlsim's. A leading `i` is Sánchez's IC."""
        if name in IC_MEASURES:
            return f"{name}:ic={self.ic}"
        if name.removeprefix("i") in IC_MEASURES:
            return f"{name[1:]}:ic=sanchez"
        return f"{name}:{self.corpus}" if name == "o2vector" else name

    def vector(self, name):
        return f"vector-{self.measure(name)}:{self.corpus}"

    def usable(self, measures):
        """Without those that this data cannot support, such as headings in a corpus that has none."""
        kept = {}
        for name, measure in measures.items():
            try:
                self.engine.scorer(measure)
                kept[name] = measure
            except umlsim.InputError as error:
                print(f"Left out `{name}`: {error}\n")
        return kept

    def on(self, sets, call, measures, **options):
        return [call(self.engine, self.sets[s], measures, columns="a,b,rating", **options) for s in sets]

    def measures_2017(self):
        own = self.on(SUBSETS, evaluate, [self.measure(name) for name in PRINTED])
        integrated = [f"{self.vector(name)}:threshold=0" for name in PRINTED if len(PRINTED[name]) > 4]
        results = own + self.on(SUBSETS, evaluate, integrated)
        rows = [
            [name, *(cell(r["spearman"][row], p) for r, p in zip(results, printed, strict=False))]
            + [""] * (len(results) - len(printed))
            for row, (name, printed) in enumerate(PRINTED.items())
        ]
        rows.append(["scored", *(f"{span(r['scored'])} of {r['pairs'][0]}" for r in results)])
        table(
            "2017: X, and vector-X with no threshold", ["X", *SUBSETS, "vector-X: sim.", *SUBSETS[1:]], rows
        )

    def thresholds_2017(self, name):
        printed = PRINTED_BY_THRESHOLD[name]
        results, rows = self.on(SUBSETS, sweep, self.vector(name), thresholds=list(printed)), []
        for row in results[0].itertuples():
            bigrams, *figures = printed.get(row.threshold, [None] * 5)
            rows.append(
                [
                    f"{row.threshold:g}" + ", automatic" * row.auto,
                    f"{row.bigrams:,}" + (f" ({bigrams:,})" if bigrams else ""),
                    *(cell(r["spearman"][row.Index], p) for r, p in zip(results, figures, strict=True)),
                    ", ".join(str(r["scored"][row.Index]) for r in results[:3]),
                ]
            )
        table(f"2017: vector-{name} by threshold", ["T", "bigrams", *SUBSETS, "scored"], rows)

    def whole_sets_2017(self):
        rows = []
        for name, printed in PRINTED_BEST.items():
            best, auto = [f"vector-{name}, best T"], [f"vector-{name}, automatic T"]
            for result, p in zip(self.on(WHOLE_SETS, sweep, self.vector(name)), printed, strict=True):
                # A threshold must not win by leaving out the hard pairs.
                fair = result[result["scored"] >= 0.9 * result["scored"].max()]
                top = fair.sort_values("spearman", ascending=False, kind="stable").iloc[0]
                chosen = result[result["auto"]].iloc[0]
                best.append(f"{cell(top['spearman'], p)}, T = {top['threshold']:g}, n = {top['scored']}")
                auto.append(f"{cell(chosen['spearman'])}, n = {chosen['scored']}")
            rows += [best, auto]
        table("2017: the whole sets", ["", *(f"{s}, {len(self.sets[s])}" for s in WHOLE_SETS)], rows)

    def significance_2017(self):
        results = self.on(SUBSETS, compare, [self.vector("res"), self.measure("o2vector")])
        shown = {"shared": "{}".format, "difference": figure} | dict.fromkeys(
            ["fisher_p", "williams_p"], "{:.2g}".format
        )
        rows = [[column, *(show(r[column][0]) for r in results)] for column, show in shown.items()]
        table("2017: vector-res at the automatic threshold, less o2vector", ["", *SUBSETS], rows)

    def measures_2008(self):
        measures = {name: self.measure(name) for name in ("path", "nam", "lin", "o2vector")}
        measures |= {name: f"{name}:{self.corpus}:mentions=no" for name in ("dice", "llr", "pmi", "cer")}
        measures["cer with mentions"] = f"cer:{self.corpus}:mentions=yes"
        measures, sets = self.usable(measures), ["Hliaoutakis", "MiniMayoSRS"]
        results, rows = self.on(sets, evaluate, list(measures.values())), []
        for row, name in enumerate(measures):
            rows.append([name])
            for r in results:
                rows[-1] += [figure(r[k][row]) + "\\*" * bool(r[f"{k}_p"][row] < 0.05) for k in KINDS_2008]
                rows[-1].append(f"{r['scored'][row]} of {r['pairs'][row]}")
        header = ["", *(part for s in sets for part in (f"{s}: τ", "r", "scored"))]
        table("2008: Kendall's τ and Pearson's r (\\*: p < .05)", header, rows)

    def side_by_side(self):
        counted, corpus = f"ic={self.ic}", self.corpus
        measures = {name: name for name in ("path", "wup", "lin", f"lin:{counted}", "lesk", "o1vector")}
        for name in "o2vector", "vector-res", f"vector-res:{counted}", "cer:mentions=no", *BY_DOCUMENTS:
            measures[name] = f"{name}:{corpus}"
        measures = self.usable(measures)
        spelled, results = list(measures.values()), {}
        for name in list(SETS)[4:]:
            pairs = self.sets[name]
            shared = self.taxonomy.score(pairs["a"], pairs["b"], spelled)[spelled].notna().all(axis=1)
            if shared.any():
                results[name] = evaluate(self.engine, pairs[shared], spelled, columns="a,b,rating")
        rows = [
            [n, *(figure(r["spearman"][row]) for r in results.values())] for row, n in enumerate(measures)
        ]
        rows.append(["shared", *(f"{r['pairs'][0]} of {len(self.sets[s])}" for s, r in results.items())])
        table("Every kind of measure, on the pairs that all score", ["", *results], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--taxonomy", help="if not the default one")
    parser.add_argument("--corpus", help="needed if the taxonomy has several")
    parser.add_argument("--ic", help="the IC from counts; by default the corpus's own")
    parser.add_argument("--standards", type=Path, default=STANDARDS, help="the folder of published ratings")
    options = parser.parse_args()
    with umlsim.connect() as db:
        taxonomy = db.taxonomy(options.taxonomy)
        corpora = [options.corpus] if options.corpus else list(taxonomy.registered("corpus")["name"])
        if len(corpora) != 1:
            parser.error(f"name one corpus of {taxonomy.name}. It has: {', '.join(corpora) or 'none'}.")
        QUIET.set(True)
        papers = Papers(taxonomy, corpora[0], options.ic or corpora[0], options.standards)
        vocabulary = taxonomy._engine.vocabulary.entry
        documents = taxonomy._engine.snapshot.named(CorpusEntry, corpora[0]).documents
        print(
            f"Taxonomy `{taxonomy.name}` of {vocabulary.name} {vocabulary.version}; "
            f"corpus `{corpora[0]}` of {documents:,} documents; IC `{papers.ic}`.\n"
        )
        papers.measures_2017()
        for name in PRINTED_BY_THRESHOLD:
            papers.thresholds_2017(name)
        papers.whole_sets_2017()
        papers.significance_2017()
        papers.measures_2008()
        papers.side_by_side()


if __name__ == "__main__":
    try:
        main()
    except umlsim.UmlsimError as error:
        sys.exit(str(error))
