"""Choosing a taxonomy and looking terms up as the Perl package UMLS::Similarity does."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from umlsim.arrays.compiled import every_pair
from umlsim.arrays.frames import frame_of
from umlsim.client.aliases import FilePath, MeasureName
from umlsim.client.database import Database
from umlsim.client.measures import parse_measure
from umlsim.client.taxonomy import Taxonomy
from umlsim.scoring.notes import member_notes, report
from umlsim.scoring.senses import best_block, best_pairs, with_free_text
from umlsim.text.senses import UNKNOWN
from umlsim.text.sources import within_sources
from umlsim_common.errors import NameInUse
from umlsim_common.progress import note
from umlsim_cypher import catalog
from umlsim_cypher.entry import TaxonomyEntry, VocabularyEntry
from umlsim_loader.config import Config, Selection
from umlsim_loader.selection import Recipe, config_recipe

PERLS_DEFAULT = Recipe(["MSH"])


def perl_taxonomy(db: Database, config: FilePath | None = None, vocabulary: str | None = None) -> Taxonomy:
    """Open the taxonomy that UMLS::Similarity would use. It is built if none has the same links.

    Parameters
    ----------
    db : Database
        The connection.
    config : path, optional
        A config file with SAB, REL or RELA lines. Without one the taxonomy is MeSH's, or the first that was
        built where the vocabulary has no links of MeSH.
    vocabulary : str, optional
        By default, that of the default taxonomy.

    Returns
    -------
    Taxonomy

    Examples
    --------
    >>> umlsim.perl_taxonomy(db, vocabulary="hp").name
    'hp'
    """
    default = db.taxonomy()
    entries = catalog.entries(db.graph, VocabularyEntry, TaxonomyEntry)
    release = catalog.pick(entries, VocabularyEntry, vocabulary or default.provenance()["vocabulary"])
    built = [entry for entry in catalog.of_kind(entries, TaxonomyEntry) if entry.load == release.load]
    built.sort(key=lambda entry: entry.name != default.name)
    recipe = config_recipe(release, Path(config)) if config else PERLS_DEFAULT
    links = set(recipe.kinds(release))
    if not links and not config and built:
        return db.taxonomy(built[0].name)
    for entry in built:
        if set(Recipe.of(entry).kinds(release)) == links:
            return default if entry.name == default.name else db.taxonomy(entry.name)

    digest = hashlib.sha256(f"{release.name!r}{sorted(links)!r}".encode()).hexdigest()
    name = f"perl_{digest[:10]}"
    note(f"Building the taxonomy {name!r}, which later runs will reuse.")
    with suppress(NameInUse):  # another run got there first
        db.add_taxonomy(
            name, release.name, sources=recipe.sources, relations=recipe.relations, relas=recipe.relas
        )
    return db.taxonomy(name)


class PerlLookup:
    """Texts that are looked up once as UMLS::Similarity does it, and then scored by their positions.

    A term names every concept that has it in any letter case. In the UMLS it counts only if a source that
    the measure reads has it.

    Parameters
    ----------
    taxonomy : Taxonomy
        The taxonomy to score in.
    texts : list of str
        Ids, codes or terms.
    measure : str
        The measure, with its options.
    config : umlsim.io.config.Config, optional
        A config file's contents. Its SABDEF chooses the sources for a gloss measure.

    Attributes
    ----------
    known : numpy.ndarray of bool
        For each text, whether it names a concept or the measure reads it as free text.

    Examples
    --------
    >>> umlsim.PerlLookup(hp, ["myopia", "no such thing"], "path").known.tolist()
    [True, False]
    """

    def __init__(
        self, taxonomy: Taxonomy, texts: Iterable[str], measure: MeasureName, config: Config | None = None
    ) -> None:
        self._engine = engine = taxonomy._engine
        senses = engine.lexicon.senses(texts, every_sense=True)
        sources = self._sources(measure, config or Config())
        if sources and engine.vocabulary.entry.is_metathesaurus:
            senses = within_sources(engine.lexicon, senses, sources)
        self._scorer, (self._senses,) = with_free_text(engine.scorer(measure), senses)
        self.known: NDArray[np.bool_] = self._senses.codes != UNKNOWN

    def _sources(self, measure: MeasureName, config: Config) -> Selection | None:
        parsed = parse_measure(measure)
        if parsed.group in ("taxonomy", "IC"):
            return Selection(tuple(self._engine.snapshot.entry.sources))
        return config.sabdef if "gloss" in parsed.takes else None

    def pairs(self, a: ArrayLike, b: ArrayLike, all_senses: ArrayLike = False) -> pd.DataFrame:
        """Score pairs of the texts.

        Parameters
        ----------
        a, b : array of int
            Each pair's positions among the texts.
        all_senses : bool or array of bool, default False
            Give a row for each combination of senses, and not only the closest: for all pairs, or for each.

        Returns
        -------
        pandas.DataFrame
            The positions `a` and `b`, the senses `a_id` and `b_id`, and the `score`.

        Examples
        --------
        >>> umlsim.PerlLookup(hp, ["myopia", "astigmatism"], "path").pairs([0], [1]).round(2)
           a  b        a_id        b_id  score
        0  0  1  HP:0000545  HP:0000483   0.33
        """
        senses = self._senses
        a = np.asarray(a, np.int64)
        b = np.asarray(b, np.int64)
        a_codes = senses.codes[a]
        b_codes = senses.codes[b]
        if np.any(all_senses):
            closest = best_pairs(self._scorer, senses, senses, (a_codes, b_codes))
            a_starts, a_senses = senses.spread(np.where(all_senses, a_codes, closest.a))
            b_starts, b_senses = senses.spread(np.where(all_senses, b_codes, closest.b))
            combinations = np.diff(a_starts) * np.diff(b_starts)
            a = a.repeat(combinations)
            b = b.repeat(combinations)
            a_codes, b_codes = every_pair(a_starts, a_senses, b_starts, b_senses)
        scored = best_pairs(self._scorer, senses, senses, (a_codes, b_codes))
        ids_of = self._engine.vocabulary.ids_of
        return frame_of(
            {"a": a, "b": b, "a_id": ids_of(scored.a), "b_id": ids_of(scored.b), "score": scored.scores}
        )

    def matrix(self, rows: ArrayLike, columns: ArrayLike) -> NDArray[np.float64]:
        """Score some of the texts against others, each cell by its closest senses.

        Parameters
        ----------
        rows, columns : array of int
            Positions among the texts.

        Returns
        -------
        numpy.ndarray
            NaN where there is no score.

        Examples
        --------
        >>> umlsim.PerlLookup(hp, ["myopia", "astigmatism"], "path").matrix([0], [0, 1]).round(2).tolist()
        [[1.0, 0.33]]
        """
        codes = self._senses.codes
        chosen = codes[np.asarray(rows, np.int64)], codes[np.asarray(columns, np.int64)]
        return best_block(self._scorer, self._senses, self._senses, chosen)

    def report(self) -> None:
        """Warn of the texts that are unknown or ambiguous, or that the measure cannot score.

        Examples
        --------
        >>> umlsim.PerlLookup(hp, ["myopia"], "path").report()
        """
        report(member_notes(self._engine, self._scorer, self._senses))
