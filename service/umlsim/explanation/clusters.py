"""Concepts or sets in groups: as tables, as text and as a heat map."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from umlsim.arrays.compiled import Array, Scores
from umlsim.arrays.frames import frame_of
from umlsim.explanation import words
from umlsim.explanation.drawable import Drawable
from umlsim.explanation.picture.lettering import printable
from umlsim.scoring.clustering import Cut, Tree, check_count, cluster
from umlsim.scoring.engine import Engine
from umlsim.scoring.matrix import MatrixJob
from umlsim.scoring.notes import Notes
from umlsim.scoring.set_matrix import ChosenSets, SetMatrix
from umlsim_common.errors import InputError
from umlsim_common.progress import counted, progress

GROUPS_PRINTED = 20
MEMBERS_PRINTED = 5


@dataclass(frozen=True, eq=False, repr=False)
class Clustering(Drawable):
    """Groups of concepts or of sets. It prints as a list, and draws itself in a notebook.

    Attributes
    ----------
    groups : pandas.DataFrame
        A row for each item, in the order given: `id`, `name`, `group` (1 is the largest), the group's
        `representative_id` and `representative_name`, the item's `score` against that, and `note`.
        An item with no score has no group.
    matrix : pandas.DataFrame
        The scores of the items that have a group, labelled by id.
    provenance : mapping
        The taxonomy, release and measure.

    Examples
    --------
    >>> found = hp.cluster(["Myopia", "Seizure", "Hypermetropia", "Focal-onset seizure"])
    >>> found.groups["group"].tolist()
    [1, 2, 1, 2]
    >>> found.save("signs.svg")
    """

    groups: pd.DataFrame
    matrix: pd.DataFrame
    provenance: Mapping[str, Any]
    _tree: Tree
    _rows: Array
    """The row of `groups` for each item of the tree."""
    _sign: float

    @property
    def representatives(self) -> pd.DataFrame:
        """A row for each group, largest first: `group`, `size`, and its representative's `id` and `name`."""
        frame = self.groups.iloc[self._rows[self._tree.representatives]][["group", "id", "name"]]
        frame.insert(1, "size", np.bincount(self._tree.groups)[1:])
        return frame.reset_index(drop=True)

    @property
    def distances(self) -> pd.DataFrame:
        """`matrix` as distances with a zero diagonal, for scikit-learn's `metric="precomputed"`."""
        return pd.DataFrame(self._tree.distances, self.matrix.index, self.matrix.columns, copy=False)

    @property
    def linkage(self) -> Scores:
        """The tree over the rows of `matrix`, for `scipy.cluster.hierarchy`."""
        return self._tree.linkage

    def __repr__(self) -> str:
        lines = [self._summary()]
        clustered = self.groups.iloc[self._rows]
        for group, size, id, name in self.representatives.head(GROUPS_PRINTED).itertuples(index=False):
            lines += ["", f"{group}. {words.named(id, name)}"]
            others = clustered[(clustered["group"] == group) & (clustered["id"] != id)]
            others = others.sort_values("score", ascending=self._sign < 0, kind="stable").head(
                MEMBERS_PRINTED
            )
            lines += [f"   {row.score:5.2f}  {words.named(row.id, row.name)}" for row in others.itertuples()]
            if more := size - 1 - len(others):
                lines.append(f"   and {more:,} more")
        if (more := len(self._tree.representatives) - GROUPS_PRINTED) > 0:
            lines += ["", f"And {counted(more, 'more group')}."]
        if unscored := int(self.groups["group"].isna().sum()):
            lines += ["", f"With no score, and so no group: {unscored:,}."]
        return "\n".join(map(printable, lines))

    def _summary(self) -> str:
        items = counted(len(self._rows), "set" if "combine" in self.provenance else "concept")
        groups = counted(len(self._tree.representatives), "group")
        return f"{items} in {groups}, by {self._method()}, in {words.release(self.provenance)}"

    def _method(self) -> str:
        return ", ".join(filter(None, [self.provenance["measures"][0], self.provenance.get("combine")]))

    def _repr_svg_(self) -> None:
        """A notebook shows the PNG, since the SVG of a large tree is slow to display."""

    def _repr_png_(self) -> bytes:
        return self.draw("png")

    def draw(self, format: str = "svg") -> bytes:
        """Draw the heat map, with its tree and its groups.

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
        >>> hp.cluster(["Myopia", "Seizure", "Hypermetropia"]).draw("pdf")[:4]
        b'%PDF'
        """
        from umlsim.explanation.heat_map import HeatMap

        items = self.groups.iloc[self._rows]
        names = items["name"].tolist()
        if "combine" in self.provenance:  # a patient's name is often just "Patient 1"
            names = list(map(words.named, items["id"], names))
        heat_map = HeatMap(self.matrix.to_numpy(), self._sign, self._tree, names)
        with progress("Drawing", None):
            return heat_map.draw(format, title=self._summary(), scale=self._method())


