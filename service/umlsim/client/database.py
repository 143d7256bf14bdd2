"""A connection to umlsim's Neo4j database: what it holds, and how to add to it."""

from collections.abc import Iterator
from typing import Any, Self

import pandas as pd

from umlsim.client.aliases import FilePath, Words
from umlsim.client.base import revision_of
from umlsim.client.mapping import MappingMethods
from umlsim.client.server import Server
from umlsim.client.taxonomy import Taxonomy
from umlsim.client.upgrading import UpgradeMethods
from umlsim.io.arguments import Paths, as_paths, as_words
from umlsim.store import inventory, runs
from umlsim_common.errors import NotFound, StaleData, UmlsimError
from umlsim_common.locations import expanded
from umlsim_cypher import catalog
from umlsim_cypher.change import changing
from umlsim_cypher.entry import TaxonomyEntry, VocabularyEntry
from umlsim_cypher.graph import Graph


def connect(
    uri: str | None = None, auth: tuple[str, str] | None = None, database: str | None = None
) -> "Database":
    """Connect to umlsim's Neo4j database.

    Parameters
    ----------
    uri : str, optional
        The address of a Neo4j of your own. By default it is `UMLSIM_URI`. Without either, umlsim uses its
        managed server, which it downloads and starts if need be.
    auth : (str, str), optional
        The user and password. By default, `NEO4J_USERNAME` and `NEO4J_PASSWORD`, or the managed server's own.
    database : str, optional
        The database's name, if it is not the server's default.

    Returns
    -------
    Database

    Raises
    ------
    ServerError
        If the server cannot be started, reached or logged in to.

    Examples
    --------
    >>> with umlsim.connect() as connection:
    ...     connection.taxonomy("hp")
    <umlsim.Taxonomy hp: 19,034 concepts of hp 2025-01-16>
    """
    return Database(Graph(uri, auth, database))


