"""Why two sets have their score."""

from math import isnan
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from umlsim.arrays.frames import frame_of
from umlsim.arrays.strings import TEXT
from umlsim.explanation import set_text
from umlsim.explanation.drawable import Drawable
from umlsim.explanation.set_data import NamedSet, SetExplanationData
from umlsim.explanation.set_matches import MemberMatches, best_matches, likelihood_matches, members_below
from umlsim.resources.sets.collection import Collection
from umlsim.scoring.engine import Engine
from umlsim.scoring.likelihood import LIKELIHOOD, Likelihood
from umlsim.scoring.matching import closest_senses
from umlsim.scoring.members import Given, Members
from umlsim.scoring.ranking import chosen_method
from umlsim.scoring.sets import SetScores
from umlsim.snapshot.numbering import ConceptArray
from umlsim_common.errors import InputError, LimitExceeded
from umlsim_common.progress import counted

MAX_MEMBER_PAIRS = 10_000_000


class SetExplanation(SetExplanationData, Drawable):
    """Why two sets have their score. It prints as text, and draws itself in a notebook.

    Attributes
    ----------
    a, b : named tuple
        Each set's `id` and `name`.
    measure, combine : str
        With every option in force. A likelihood has no measure.
    score : float or None
        As `score_sets` and `rank_sets` give it.
    note : str
        What was left out, or why there is no score.
    matches : pandas.DataFrame
        A row for each member: its `side`, `id` and `name`; its `status`, which is `matched`, `unmatched`,
        `excluded` or `unknown`; the `match_id` and `match_name` of its best match; their `ancestor_id`,
        `ancestor_name` and `score`; its `contribution`, `frequency` and `note`. The contributions add up
        to the sets' score. An excluded member's match is the member of the other set that contradicts it.
    provenance : mapping
        The taxonomy and release.

    Examples
    --------
    >>> why = hp.explain_sets(["Myopia", "Seizure"], ["Hypermetropia", "Seizure"])
    >>> why.matches["match_name"].tolist()
    ['Seizure', 'Hypermetropia', 'Seizure', 'Myopia']
    """

    def __repr__(self) -> str:
        return set_text.as_text(self)

    def as_dict(self) -> dict[str, Any]:
        """Give the explanation as plain values.

        Returns
        -------
        dict
            `a`, `b`, `combine`, `score`, `note`, the release, and the matches as `rows`.

        Examples
        --------
        >>> hp.explain_sets(["Myopia"], ["Myopia"]).as_dict()["score"]
        1.0
        """
        rows = self.matches.astype(object).where(self.matches.notna(), None).to_dict("records")
        sets = {"a": self.a._asdict(), "b": self.b._asdict(), "combine": self.combine}
        return {**sets, "score": self.score, "note": self.note, "rows": rows, **self.provenance}

    def draw(self, format: str = "svg") -> bytes:
        """Draw the matches.

        Parameters
        ----------
        format : {"svg", "png", "pdf"}, default "svg"
            The kind of file.

        Returns
        -------
        bytes
            The file's content.

        Examples
        --------
        >>> hp.explain_sets(["Myopia"], ["Hypermetropia"]).draw()[:4]
        b'<svg'
        """
        from umlsim.explanation import set_drawing  # its libraries are slow to import

        return set_drawing.draw(self, format)


def explain_sets(
    engine: Engine, a: Collection, b: Collection, among: Collection | None, measure: Any, combine: str | None
) -> SetExplanation:
    """`a` and `b` hold one set each. `among` is the collection that `b` was taken from, if any."""
    if (member_pairs := len(a.senses) * len(b.senses)) > MAX_MEMBER_PAIRS:
        raise LimitExceeded(f"The sets make {member_pairs:,} pairs, and the limit is {MAX_MEMBER_PAIRS:,}.")
    measure, combine = chosen_method(b if among is None else among, measure, combine)
    if combine != LIKELIHOOD:
        return _by_measure(engine, a, b, measure, combine)
    if among is None:
        raise InputError(
            "A likelihood weighs a set against the others of its collection. "
            "Give the second set by its id, and the collection with --against (against=)."
        )
    return _by_likelihood(engine, a, b, among)


def _by_measure(engine: Engine, a: Collection, b: Collection, measure: Any, combine: str) -> SetExplanation:
    job = SetScores(engine, Given.of(a), Given.of(b), measure, combine)
    scores, notes = job.scores()
    concepts = [_concepts_used(job, a, 0), _concepts_used(job, b, 1)]
    members = _present(a, concepts[0]), _present(b, concepts[1])
    matches = best_matches(engine, job.scorer, *members, job.combine)
    table = _table(engine, [a, b], concepts, matches, job.scorer.sign)
    provenance = engine.provenance([job.measure])
    return _explanation(a, b, combine, scores[0], [notes[0].as_py()], table, provenance)


