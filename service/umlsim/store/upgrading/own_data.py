"""Carrying the relationships, labels and properties that a user added to umlsim's nodes."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import Any

import polars as pl

from umlsim.store.upgrading.context import Source, Target
from umlsim.store.upgrading.report import LOST, ReportLine
from umlsim.text.lexicon import open_lexicon
from umlsim_cypher import additions, handover, storage
from umlsim_cypher.additions import Addition, Place, Survey
from umlsim_loader.release import Release

WHY_LOST = {
    "definition": "the new release words this definition differently",
    "concept": "the new release needs no added root",
}
"""Why a node is gone although its concept has a successor."""


def preview(source: Source, found: Survey, carried: Collection[str], release: Release) -> list[ReportLine]:
    """What would become of the user's additions. `carried` has the keys of the entries that go along."""
    texts = [one.place.detail for one in found.additions if one.place.kind == "definition"]
    same_text = release.definitions.filter(pl.col("text").is_in(pl.lit(texts, pl.List(pl.String))))
    definitions = set(same_text.select("id", "text").collect().rows())

    def will_exist(place: Place) -> bool:
        return place.kind != "definition" or (place.id, place.detail) in definitions

    for kind, count in found.annotated_edges.items():
        note = "these edges are made again without the properties that you set on them"
        source.report.add(ReportLine("properties on umlsim's relationship", kind, LOST, count, note=note))
    if found.lookalikes:
        note = "they cannot be told from the release's own. Give them another type or source"
        source.report.add(ReportLine("relationship", "RELATED_TO", LOST, found.lookalikes, note=note))
    same_keys = {key: key for key in carried}
    return _sort_out(source, found.additions, same_keys, will_exist)[1]


def prepare(target: Target, skipped: list[str]) -> list[ReportLine]:
    """Mark where each addition goes when the change takes effect.

    The user may have added more since the preview, so this looks again, at all but the `skipped` types.
    """
    source = target.source
    change = target.change
    old = source.vocabulary.entry
    found = additions.survey(source.graph, list(change.removed.values()), skipped).additions
    if not found:
        return []
    new_keys = target.new_keys()
    wanted = {_new_place(source, one.place, new_keys) for one in found}
    pages = additions.node_pages(source.graph, change.added)
    nodes = {place: node for page in pages for node, place in page.items() if place in wanted}
    moving, lines = _sort_out(source, found, new_keys, nodes.__contains__)
    moves = [
        handover.Move(old=one.node, new=nodes[place], labels=one.labels, keys=one.keys)
        for place, merging in moving.items()
        for one in merging
    ]
    handover.prepare(change.writer, old, target.vocabulary, moves, skipped)
    return lines


def _new_place(source: Source, place: Place, new_keys: dict[str, str]) -> Place | None:
    """None if its concept or its entry does not go along."""
    new_id = source.successors.of(place.id) if place.is_of_concept else place.id
    detail = new_keys.get(place.detail) if place.is_of_entry else place.detail
    return None if new_id is None or detail is None else Place(place.kind, new_id, detail)


def _sort_out(
    source: Source, found: Sequence[Addition], new_keys: dict[str, str], exists: Callable[[Place], bool]
) -> tuple[dict[Place, list[Addition]], list[ReportLine]]:
    """The additions that go to each new place, and the lines of the report."""
    moving: dict[Place, list[Addition]] = defaultdict(list)
    lines = []
    for one in found:
        place = _new_place(source, one.place, new_keys)
        if place and exists(place):
            moving[place].append(one)
        else:
            lines += _lines(one, LOST, _why_lost(source, one.place))
    lines += _settle_conflicts(source, moving)

    totals: Counter[tuple[str, str]] = Counter()
    for place, merging in moving.items():
        for one in merging:
            if one.place.id != place.id:
                lines += _lines(one, "redirected", f"now at {place.id}")
            totals.update({("relationship", kind): count for kind, count in one.links_once.items()})
            totals.update(("label", label) for label in one.labels)
            totals.update(("property", key) for key in one.keys)
    summary = [
        ReportLine(kind, name, "carried", count) for (kind, name), count in sorted(totals.items()) if count
    ]
    return moving, summary + lines


def _lines(one: Addition, action: str, note: str) -> list[ReportLine]:
    counted = [
        *(("relationship", kind, count) for kind, count in sorted(one.links.items())),
        *(("label", label, 1) for label in one.labels),
        *(("property", key, 1) for key in one.keys),
    ]
    return [
        ReportLine(kind, name, action, count, one.place.id or None, note) for kind, name, count in counted
    ]


def _why_lost(source: Source, place: Place) -> str:
    if place.is_of_concept and source.successors.of(place.id) is None:
        return source.successors.why_lost(open_lexicon(source.vocabulary).number(place.id))
    if place.is_of_entry:
        entry = next(entry for entry in source.entries if entry.key == place.detail)
        return f"it is on a node of the {entry}, which cannot be carried"
    return WHY_LOST[place.kind]


def _settle_conflicts(source: Source, moving: dict[Place, list[Addition]]) -> list[ReportLine]:
    """Where merged concepts have one property, keep the value of the one that stays, or else of the first."""
    rivals = [one for merging in moving.values() if len(merging) > 1 for one in merging if one.keys]
    values: dict[str, dict[str, Any]] = {}
    for first in range(0, len(rivals), storage.PAGE_NODES):
        page = rivals[first : first + storage.PAGE_NODES]
        values |= zip((one.node for one in page), additions.property_values(source.graph, page), strict=True)
    lines = []
    for place, merging in moving.items():
        merging.sort(key=lambda one: (one.place.id != place.id, one.place.id))
        kept: dict[str, Any] = {}
        for position, one in enumerate(merging):
            own = values.get(one.node, {})
            differing = [key for key, value in own.items() if key in kept and kept[key] != value]
            kept = own | kept
            merging[position] = replace(one, keys=[key for key in one.keys if key not in differing])
            note = f"it is merged into {place.id}, which gets another value"
            lines += [ReportLine("property", key, LOST, 1, one.place.id, note) for key in differing]
    return lines
