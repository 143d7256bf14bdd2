"""A connection to umlsim's Neo4j database: what it holds, and how to add to it."""

import os
from collections.abc import Sequence
from typing import Any, Self

import pandas as pd

from umlsim.client.taxonomy import Taxonomy
from umlsim.io.arguments import Paths, as_paths, as_words
from umlsim.store import inventory, runs
from umlsim_common.errors import NotFound, UmlsimError
from umlsim_common.locations import expanded
from umlsim_cypher import catalog
from umlsim_cypher.change import changing
from umlsim_cypher.entry import TaxonomyEntry
from umlsim_cypher.graph import Graph


def connect(
    uri: str | None = None, auth: tuple[str, str] | None = None, database: str | None = None
) -> "Database":
    """Connect to the server at `uri` or `UMLSIM_URI`, or else to the managed one, starting it if need be."""
    return Database(Graph(uri, auth, database))


class Database:
    """A call's `force` agrees to lose what a user stored or added that stands in its way."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<umlsim.Database at {self.graph.uri}>"

    def close(self) -> None:
        """Close the connection. The managed server runs on."""
        self.graph.close()

    def load(
        self,
        path: Paths,
        name: str | None = None,
        *,
        sources: str | Sequence[str] | None = None,
        languages: str | Sequence[str] | None = None,
        suppressed: bool = True,
        replace: bool = False,
        force: bool = False,
    ) -> Taxonomy:
        """Load a release from one or more files or folders, and return its first taxonomy."""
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
        sources: str | Sequence[str] | None = None,
        relations: str | Sequence[str] | None = None,
        relas: str | Sequence[str] | None = None,
        config: str | os.PathLike[str] | None = None,
        replace: bool = False,
        force: bool = False,
    ) -> Taxonomy:
        """Build another view of a hierarchy. With `replace` alone, rebuild one as it was defined."""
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
        """A taxonomy by name, or the default one."""
        if not (name := name or inventory.default_taxonomy(self.graph)):
            raise NotFound("Nothing is loaded yet. Run `umlsim load FILE`, or `umlsim demo`.")
        taxonomy = Taxonomy(self.graph, name)
        _ = taxonomy._engine  # an unknown name is an error here, and not at the first score
        return taxonomy

    def use_taxonomy(self, name: str) -> None:
        """Make a taxonomy the default, for everyone who uses this database."""
        with changing(self.graph) as change:
            change.writer.rows("catalog/use", name=catalog.pick(change.existing, TaxonomyEntry, name).name)

    def vocabularies(self) -> pd.DataFrame:
        return inventory.listing(self.graph, "vocabulary")

    def taxonomies(self) -> pd.DataFrame:
        frame = inventory.listing(self.graph, "taxonomy")
        return frame.assign(default=frame["name"] == inventory.default_taxonomy(self.graph))

    def runs(self) -> pd.DataFrame:
        return inventory.listing(self.graph, "run")

    def export_run(self, name: str) -> pd.DataFrame:
        """A run's edges: `a_id`, `a_name`, `b_id`, `b_name`, `measure`, `score`, `rank` and `lcs`."""
        return pd.concat(runs.export(self.graph, name), ignore_index=True)

    def drop_vocabulary(self, name: str, *, force: bool = False) -> None:
        inventory.drop(self.graph, "vocabulary", name, force=force)

    def drop_taxonomy(self, name: str, *, force: bool = False) -> None:
        inventory.drop(self.graph, "taxonomy", name, force=force)

    def drop_run(self, name: str, *, force: bool = False) -> None:
        inventory.drop(self.graph, "run", name, force=force)

    def cypher(self, query: str, parameters: dict[str, Any] | None = None, /, **named: Any) -> pd.DataFrame:
        """Run your own Cypher, with values as parameters."""
        columns, rows = self.graph.cypher(query, (parameters or {}) | named)
        cells = {column: pd.Series([row[i] for row in rows]) for i, column in enumerate(columns)}
        return pd.DataFrame(cells, columns=columns)

    def py2neo(self) -> Any:
        """A py2neo `Graph` on the same database."""
        try:
            import py2neo
        except ImportError as error:
            raise UmlsimError("py2neo is not installed. Install umlsim with its extra `py2neo`.") from error
        self.graph.stored_format()  # an unpickled copy learns its address and password by connecting
        return py2neo.Graph(self.graph.uri, auth=self.graph.auth, name=self.graph.database)
