"""Whether a snapshot still matches the database."""

from contextlib import suppress

from umlsim.snapshot.cache import cache_folder, evict_other_versions
from umlsim.snapshot.taxonomy import Snapshot
from umlsim_common.errors import StaleData
from umlsim_cypher import catalog, kept
from umlsim_cypher.entry import TaxonomyEntry
from umlsim_cypher.graph import Graph, Runner


def check_edges(graph: Graph, taxonomy: TaxonomyEntry) -> None:
    """Raise if the IS_A edges were edited by hand. The checksum is recomputed only after a write."""
    bookmark = graph.bookmark()
    checked = cache_folder(taxonomy.key) / "checked"
    with suppress(FileNotFoundError):
        if checked.read_text(encoding="utf-8") == bookmark:
            return
    # The database changed, perhaps from another home, which cannot delete this home's stale snapshots.
    kept.delete_outdated_snapshots(graph)
    evict_other_versions()
    if not has_its_edges(graph, taxonomy):
        raise StaleData(
            f"The IS_A edges of the {taxonomy} were changed by hand. "
            f"Rebuild it: umlsim taxonomy add {taxonomy.name} --replace"
        )
    checked.parent.mkdir(parents=True, exist_ok=True)
    checked.write_text(bookmark, encoding="utf-8")


def has_its_edges(graph: Graph, taxonomy: TaxonomyEntry) -> bool:
    """Whether the taxonomy's IS_A edges are as they were built."""

    def checksum(stored: TaxonomyEntry) -> str:
        return str(graph.row("taxonomy/checksum", load=stored.load, taxonomy=stored.stored_name)["checksum"])

    return catalog.read_consistently(graph, taxonomy, checksum) == taxonomy.checksum


def is_current(runner: Runner, snapshot: Snapshot) -> bool:
    """Whether the database still has the snapshot's entries, with their data under the same names."""
    kinds = [one.kind for one in catalog.snapshot_kinds()]
    found = runner.row("catalog/keys", taxonomy=snapshot.name, kinds=kinds)["stored"]
    return dict(found) == {entry.key: entry.stored_name for entry in snapshot.entries}
