"""Fit the weights of `link`'s confidence: `python benchmarks/fit_linking.py`.

It needs the taxonomies `mesh`, with its supplementary records, and `hp`. Only the weights are kept.
"""

import json
from dataclasses import dataclass
from importlib.resources import files

import numpy as np
from scipy.optimize import minimize

import umlsim
from linking_sets import fitting_sets
from umlsim.scoring.linking import Linker
from umlsim.text import confidence
from umlsim.text.entries import read_entries
from umlsim.text.under import under_mask

RIDGE = 0.3
ROUNDS = 3
"""A concept counts by its best reading, which depends on the weights, so the two are chosen in turn."""
SET_WEIGHTS = {"invented entries": 4.0}
"""Most of the data is from abstracts, and most uses are not."""

AGAINST = (
    "typo_share root_share synonym_share other_form_share opposite_word text_words_missed term_words_missed "
    "text_marker_missed term_marker_missed markers_conflict head_missed unknown_word_missed ignores_given "
    "ignores_listed trimmed joined behind_best less_related"
)
FOR = "text_share term_share concept_share score same_letters same_words only_qualifiers_missed"
BOUNDS = (
    dict.fromkeys(AGAINST.split(), (None, 0))
    | dict.fromkeys(FOR.split(), (0, None))
    | {"rarer_sense": (None, -1.2), "markers_conflict": (None, -1.0), "opposite_word": (None, -1.5)}
    | {"finding_as_rival": (None, -1.2), "root_share": (None, -0.5), "same_letters": (0.5, None)}
    | {"less_related_sense": (None, -7.0)}
)
"""What is known beforehand. The data has few entries with a rarer sense, a wrong number or an opposite,
and far more chemicals than most uses have."""


@dataclass
class Examples:
    """A row for each reading and candidate."""

    entries: np.ndarray
    concepts: np.ndarray
    features: np.ndarray
    right: np.ndarray
    weights: np.ndarray
    """Of the row's entry."""


def examples_of(labelled):
    engine = labelled.taxonomy._engine
    rows = labelled.rows.drop_duplicates(["text", "context"])
    allowed = labelled.under and under_mask(engine.snapshot, labelled.under)
    entries = read_entries(engine.vocabulary, rows.text.tolist())
    found = Linker(engine, allowed).candidates(entries, rows.context.tolist())
    accepted = rows.accepted.tolist()
    ids = engine.vocabulary.ids_of(found.concepts).to_pylist()
    right = np.array([id in accepted[entry] for entry, id in zip(found.entries, ids, strict=True)])
    # A text that recurs in many documents counts for more than one, but not for all of them.
    repeats = rows.groupby(rows.text.str.lower()).text.transform("size").to_numpy()
    weights = SET_WEIGHTS.get(labelled.name, 1.0) / np.sqrt(repeats)
    features = np.column_stack(list(found.features.values())).astype(np.float32)
    return list(found.features), Examples(
        found.entries, found.concepts, features, right, weights[found.entries]
    )


def joined(parts):
    first_entry = np.cumsum([0] + [part.entries.max() + 1 for part in parts])
    columns = {name: np.concatenate([vars(part)[name] for part in parts]) for name in vars(parts[0])}
    columns["entries"] = np.concatenate(
        [part.entries + first for part, first in zip(parts, first_entry, strict=False)]
    )
    return Examples(**columns)


def fit(examples, start, bounds):
    """Maximise the likelihood of the right concepts, or of "none" where no candidate is right."""
    weights = start
    for _ in range(ROUNDS):
        rows = confidence.best_readings(examples.entries, examples.concepts, examples.features @ weights)
        _, first, entries = np.unique(examples.entries[rows], return_index=True, return_inverse=True)
        data = (
            examples.features[rows].astype(np.float64),
            entries,
            examples.right[rows],
            examples.weights[rows][first],
        )
        weights = minimize(
            _loss, weights, data, "L-BFGS-B", jac=True, bounds=bounds, options={"maxiter": 150}
        ).x
    return weights


def _loss(weights, features, entries, right, entry_weights):
    odds = np.exp(np.clip(features @ weights, -50, 50))
    everything = 1 + np.bincount(entries, odds)
    wanted = np.bincount(entries, odds * right) + (np.bincount(entries, right) == 0)
    loss = entry_weights @ np.log(everything / wanted) + RIDGE * weights @ weights
    slopes = entry_weights[entries] * odds * (1 / everything[entries] - right / wanted[entries])
    return loss, slopes @ features + 2 * RIDGE * weights


def main():
    db = umlsim.connect()
    parts = [examples_of(labelled) for labelled in fitting_sets(db.taxonomy("mesh"), db.taxonomy("hp"))]
    names = parts[0][0]
    start = np.array([{"score": 10.0, "bias": -8.0}.get(name, 0.0) for name in names])
    weights = fit(
        joined([examples for _, examples in parts]), start, [BOUNDS.get(name, (None, None)) for name in names]
    )
    fitted = dict(zip(names, weights.round(3).tolist(), strict=True))
    files("umlsim.text").joinpath("confidence.json").write_text(json.dumps(fitted, indent=2) + "\n")


if __name__ == "__main__":
    main()