def _by_likelihood(engine: Engine, a: Collection, b: Collection, among: Collection) -> SetExplanation:
    likelihood = Likelihood.of(engine, among)
    position = among.find(b.ids[0].as_py())
    given = Given.of(a)
    score = likelihood.scores(Members.of(given, given.senses))[0, position]
    signs = likelihood.matches(a, position)
    concepts = [
        _senses_among(a, [match.sign for match in signs]),
        _senses_among(b, [match.member for match in signs]),
    ]
    matches = likelihood_matches(engine, signs, _present(a, concepts[0]), _present(b, concepts[1]))
    table = _table(engine, [a, b], concepts, matches, sign=1)
    remarks = [*table["note"], "a set has no known member" if isnan(score) else ""]
    return _explanation(a, b, LIKELIHOOD, score, remarks, table, engine.provenance([]))


def _explanation(
    a: Collection,
    b: Collection,
    combine: str,
    score: float,
    remarks: list[str],
    table: pd.DataFrame,
    provenance: dict[str, Any],
) -> SetExplanation:
    note = "; ".join(dict.fromkeys(filter(None, [*a.notes, *b.notes, *remarks])))
    table.attrs.update(provenance, combine=combine)
    measure = next(iter(provenance["measures"]), None)
    defined = None if isnan(score) else float(score)
    return SetExplanation(_named(a), _named(b), measure, combine, defined, note, table, provenance)


def _present(one: Collection, concepts: ConceptArray) -> ConceptArray:
    return np.unique(concepts[(concepts >= 0) & ~one.excluded])


def _senses_among(one: Collection, preferred: list[int]) -> ConceptArray:
    """Each member's concept. An ambiguous member takes a preferred sense, if it has one."""
    starts, senses = one.senses.spread()
    owners = np.repeat(np.arange(len(one.senses)), np.diff(starts))
    return senses[np.lexsort((~np.isin(senses, preferred), owners))[starts[:-1]]]


def _named(one: Collection) -> NamedSet:
    if one.is_plain_list:
        return NamedSet(None, counted(len(one.senses), "concept"))
    return NamedSet(one.ids[0].as_py(), one.names[0].as_py())


def _concepts_used(job: SetScores, one: Collection, side: int) -> ConceptArray:
    """The concept that each member counted as: its closest sense, or its number as free text."""
    own = job.members[side]
    closest = dict(
        zip(own.codes.tolist(), closest_senses(job.scorer, own, job.members[1 - side]), strict=True)
    )
    concepts = one.senses.codes.copy()
    concepts[~one.excluded] = [closest.get(code, code) for code in own.senses.codes.tolist()]
    return one.senses.sole(concepts)


def _table(
    engine: Engine,
    sets: list[Collection],
    concepts: list[ConceptArray],
    matches: list[MemberMatches],
    sign: float,
) -> pd.DataFrame:
    vocabulary = engine.vocabulary
    texts = pa.concat_arrays([one.senses.texts for one in sets]).to_pylist()
    text_of = dict(zip(np.concatenate(concepts).tolist(), texts, strict=True))

    def names(numbers: ConceptArray) -> pa.Array:
        free_texts = [text_of[n] if n >= len(vocabulary) else None for n in numbers.tolist()]
        return pc.coalesce(vocabulary.names_of(numbers), pa.array(free_texts, TEXT))

    frames = []
    for side, one, own, found, other in zip("ab", sets, concepts, matches, matches[::-1], strict=True):
        is_used = (own >= 0) & ~one.excluded
        # An unused member has place -1, which selects the default that is appended to each array below.
        place = np.where(is_used, np.searchsorted(found.members, own), -1)
        status = np.where(found.is_matched, "matched", "unmatched")
        status = np.where(one.excluded, "excluded", np.append(status, "unknown")[place])
        contradictions = members_below(
            engine, np.where(one.excluded, own, -1), other.members[other.members < len(vocabulary)]
        )
        partners = np.where(is_used, np.append(found.partners, -1)[place], contradictions)
        ancestors = np.append(found.ancestors, -1)[place]
        contributions = np.append(np.where(np.isnan(found.contributions), 0, found.contributions), 0)[place]
        frame = frame_of(
            {
                "side": pa.array([side] * len(own), TEXT),
                "id": vocabulary.ids_of(own),
                "name": pc.coalesce(vocabulary.names_of(own), one.senses.texts),
                "status": pa.array(status.tolist(), TEXT),
                "match_id": vocabulary.ids_of(partners),
                "match_name": names(partners),
                "ancestor_id": vocabulary.ids_of(ancestors),
                "ancestor_name": vocabulary.names_of(ancestors),
                "score": np.append(found.scores, np.nan)[place],
                "contribution": contributions,
                "frequency": one.frequency,
                "note": pa.array([one.senses.remark(row) for row in range(len(own))], TEXT),
            }
        )
        is_repeat = is_used & pd.Series(place).duplicated().to_numpy()
        order = np.lexsort(
            (-one.frequency, -sign * frame["contribution"], status != "unmatched", status != "matched")
        )
        frames.append(frame.iloc[order[~is_repeat[order]]])
    return pd.concat(frames, ignore_index=True)