def cluster_concepts(
    engine: Engine, concepts: Any, measure: Any, source: str | None, cut: Cut, p_values: Any
) -> Clustering:
    """Cluster concepts. An ambiguous term stays one item, and is scored by its closest sense."""
    index = concepts.index if isinstance(concepts, pd.Series) else None
    job = MatrixJob(engine, concepts, None, measure, source)
    senses = job.rows
    check_count(len(senses))
    notes = Notes(len(senses))
    notes.add_remarks(senses)
    sole = np.flatnonzero(senses.codes >= 0)
    notes.add_gaps(engine, job.scorer, sole, senses.sole()[sole])
    columns = {
        "id": pc.coalesce(engine.vocabulary.ids_of(senses.codes), senses.texts),
        "name": pc.coalesce(engine.vocabulary.names_of(senses.codes), senses.texts),
        "note": notes.column(),
    }
    items = frame_of(columns, index=index)
    aligned = _aligned(p_values, items, senses.texts.to_pylist(), index is not None)
    return _clustering(items, job.collect(), job.scorer.sign, cut, aligned)


def cluster_sets(
    engine: Engine, sets: ChosenSets, measure: Any, combine: str, cut: Cut, p_values: Any
) -> Clustering:
    count = len(sets.sets)
    check_count(count)
    matrix = SetMatrix(engine, sets, sets, measure, combine)
    each = np.arange(count)
    _, notes = matrix.pairwise.scores(each, each)
    items = frame_of({"id": sets.sets.ids, "name": sets.sets.names, "note": notes})
    aligned = _aligned(p_values, items, sets.sets.ids.to_pylist(), False)
    return _clustering(items, matrix.collect(), matrix.sign, cut, aligned)


def _aligned(p_values: Any, items: pd.DataFrame, texts: list[str], has_labels: bool) -> Scores | None:
    """A p-value for each item. A mapping or a Series has them by the items' labels, texts, ids or names."""
    if p_values is None:
        return None
    if isinstance(p_values, pd.Series) and not p_values.index.equals(items.index):
        if has_labels and p_values.index.is_unique and items.index.isin(p_values.index).all():
            p_values = p_values.loc[items.index]
        elif p_values.index.inferred_type == "string":
            p_values = p_values.to_dict()
    if isinstance(p_values, Mapping):
        keys = zip(texts, items["id"], items["name"], strict=True)
        by_key = {str(key).casefold(): value for key, value in p_values.items()} | dict(p_values)
        spellings = ([*own, *(str(key).casefold() for key in own)] for own in keys)
        p_values = [next((by_key[key] for key in own if key in by_key), None) for own in spellings]
        if all(value is None for value in p_values):
            raise InputError("No item has a p-value: the mapping's keys are not the items.")
    try:
        values = pd.array(list(p_values), "Float64").to_numpy(np.float64, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise InputError(f"The p-values must be numbers: {error}.") from error
    if len(values) != len(items):
        raise InputError(f"There are {len(items):,} items, and {len(values):,} p-values.")
    # A score such as -log10(p) would make the least significant item its group's representative.
    if len(outside := values[(values < 0) | (values > 1)]):
        raise InputError(f"A p-value is from 0 to 1, and {outside[0]:g} is not.")
    return values


def _clustering(
    items: pd.DataFrame, matrix: pd.DataFrame, sign: float, cut: Cut, p_values: Scores | None
) -> Clustering:
    """`items` has the `id`, `name` and `note` of each row of `matrix`. A repeated id counts once."""
    scores = matrix.to_numpy()
    has_score = ~np.isnan(scores).all(axis=1)
    if not has_score.any():
        reason = f" For example, {items['note'].iloc[0]}." if len(items) and items["note"].iloc[0] else ""
        raise InputError(f"There is nothing to cluster: no item has a score.{reason}")
    rows = np.flatnonzero(has_score & ~items["id"].duplicated().to_numpy())
    ids = pd.Index(items["id"].iloc[rows]).rename(None)
    item_of = np.where(has_score, ids.get_indexer(pd.Index(items["id"])), -1)
    if len(rows) < len(items):
        scores = scores[np.ix_(rows, rows)]
    least_p = None
    if p_values is not None:
        least_p = np.asarray(pd.Series(p_values).groupby(item_of).min().loc[0:], np.float64)
    with progress("Clustering", None):
        tree = cluster(scores, sign, cut, least_p)

    group = tree.groups[item_of]
    representative = tree.representatives[group - 1]
    found = pd.DataFrame(
        {
            "group": pd.array(group, "Int64"),
            "representative_id": items["id"].array[rows[representative]],
            "representative_name": items["name"].array[rows[representative]],
            "score": scores[item_of, representative],
        },
        items.index,
    )
    found.iloc[~has_score] = None
    groups = pd.concat([items[["id", "name"]], found, items[["note"]]], axis=1)
    labelled = pd.DataFrame(scores, ids, ids, copy=False)
    groups.attrs = labelled.attrs = matrix.attrs
    return Clustering(groups, labelled, {str(k): v for k, v in matrix.attrs.items()}, tree, rows, sign)
