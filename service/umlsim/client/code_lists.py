"""The methods of `Taxonomy` that go down the hierarchy, and that work on lists of codes."""

import os
from collections.abc import Iterable
from itertools import chain
from numbers import Integral
from typing import cast

import pandas as pd

from umlsim.arrays.strings import as_text
from umlsim.client.aliases import ConceptLike, Concepts, FilePath, MeasureLike
from umlsim.client.base import TaxonomyBase
from umlsim.client.defaults import DEFAULT_MEASURE
from umlsim.client.hierarchy import Concept
from umlsim.code_lists import browsing, expanding, rolling_up
from umlsim.code_lists.patterns import is_pattern, split_cells, with_patterns_filled
from umlsim.io.listed_codes import codes_in
from umlsim.io.source import is_file
from umlsim.scoring.engine import Engine
from umlsim.scoring.naming import Code, read_code, read_codes
from umlsim_common.errors import InputError, UnknownConcept

CodeList = ConceptLike | Concepts | FilePath
"""One concept, several, or a file of them."""


def _codes_by_cell(
    engine: Engine, given: CodeList, source: str | None, *, as_top: bool, patterns: bool = False
) -> list[list[Code]]:
    """In a list, an unknown code costs its own row. Alone, it is an error."""
    if isinstance(given, os.PathLike) or (isinstance(given, str) and is_file(given)):
        from umlsim.io.reading import read_code_list, read_coded_table

        knows = engine.lexicon.knows_codes_of(source)
        if as_top:
            given = read_code_list(given, lambda cell: knows(cell) or (patterns and is_pattern(cell)))
        else:  # every row, blank or not, so that the result lines up with the file
            table, column = read_coded_table(given, knows)
            given = table[column].tolist()
    is_list = isinstance(given, Iterable) and not isinstance(given, str)
    codes = read_codes(engine, cast(Concepts, given) if is_list else [as_text(given)], source, as_top=as_top)
    cells = split_cells(engine, codes, source, as_top=as_top)
    if patterns:
        cells = with_patterns_filled(engine, cells, source)
    if is_list or any(code.id for code in cells[0]):
        return cells
    return [[read_code(engine, given, source, as_top=as_top)]]


