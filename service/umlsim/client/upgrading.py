"""The methods of `Database` for moving to a new release."""

from collections.abc import Mapping

import pandas as pd

from umlsim.client.aliases import FilePath, Words
from umlsim.io.arguments import Paths, as_paths, as_words
from umlsim_cypher.graph import Graph


class UpgradeMethods:
    graph: Graph

    def upgrade(
        self,
        path: Paths,
        vocabulary: str | None = None,
        dry_run: bool = False,
        *,
        successors: Mapping[str, str] | None = None,
        sources: Words | None = None,
        languages: Words | None = None,
        suppressed: bool | None = None,
        force: bool = False,
    ) -> pd.DataFrame:
        """Replace a vocabulary by a new release, and carry over all that was made from it, in one change.

        Your own relationships, labels and properties move to the new concepts, through merged and retired
        ids. Taxonomies, ICs, glosses, collections, corpora and vectors are made again or carried. Runs are
        scored again, and keep their earlier scores.

        Parameters
        ----------
        path : path or list of paths
            The files, folders or zips of the new release.
        vocabulary : str, optional
            The vocabulary to upgrade. By default the only one, or the one that has the release's own name.
        dry_run : bool, default False
            Only report. Nothing is written.
        successors : mapping of str to str, optional
            The new id that takes over from an old one, where the release names none or several.
        sources, languages : str or list of str, optional
            As for `load`. By default, as the old release was loaded.
        suppressed : bool, optional
            As for `load`. By default, as the old release was loaded.
        force : bool, default False
            Agree to lose what cannot be carried.

        Returns
        -------
        pandas.DataFrame
            What becomes of each thing: `kind`, `name`, `action`, `count`, `id` and `note`. What cannot be
            carried has the action `lost`. `id` is the old concept, where a row concerns one.

        Raises
        ------
        ConsentNeeded
            If something would be lost, and `force` is not given. Nothing is changed.

        Examples
        --------
        >>> small = db.load("small.obo")
        >>> new_term = "[Term]\\nid: S:4\\nis_a: S:2\\n"
        >>> _ = Path("next.obo").write_text(Path("small.obo").read_text() + new_term)
        >>> db.upgrade("next.obo", vocabulary="small")[["kind", "name", "action", "count"]]
                 kind   name    action  count
        0  vocabulary  small  upgraded   <NA>
        1    concepts  small     added      1
        2    taxonomy  small   rebuilt   <NA>
        """
        from umlsim.store.upgrading.upgrade import Request, upgrade

        request = Request(
            paths=as_paths(path),
            vocabulary=vocabulary,
            successors={} if successors is None else dict(successors),
            sources=as_words(sources),
            languages=as_words(languages),
            suppressed=suppressed,
        )
        return upgrade(self.graph, request, dry_run, force)

    def diff(
        self,
        before: FilePath | None = None,
        after: FilePath | None = None,
        *,
        run: str | None = None,
        k: int | None = None,
    ) -> pd.DataFrame:
        """List what changed between two releases: their concepts, or the scores of a run.

        Parameters
        ----------
        before, after : str or path, optional
            Each is the name of a loaded vocabulary, or the path of a release, which is only read. Without
            `after`, the result is what the last `upgrade` of `before` changed.
        run : str, optional
            Compare this run's scores. Alone, it gives what the last `upgrade` changed. With two loaded
            vocabularies, the run is that of `before`, and its pairs are scored in `after`.
        k : int, optional
            Return only this many rows.

        Returns
        -------
        pandas.DataFrame
            A row per change: `id`, `change`, `before` and `after`. The change is `added`, `retired`,
            `merged`, `renamed` or `moved`.

            With `run`, a row per score that changed, the largest change first: `a_id`, `a_name`, `b_id`,
            `b_name`, `measure`, `before`, `after`, `change` and `why`.

            `attrs` names the two releases.

        Examples
        --------
        >>> small = db.load("small.obo")
        >>> _ = Path("next.obo").write_text(Path("small.obo").read_text().replace("term S:3", "third"))
        >>> db.diff("small", "next.obo")
            id   change    before  after
        0  S:3  renamed  term S:3  third
        """
        from umlsim.store.upgrading.differences import diff

        return diff(self.graph, before, after, run, k)
