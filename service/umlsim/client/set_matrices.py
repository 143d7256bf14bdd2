"""The methods of `Taxonomy` that score all sets against all."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import pandas as pd

from umlsim.client.aliases import Aspect, Combine, FilePath, MeasureLike, NamedSets, Words
from umlsim.client.base import TaxonomyBase
from umlsim.client.defaults import DEFAULT_MEASURE, DEFAULT_NEAREST_SETS
from umlsim.scoring.edges import Edges
from umlsim_common.errors import InputError

if TYPE_CHECKING:
    from umlsim.scoring.set_matrix import SetMatrix


class SetMatrixMethods(TaxonomyBase):
    def set_matrix(
        self,
        sets: NamedSets,
        measure: MeasureLike = DEFAULT_MEASURE,
        combine: Combine = "bma",
        *,
        against: "NamedSets | None" = None,
        only: Iterable[str] | None = None,
        k: int | None = None,
        above: float | None = None,
        labels: Literal["id", "name"] = "id",
        store: str | None = None,
        replace: bool = False,
        source: str | None = None,
        aspect: Aspect | None = None,
        evidence: Words | None = None,
        prefix: Words | None = None,
    ) -> pd.DataFrame:
        """Score every set against every other, such as all genes or all patients.

        Parameters
        ----------
        sets : str, path, mapping, pandas.Series or table
            A stored collection's name, or anything that `add_sets` takes.
        measure : str, default "lin"
            The measure that scores two members, with its options.
        combine : {"bma", "pooled", "max", "average", "simui", "simgic"}, default "bma"
            How the members' scores become one. `bma` is the best-match average.
        against : str, path, mapping, pandas.Series or table, optional
            Other sets, for the columns. `aspect`, `evidence` and `prefix` then apply to these.
        only : list of str, optional
            Use only those of `sets` that have these ids, names or gene symbols, in this order.
        k : int, optional
            Give only each set's nearest other sets, this many. Ties go to the smaller id.
        above : float, optional
            Give only the pairs that are closer than this.
        labels : {"id", "name"}, default "id"
            What stands for a set. A gene's name is its symbol.
        store : str, optional
            Keep each set's `k` nearest, by default ten, as SIMILAR_TO edges of a run with this name.
            The sets must be stored. With `k`, the matrix is never held, and so may have any size.
        replace : bool, default False
            Replace a run of that name.
        source : str, optional
            The members are bare codes of this source.
        aspect : {"BP", "MF", "CC", "all"}, optional
            The part of GO to use. A file with several aspects needs one, or `all` to pool them.
        evidence : str or sequence of str, optional
            The evidence codes to use, as in `"IDA,IMP"` or `"experimental"`. `"-IEA"` uses all but IEA.
        prefix : str or sequence of str, optional
            Use only the sets whose ids have this prefix, such as `"OMIM"`.

        Returns
        -------
        pandas.DataFrame
            The square matrix, which is null where a set has no known member. With `above`, a long table of
            `a`, `b` and `score`. With `k`, one of `a`, `b`, `rank` and `score`.

        Raises
        ------
        LimitExceeded
            If the result is too large to hold. `write_set_matrix` takes any size.

        Examples
        --------
        >>> patients = {"one": ["Myopia"], "two": ["Seizure"], "three": ["Myopia", "Ataxia"]}
        >>> hp.set_matrix(patients).shape
        (3, 3)
        >>> hp.set_matrix(patients, k=1)["b"].tolist()
        ['three', 'three', 'one']
        """
        selection = {"source": source, "aspect": aspect, "evidence": evidence, "prefix": prefix}
        matrix = self._set_matrix(sets, against, only, measure, combine, labels, **selection)
        if store is not None:
            from umlsim.store import set_runs

            nearest = DEFAULT_NEAREST_SETS if k is None else k
            edges = set_runs.store(self.graph, matrix, store, nearest, above, replace)
            if k is not None:
                return matrix.nearest_frame(edges)
        if k is not None:
            return matrix.nearest_frame(Edges.concat(matrix.nearest_parts(k, above)))
        return matrix.collect() if above is None else matrix.cells_above(above)

    def write_set_matrix(
        self,
        output: FilePath | None,
        sets: NamedSets,
        measure: MeasureLike = DEFAULT_MEASURE,
        combine: Combine = "bma",
        *,
        against: "NamedSets | None" = None,
        only: Iterable[str] | None = None,
        k: int | None = None,
        above: float | None = None,
        labels: Literal["id", "name"] = "id",
        format: str | None = None,
        source: str | None = None,
        aspect: Aspect | None = None,
        evidence: Words | None = None,
        prefix: Words | None = None,
    ) -> pd.Index:
        """Stream a matrix of sets of any size to a file, with memory that does not grow with it.

        Parameters
        ----------
        output : path or None
            `.npy` is the bare square; `.csv`, `.tsv` and `.xlsx` are square with labels; `.parquet` and
            `.json` are long tables, as is anything with `k` or `above`. None is standard output.
        sets : str, path, mapping, pandas.Series or table
            A stored collection's name, or anything that `add_sets` takes.
        measure : str, default "lin"
            The measure that scores two members, with its options.
        combine : {"bma", "pooled", "max", "average", "simui", "simgic"}, default "bma"
            How the members' scores become one. `bma` is the best-match average.
        against : str, path, mapping, pandas.Series or table, optional
            Other sets, for the columns. `aspect`, `evidence` and `prefix` then apply to these.
        only : list of str, optional
            Use only those of `sets` that have these ids, names or gene symbols, in this order.
        k : int, optional
            Give only each set's nearest other sets, this many. Ties go to the smaller id.
        above : float, optional
            Give only the pairs that are closer than this.
        labels : {"id", "name"}, default "id"
            What stands for a set. A gene's name is its symbol.
        format : str, optional
            The kind of table, if the file's suffix does not say.
        source : str, optional
            The members are bare codes of this source.
        aspect : {"BP", "MF", "CC", "all"}, optional
            The part of GO to use. A file with several aspects needs one, or `all` to pool them.
        evidence : str or sequence of str, optional
            The evidence codes to use, as in `"IDA,IMP"` or `"experimental"`. `"-IEA"` uses all but IEA.
        prefix : str or sequence of str, optional
            Use only the sets whose ids have this prefix, such as `"OMIM"`.

        Returns
        -------
        pandas.Index
            The labels of the rows, in order, which a `.npy` file cannot hold.

        Examples
        --------
        >>> hp.write_set_matrix("patients.npy", {"one": ["Myopia"], "two": ["Seizure"]}).tolist()
        ['one', 'two']
        """
        from umlsim.io.writing import write_blocks

        selection = {"source": source, "aspect": aspect, "evidence": evidence, "prefix": prefix}
        matrix = self._set_matrix(sets, against, only, measure, combine, labels, **selection)
        path = None if output is None else Path(output)
        if k is None:
            matrix.write(path, above, format)
        elif path and path.suffix.lower() == ".npy":
            raise InputError("A .npy file holds every cell. Write to .parquet to keep only the nearest.")
        else:
            write_blocks(map(matrix.nearest_frame, matrix.nearest_parts(k, above)), format, path)
        row_labels: pd.Index[str] = pd.Index(matrix.row_labels.to_pylist(), dtype="str")
        return row_labels

    def _set_matrix(
        self,
        sets: NamedSets,
        against: "NamedSets | None",
        only: Iterable[str] | None,
        measure: MeasureLike,
        combine: Combine,
        labels: str,
        **selection: Any,
    ) -> "SetMatrix":
        from umlsim.resources.sets.opening import open_beside, open_sets
        from umlsim.scoring.set_matrix import ChosenSets, SetMatrix

        engine = self._engine
        if against is None:
            rows = columns = ChosenSets.of(open_sets(engine.snapshot, sets, **selection), only)
        else:
            columns = ChosenSets.of(open_sets(engine.snapshot, against, **selection))
            rows = ChosenSets.of(open_beside(engine.snapshot, sets, columns.whole, selection["source"]), only)
        return SetMatrix(engine, rows, columns, measure, combine, labels)