class CodeListMethods(TaxonomyBase):
    def descendants(self, concept: ConceptLike) -> list[Concept]:
        """List a concept and everything under it.

        In MeSH this follows the tree numbers, as PubMed does. A tree number gives that one branch.

        Parameters
        ----------
        concept : ConceptLike
            An id, a code or a term that names one concept.

        Returns
        -------
        list of Concept
            The concept itself, then each descendant once, nearest first. Empty if it is outside the taxonomy.

        Raises
        ------
        UnknownConcept
            If it names no concept.
        InputError
            If it names several.
        StaleData
            If MeSH was loaded by umlsim 0.1, which did not store the tree numbers.

        Examples
        --------
        >>> [concept.name for concept in hp.descendants("Myopia")[:2]]
        ['Myopia', 'High myopia']
        """
        engine = self._engine
        text = as_text(concept)
        if (is_pattern(text) or codes_in(text)) and not read_codes(engine, [text], as_top=True)[0].id:
            raise UnknownConcept(f"{text!r} is not one concept. For a pattern or several codes, use expand.")
        (rows,) = expanding.descendants_of(engine, [read_code(engine, concept, as_top=True)])
        return [Concept(row["id"], row["name"], row["depth"], row["steps"]) for row in rows]

    def children(self, concept: ConceptLike | None = None) -> pd.DataFrame:
        """List the concepts just under one, to browse the hierarchy.

        Parameters
        ----------
        concept : ConceptLike, optional
            An id, a code or a term that names one concept. By default, the root.

        Returns
        -------
        pandas.DataFrame
            By name: `id`, `name`, in MeSH its `tree_number`, how many `children` it has, and the `code` that
            lists them. `attrs["lineage"]` has the codes on one way from the root down to `concept`.

        Examples
        --------
        >>> hp.children("Myopia")["name"].tolist()
        ['Axial myopia', 'High myopia', 'Latent myopia', 'Mild myopia', 'Moderate myopia']
        """
        engine = self._engine
        top = engine.snapshot.entry.root if concept is None else concept
        return browsing.children(engine, read_code(engine, top, as_top=True))

    def expand(
        self,
        concepts: CodeList,
        similar: float | None = None,
        measure: MeasureLike = DEFAULT_MEASURE,
        *,
        descendants: bool = True,
        source: str | None = None,
    ) -> pd.DataFrame:
        """Widen a code list with its descendants and, if asked, with near concepts.

        Parameters
        ----------
        concepts : ConceptLike, list of ConceptLike, or path
            One concept, several, or a file of them. A cell may list codes: `I21, I22`. ICD-10 codes may be
            patterns: `I22.*` or `E10-E11`.
        similar : float, optional
            Also add every concept that scores at least this against a listed one. For a distance, at most.
        measure : str or callable, default "lin"
            The measure for `similar`.
        descendants : bool, default True
            Whether to add what is under the listed concepts. In MeSH this follows the tree numbers.
        source : str, optional
            The concepts are bare codes of this source, such as `ICD10CM`.

        Returns
        -------
        pandas.DataFrame
            Each concept once: `id`, `name`, and its `reason`, which is `listed`, `descendant` or `similar`.
            `concept` is the listed text that brought it in, and `steps` or `score` says how close that is.
            A text that names no concept, or several, has the reason `unknown`, no id, and a `note`.

        Examples
        --------
        >>> codes = hp.expand(["Myopia", "Astigmatism"], similar=0.9)
        >>> codes["reason"].unique().tolist()
        ['listed', 'descendant', 'similar']
        """
        engine = self._engine
        cells = _codes_by_cell(engine, concepts, source, as_top=True, patterns=True)
        return expanding.expand(engine, list(chain.from_iterable(cells)), descendants, similar, measure)

    def roll_up(
        self,
        concepts: CodeList,
        to: CodeList | None = None,
        *,
        depth: int | None = None,
        source: str | None = None,
    ) -> pd.DataFrame:
        """Find the categories that each code falls under.

        In MeSH this follows the tree numbers, and a supplementary record is under its headings.

        Parameters
        ----------
        concepts : ConceptLike, list of ConceptLike, or path
            One concept, several, or a file of them. A cell may list codes: `I21, I22`.
        to : ConceptLike, list of ConceptLike, or path, optional
            The categories. A category is under itself.
        depth : int, optional
            In place of `to`: the categories are the concepts at this depth, where the root has depth 1.
            In MeSH, the top headings such as `C14` have depth 3. A code above that depth stands for itself.
        source : str, optional
            `concepts` are bare codes of this source, such as `ICD10CM`.

        Returns
        -------
        pandas.DataFrame
            A row for each code and each category above it, in the order given: `concept`, `id`, `name`,
            `category_id`, `category_name` and `note`. A code with no category keeps one row, whose note says
            why. The index is the code's position, or its label in a Series.

        Examples
        --------
        >>> hp.roll_up(["Myopia", "Seizure"], depth=3)["category_name"].tolist()
        ['Abnormality of the eye', 'Abnormality of the nervous system']
        """
        if (to is None) == (depth is None):
            raise InputError("Give either the categories to roll up to, or a depth.")
        engine = self._engine
        levels = engine.snapshot.entry.depth
        if depth is not None and (not isinstance(depth, Integral) or not 1 <= depth <= levels):
            raise InputError(f"The depth is a whole number from 1, the root, to {levels}, not {depth!r}.")
        category_cells = [] if to is None else _codes_by_cell(engine, to, None, as_top=True)
        categories = list(chain.from_iterable(category_cells))
        if to is not None and not categories:
            raise InputError("There are no categories to roll up to.")
        cells = _codes_by_cell(engine, concepts, source, as_top=False)
        frame = rolling_up.roll_up(engine, cells, categories, None if depth is None else int(depth))
        if isinstance(concepts, pd.Series):
            frame.index = concepts.index[frame.index]
        return frame
