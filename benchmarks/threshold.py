"""Choose the level of `threshold=auto` without any rating: `python benchmarks/threshold.py`.

Indexers' headings stand in for raters, since vector-X never sees them. Each concept is paired with the one
that it is most surely indexed with, and the same partners are then shuffled. The best level is the one at
which vector-X most often puts a true pair above a shuffled one. A pair with no score counts as 0.
"""

import argparse

import numpy as np
import pandas as pd
from scipy.stats import mannwhitneyu

import umlsim
from umlsim.measures.gloss import integrated
from umlsim.measures.registry import build_scorer
from umlsim_common.progress import QUIET

LEVELS = [0.1, 0.05, 0.025, 0.01, 0.005, 0.0025, 0.001]
MEASURES = ["path", "wup", "res:ic={}", "lin:ic={}", "jcn:ic={}", "faith:ic={}"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", help="one whose documents have headings")
    parser.add_argument("--taxonomy", help="if not the default one")
    options = parser.parse_args()
    QUIET.set(True)
    with umlsim.connect() as db:
        engine = db.taxonomy(options.taxonomy)._engine
        together = engine.scorer(f"llr:corpus={options.corpus}:mentions=false")
        a = together.domain()
        b = together.nearest(a, 1, None)[0][:, 0]
        a, b = a[b >= 0], b[b >= 0]
        shuffled = np.random.default_rng(0).permutation(b)

        def separation(measure, level):
            integrated.SIGNIFICANCE = level
            scorer = build_scorer(engine.snapshot, f"vector-{measure}:corpus={options.corpus}")
            true, chance = (np.nan_to_num(scorer.pairs(a, partners)) for partners in (b, shuffled))
            return mannwhitneyu(true, chance).statistic / len(a) ** 2

        measures = [measure.format(options.corpus) for measure in MEASURES]
        areas = pd.DataFrame({m: {level: separation(m, level) for level in LEVELS} for m in measures})
    print(f"Area under the ROC curve, on {len(a):,} pairs:")
    print(areas.assign(mean=areas.mean(axis=1)).round(4).to_string())


if __name__ == "__main__":
    main()