class Database(MappingMethods, UpgradeMethods):
    """A connection to the database, from `connect`. It loads, lists and drops vocabularies.

    Every change is atomic: if it fails or is interrupted, what was stored stays as it was. Threads may share
    a connection, and it can be sent to other processes.

    Examples
    --------
    >>> "hp" in db.vocabularies()["name"].tolist()
    True
    """

    def __init__(self, graph: Graph) -> None:
        self.graph = graph

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<umlsim.Database at {self.graph.uri}>"

    @property
    def server(self) -> Server | None:
        """The managed server, or None where the connection is to an outside one."""
        return Server(self.graph.managed.home) if self.graph.managed else None

    def ping(self) -> None:
        """Check that Neo4j answers. A stopped managed server is started.

        Raises
        ------
        ServerError
            If it does not.

        Examples
        --------
        >>> db.ping()
        """
        self.graph.rows("schema/format")

    def close(self) -> None:
        """Close the connection. The managed server keeps running.

        Examples
        --------
        >>> connection = umlsim.connect()
        >>> connection.close()
        """
        self.graph.close()

    def load(
        self,
        path: Paths,
        name: str | None = None,
        *,
        sources: Words | None = None,
        languages: Words | None = None,
        suppressed: bool = True,
        replace: bool = False,
        force: bool = False,
    ) -> Taxonomy:
        """Load a release of a vocabulary, and build its first taxonomy.

        Parameters
        ----------
        path : path or list of paths
            The release's files, folders or zips. The format is recognised from them.
        name : str, optional
            The name of the vocabulary and of its first taxonomy. The default is such as `mesh` or `hp`.
        sources : Words, optional
            For the UMLS: the sources to keep, such as `MSH`. By default, all.
        languages : Words, optional
            For the UMLS, the languages to keep. For SNOMED CT, the language refsets that give the names.
        suppressed : bool, default True
            For the UMLS: keep suppressed and obsolete rows, which the gloss measures use.
        replace : bool, default False
            Replace the vocabulary of this name, and drop all that was made from it.
        force : bool, default False
            Agree to lose the runs, resources and relationships of your own that this would drop.

        Returns
        -------
        Taxonomy

        Raises
        ------
        InputError
            If a file is damaged or in no known format. The message names the file and the place.
        NameInUse
            If the name is taken, and `replace` is not given.
        ConsentNeeded
            If replacing would lose something of yours, and `force` is not given.

        Examples
        --------
        >>> small = db.load("small.obo", "small")
        >>> small.similarity("S:2", "S:3", "wup")
        0.5
        """
        from umlsim.store import loading

        first = loading.load(
            self.graph,
            as_paths(path),
            name,
            sources=as_words(sources),
            languages=as_words(languages),
            suppressed=suppressed,
            replace=replace,
            force=force,
        )
        return self.taxonomy(first)

    def add_taxonomy(
        self,
        name: str,
        vocabulary: str | None = None,
        *,
        sources: Words | None = None,
        relations: Words | None = None,
        relas: Words | None = None,
        config: FilePath | None = None,
        replace: bool = False,
        force: bool = False,
    ) -> Taxonomy:
        """Build another hierarchy from the relations of a loaded vocabulary.

        Parameters
        ----------
        name : str
            The new taxonomy's name.
        vocabulary : str, optional
            The vocabulary, if several are loaded.
        sources : Words, optional
            The sources whose relations count, such as `MSH`.
        relations : Words, optional
            The relations that lead from child to parent, such as `PAR`, `RB` or `part_of`.
        relas : Words, optional
            Keep only the relations with these attributes, such as `isa`.
        config : path, optional
            A configuration file of UMLS::Similarity, in place of the three above.
        replace : bool, default False
            Replace the taxonomy of this name. With no other option, it is built again as it was defined.
        force : bool, default False
            Agree to lose the runs and resources that were made from what is replaced.

        Returns
        -------
        Taxonomy

        Examples
        --------
        >>> small = db.load("small.obo", "small")
        >>> db.add_taxonomy("strict", "small", relas="isa")
        <umlsim.Taxonomy strict: 3 concepts of small>
        """
        from umlsim.store import loading

        loading.add_taxonomy(
            self.graph,
            name,
            vocabulary,
            sources=as_words(sources),
            relations=as_words(relations),
            relas=as_words(relas),
            config=expanded(config) if config else None,
            replace=replace,
            force=force,
        )
        return self.taxonomy(name)

    def taxonomy(self, name: str | None = None) -> Taxonomy:
        """Open a taxonomy, to score concepts with it.

        Parameters
        ----------
        name : str, optional
            By default, the one chosen by `use_taxonomy`, or else the first that was built.

        Returns
        -------
        Taxonomy

        Raises
        ------
        NotFound
            If there is no such taxonomy.

        Examples
        --------
        >>> db.taxonomy("hp")
        <umlsim.Taxonomy hp: 19,034 concepts of hp 2025-01-16>
        """
        if not (name := name or self.default_taxonomy()):
            raise NotFound("Nothing is loaded yet. Run `umlsim load FILE`, or `umlsim demo`.")
        taxonomy = Taxonomy(self.graph, name)
        _ = taxonomy._engine  # an unknown name is an error here, and not at the first score
        return taxonomy

    def default_taxonomy(self) -> str | None:
        """Name the taxonomy that is used where none is named.

        Returns
        -------
        str or None
            The one chosen by `use_taxonomy`, or else the first that was built. None if nothing is loaded.

        Examples
        --------
        >>> db.default_taxonomy() == db.taxonomy().name
        True
        """
        return inventory.default_taxonomy(self.graph)

    def use_taxonomy(self, name: str) -> None:
        """Make a taxonomy the default, for everyone who uses this database.

        Parameters
        ----------
        name : str
            The taxonomy.

        Examples
        --------
        >>> db.use_taxonomy("hp")
        >>> db.taxonomy().name
        'hp'
        """
        with changing(self.graph) as change:
            change.writer.rows("catalog/use", name=catalog.pick(change.existing, TaxonomyEntry, name).name)

    def vocabularies(self) -> pd.DataFrame:
        """List the loaded vocabularies.

        Returns
        -------
        pandas.DataFrame
            Oldest first: `name`, `format`, `version`, counts of `concepts` and `relations`, and `created`.

        Examples
        --------
        >>> db.vocabularies().set_index("name").loc["hp", "version"]
        '2025-01-16'
        """
        return inventory.listing(self.graph, "vocabulary")

    def taxonomies(self) -> pd.DataFrame:
        """List the taxonomies.

        Returns
        -------
        pandas.DataFrame
            Oldest first: `name`, `vocabulary`, the `sources`, `relations` and `relas` that define it,
            counts of `concepts`, `edges` and `dropped_edges`, its `depth`, `created`, and `default`.

        Examples
        --------
        >>> print(db.taxonomies().set_index("name").loc["hp", "depth"])
        17
        """
        frame = inventory.listing(self.graph, "taxonomy")
        return frame.assign(default=frame["name"] == self.default_taxonomy())

    def overview(self) -> pd.DataFrame:
        """List each taxonomy with its release and its resources, all as they were at one moment.

        Returns
        -------
        pandas.DataFrame
            `name`, `vocabulary`, `version`, `concepts`, `revision`, and as `registered` a list with the
            `kind` and `name` of each resource.

        Raises
        ------
        StaleData
            If a taxonomy is being replaced at that moment.

        Examples
        --------
        >>> db.overview().set_index("name").loc["hp", "version"]
        '2025-01-16'
        """
        entries = catalog.entries(self.graph, *catalog.snapshot_kinds())
        versions = {entry.key: entry.version for entry in catalog.of_kind(entries, VocabularyEntry)}
        rows = []
        for taxonomy in catalog.of_kind(entries, TaxonomyEntry):
            if taxonomy.load not in versions:
                raise StaleData(f"The {taxonomy} is being replaced. Ask again.")
            own = [entry for entry in entries if entry.taxonomy == taxonomy.name]
            registered = [{"kind": entry.kind, "name": entry.name} for entry in own if entry is not taxonomy]
            release = taxonomy.vocabulary, versions[taxonomy.load]
            rows.append((taxonomy.name, *release, taxonomy.concepts, revision_of(own), registered))
        columns = ["name", "vocabulary", "version", "concepts", "revision", "registered"]
        return pd.DataFrame(rows, columns=columns)

    def runs(self) -> pd.DataFrame:
        """List the stored runs of scores.

        Returns
        -------
        pandas.DataFrame
            Oldest first: `name`, `taxonomy`, the release's `version`, the measures with their `options`, the
            number of `edges`, `how` it was made, and `created`.

        Examples
        --------
        >>> scores = hp.score(["Seizure"], ["Ataxia"], ["lin", "wup"], store="example")
        >>> print(db.runs().set_index("name").loc["example", "edges"])
        2
        """
        return inventory.listing(self.graph, "run")

    def export_run(self, name: str, version: str | None = None) -> pd.DataFrame:
        """Read a stored run back.

        Parameters
        ----------
        name : str
            The run.
        version : str, optional
            An earlier release that the run was scored in, before an `upgrade`.

        Returns
        -------
        pandas.DataFrame
            A row for each edge: `a_id`, `a_name`, `b_id`, `b_name`, `measure`, `score`, `rank` and `lcs`.

        Examples
        --------
        >>> scores = hp.score(["Seizure"], ["Ataxia"], "lin", store="example")
        >>> db.export_run("example")[["a_name", "b_name", "measure"]]
            a_name  b_name measure
        0  Seizure  Ataxia     lin
        """
        return pd.concat(self.stream_run(name, version), ignore_index=True)

    def stream_run(self, name: str, version: str | None = None) -> Iterator[pd.DataFrame]:
        """Read a stored run of any size back, a block of rows at a time.

        Parameters
        ----------
        name : str
            The run.
        version : str, optional
            An earlier release that the run was scored in, before an `upgrade`.

        Returns
        -------
        iterator of pandas.DataFrame
            The rows of `export_run`.

        Examples
        --------
        >>> scores = hp.score(["Seizure"], ["Ataxia"], "lin", store="example")
        >>> sum(len(block) for block in db.stream_run("example"))
        1
        """
        if version is None:
            return runs.export(self.graph, name)
        from umlsim.store.upgrading import history

        return history.export(self.graph, name, version)

    def drop_vocabulary(self, name: str, *, force: bool = False) -> None:
        """Delete a vocabulary, with its taxonomies and all that was made from them.

        Parameters
        ----------
        name : str
            The vocabulary.
        force : bool, default False
            Agree to lose your runs and resources, and your own relationships to its concepts.

        Raises
        ------
        ConsentNeeded
            If something of yours would be lost, and `force` is not given.

        Examples
        --------
        >>> small = db.load("small.obo", "small")
        >>> db.drop_vocabulary("small")
        """
        inventory.drop(self.graph, "vocabulary", name, force=force)

    def drop_taxonomy(self, name: str, *, force: bool = False) -> None:
        """Delete a taxonomy and all that was made from it. Its vocabulary stays.

        Parameters
        ----------
        name : str
            The taxonomy.
        force : bool, default False
            Agree to lose the runs and resources that you made from it.

        Examples
        --------
        >>> small = db.load("small.obo", "small")
        >>> db.drop_taxonomy("small")
        """
        inventory.drop(self.graph, "taxonomy", name, force=force)

    def drop_run(self, name: str, *, force: bool = False) -> None:
        """Delete a stored run.

        Parameters
        ----------
        name : str
            The run.
        force : bool, default False
            Agree to lose whatever of yours depends on it.

        Examples
        --------
        >>> scores = hp.score(["Seizure"], ["Ataxia"], store="example")
        >>> db.drop_run("example")
        """
        inventory.drop(self.graph, "run", name, force=force)

    def cypher(self, query: str, parameters: dict[str, Any] | None = None, /, **named: Any) -> pd.DataFrame:
        """Run a Cypher query of your own. It may write.

        Parameters
        ----------
        query : str
            The query. Give values as `$parameters`, and never paste them into its text.
        parameters : dict, optional
            The parameters' values.
        **named : Any
            More values, by keyword.

        Returns
        -------
        pandas.DataFrame
            The query's columns and rows.

        Examples
        --------
        >>> db.cypher("MATCH (c:Concept {vocabulary: 'hp', id: $id}) RETURN c.name AS name", id="HP:0001250")
              name
        0  Seizure
        """
        columns, rows = self.graph.cypher(query, (parameters or {}) | named)
        cells = {column: pd.Series([row[i] for row in rows]) for i, column in enumerate(columns)}
        return pd.DataFrame(cells, columns=columns)

    def browser_link(self, query: str | None = None) -> str:
        """Make the address that opens Neo4j Browser on this database. It never holds the password.

        Parameters
        ----------
        query : str, optional
            Cypher to have ready in the editor, such as that of `Taxonomy.pair_query`.

        Returns
        -------
        str

        Examples
        --------
        >>> "/browser/" in db.browser_link(hp.pair_query("Myopia", "Astigmatism"))
        True
        """
        from umlsim_cypher.browser import browser_link

        return browser_link(self.graph, query)

    def py2neo(self) -> Any:
        """Open the same database with py2neo, which the extra `py2neo` installs.

        Returns
        -------
        py2neo.Graph

        Examples
        --------
        >>> db.py2neo().evaluate("RETURN 1 + 1")
        2
        """
        try:
            import py2neo
        except ImportError as error:
            raise UmlsimError("py2neo is not installed. Install umlsim with its extra `py2neo`.") from error
        self.graph.stored_format()  # an unpickled copy learns its address and password by connecting
        return py2neo.Graph(self.graph.uri, auth=self.graph.auth, name=self.graph.database)
