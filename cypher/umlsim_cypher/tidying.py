"""Cleanup after a change, or after a writer that died. Nothing here changes what readers see."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from umlsim_common.errors import ServerError
from umlsim_common.progress import note, progress
from umlsim_cypher import catalog, handover, kept, storage
from umlsim_cypher.entry import Entry, VocabularyEntry, new_key
from umlsim_cypher.writer import Writer


def tidy(writer: Writer) -> None:
    """Delete every draft, and move entries that are stored under a temporary name to their own name.

    A step that fails is left for the next writer. This raises only if the server or the lease is lost.
    """
    drafts = catalog.drafts(writer)
    vocabularies = catalog.of_kind(drafts, VocabularyEntry)
    if not _hand_over(writer, vocabularies):
        return
    dropped_loads = {vocabulary.load for vocabulary in vocabularies}
    for draft in drafts:
        with _deferring_failure(writer, draft), progress(f"Clearing away the old {draft.noun()}", None):
            _sweep(writer, draft, erase=not _has_no_data_of_its_own(draft, dropped_loads))
    for entry in catalog.entries(writer):
        if entry.stored_name != entry.name:
            with _deferring_failure(writer, entry), progress(f"Putting the {entry} in place", None):
                _move_to_own_name(writer, entry)


def _hand_over(writer: Writer, vocabularies: list[VocabularyEntry]) -> bool:
    """Finish moving users' links off upgraded releases. Nothing may be deleted until this returns True."""
    left = list(vocabularies)
    for vocabulary in vocabularies:
        with _deferring_failure(writer, vocabulary):
            handover.finish(writer, vocabulary)
            left.remove(vocabulary)
    return not left


@contextmanager
def _deferring_failure(writer: Writer, entry: Entry) -> Iterator[None]:
    try:
        yield
    except ServerError as error:
        writer.check_lease()
        note(f"Could not clear up after the {entry}; the next change tries again. {error}")


def _has_no_data_of_its_own(draft: Entry, dropped_loads: set[str]) -> bool:
    is_stored_on_concepts = draft.stored_by_name and not draft.delete_steps
    return is_stored_on_concepts and (draft.erased or draft.load in dropped_loads)


def _sweep(writer: Writer, draft: Entry, erase: bool = True) -> None:
    if erase:
        storage.erase(writer, draft)
    kept.release(writer.graph, draft.key)
    storage.delete_node(writer, draft)


def _move_to_own_name(writer: Writer, entry: Entry) -> None:
    """Copy the data to its final name as a draft, then swap, so that readers always see complete data."""
    copy = replace(entry, key=new_key(), stored_as=None)
    others = catalog.drafts(writer) + catalog.entries(writer, type(entry))
    if copy.storage_address in {other.storage_address for other in others}:
        return
    if entry.rename_query:
        storage.run_all_pages(writer, entry.rename_query, storage.PAGE_ROWS, key=entry.key, name=entry.name)
        writer.rows("catalog/renamed", key=entry.key)
        return
    writer.rows("catalog/draft", entry=copy.node())
    storage.copy(writer, entry, copy)
    writer.rows("catalog/swap", key=entry.key, draft=copy.key)
    _sweep(writer, replace(copy, name=entry.stored_name))
