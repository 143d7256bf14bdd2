"""Why a pair has its score."""

import os
from dataclasses import replace
from math import isnan

import numpy as np

from umlsim.arrays.strings import as_text
from umlsim.explanation import tree
from umlsim.explanation.data import ExplanationData
from umlsim.explanation.drawable import Drawable
from umlsim.explanation.picture.formats import save_picture
from umlsim.explanation.routes import Course, Node, find_routes
from umlsim.measures.hierarchy.scorers import DEFAULT_IC, AnyDirectionScorer
from umlsim.measures.hierarchy.wang import WangScorer
from umlsim.measures.measure import MeasureLike
from umlsim.measures.scorer import Evidence, Scorer
from umlsim.scoring.engine import Engine
from umlsim.scoring.pairs import score_pairs
from umlsim.scoring.single import best_pair
from umlsim.snapshot.numbering import CONCEPT, ConceptArray


class Explanation(ExplanationData, Drawable):
    """It prints as a tree, draws itself in a notebook, and saves as a picture."""

    def __repr__(self) -> str:
        return tree.as_tree(self)

    def draw(self, format: str = "svg", *, name_all: bool = False, caption: bool = True) -> bytes:
        """The picture as svg, png or pdf. Unless `name_all`, many ancestors off the paths are dots."""
        from umlsim.explanation import drawing  # its libraries are slow to import

        return drawing.draw(self, format, name_all, caption)

    def save(self, path: str | os.PathLike[str], *, name_all: bool = False, caption: bool = True) -> None:
        """Write the picture, in the format of the file's suffix."""
        save_picture(path, lambda format: self.draw(format, name_all=name_all, caption=caption))


def pair_note(engine: Engine, a: str, b: str, measure: MeasureLike, score: float) -> str:
    """The note that `score` would give this pair. It is computed only if there can be one."""
    if isnan(score) or any(engine.lexicon.senses_of_one(text).remark(0) for text in (a, b)):
        return str(score_pairs(engine, [a], [b], [measure]).frame()["note"].iloc[0])
    return ""


def _course(engine: Engine, scorer: Scorer, pair: ConceptArray, evidence: Evidence, course: Course) -> Course:
    """Fill in which ancestors the measure used, so that their routes can be found."""

    def subsumer(by: Scorer) -> str | None:
        found = by.subsumers(pair[:1], pair[1:])
        return None if found is None else engine.vocabulary.ids_of(found)[0].as_py()

    if isinstance(scorer, AnyDirectionScorer):
        return replace(course, any_direction=True)
    if isinstance(scorer, WangScorer):
        return replace(course, all_ancestors=True)
    course = replace(course, meeting=subsumer(scorer), by_mindepth="lcs_mindepth" in evidence.facts)
    if "steps" in evidence.facts:
        # `steps` is the shortest path of all, which need not pass the LCS that gives the depth.
        course = replace(course, turn=subsumer(engine.scorer("path")))
    return course


def explain(engine: Engine, a: object, b: object, measure: MeasureLike) -> Explanation:
    """An ambiguous term takes its most similar sense, as it does in a score."""
    texts = as_text(a), as_text(b)
    scorer, x, y, score = best_pair(engine, *texts, measure)
    pair = np.array([x, y], CONCEPT)
    ids = engine.vocabulary.ids_of(pair).to_pylist()  # None for a composed text
    evidence = Evidence() if isnan(score) else scorer.evidence(x, y)
    course = Course(scorer.settings.get("ic", DEFAULT_IC))
    if None not in ids:
        course = _course(engine, scorer, pair, evidence, course)
    routes = find_routes(engine, [one for one in ids if one], course)
    names = engine.vocabulary.names_of(pair).to_pylist()
    first, second = (
        routes.nodes.get(one) or Node(one, name or text)
        for one, name, text in zip(ids, names, texts, strict=True)
    )
    provenance = engine.provenance([measure])
    return Explanation(
        first,
        second,
        provenance.pop("measures")[0],
        None if isnan(score) else score,
        pair_note(engine, *texts, measure, score),
        evidence.working,
        {name: float(value) for name, value in evidence.facts.items()},
        [(text, float(part)) for text, part in evidence.shared],
        routes,
        provenance,
    )
