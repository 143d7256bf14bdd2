"""The pictures of connections and of a concept's surroundings. A relation's name is a box on its link."""

from collections.abc import Hashable, Mapping, Sequence

from umlsim.explanation.picture.colours import BLUE, FAINT, GREEN, INK, ORANGE, QUIET, TINTS, WHITE
from umlsim.explanation.picture.diagram import Box, Diagram, Link
from umlsim.explanation.picture.formats import render
from umlsim.explanation.picture.lettering import paragraph, wrap
from umlsim.explanation.picture.shapes import Page, Panel, Pen
from umlsim.explanation.relation_data import ConnectionsData, NamedConcept, NeighbourGroup, SurroundingsData
from umlsim.explanation.words import release
from umlsim_common.errors import LimitExceeded

MOST_BOXES = 2_000
"""More are slow to lay out, and cannot be read."""
MOST_STEPS_SIDEWAYS = 3
"""A longer path runs down the page, where it takes less room."""
RELATION_PEN = Pen(QUIET, 1.2)
STORED_PEN = Pen(GREEN, 1.2, dashed=True)


def draw_connections(found: ConnectionsData, format: str) -> bytes:
    boxes: dict[Hashable, Box] = {found.b: _main_box(found.b, ORANGE), found.a: _main_box(found.a, BLUE)}
    links: dict[tuple[Hashable, Hashable], Link] = {}
    for step in (step for path in found.paths for step in path.steps):
        boxes.setdefault(step.end, _concept_box(step.end, QUIET))
        for relation in step.relations:
            # Relations of one kind that point at one concept from the same side share a label.
            label = (relation, step.end if relation.forward else step.start)
            boxes[label] = _label_box(relation.name.replace("_", " "), QUIET)
            links[step.start, label] = Link(
                step.start, label, RELATION_PEN, None if relation.forward else "first"
            )
            links[label, step.end] = Link(
                label, step.end, RELATION_PEN, "second" if relation.forward else None
            )
    is_short = all(len(path.steps) <= MOST_STEPS_SIDEWAYS for path in found.paths)
    diagram = _diagram(boxes, list(links.values()), sideways=is_short)
    return render(Page([diagram, _caption(found, found.note)]), format)


def draw_surroundings(around: SurroundingsData, format: str) -> bytes:
    """What points at the concept is on its left. What it points at, and its stored neighbours, are right."""
    boxes: dict[Hashable, Box] = {"centre": _main_box(around.concept, BLUE)}
    links = []
    for place, group in enumerate(around.groups):
        pen = STORED_PEN if group.direction == "stored" else RELATION_PEN
        label = group.relation if group.direction == "stored" else group.relation.replace("_", " ")
        boxes[place] = _label_box(label, pen.colour)
        members = {(place, at): box for at, box in enumerate(_member_boxes(group, pen.colour))}
        boxes.update(members.items())
        if group.direction == "incoming":
            links += [Link(member, place, pen) for member in members]
            links.append(Link(place, "centre", pen, "second"))
        else:
            links.append(Link("centre", place, pen))
            links += [Link(place, member, pen, None if pen.dashed else "second") for member in members]
    remark = "" if around.groups else "It has no relations and no stored neighbours."
    return render(Page([_diagram(boxes, links, sideways=True), _caption(around, remark)]), format)


def _member_boxes(group: NeighbourGroup, colour: str) -> list[Box]:
    boxes = [
        _concept_box(one, colour, "" if one.score is None else f"{one.score:.3g}") for one in group.concepts
    ]
    if group.left_out:
        boxes.append(Box(wrap(f"and {group.left_out:,} more", 10.5, QUIET), Pen(FAINT), TINTS[FAINT]))
    return boxes


def _diagram(boxes: Mapping[Hashable, Box], links: Sequence[Link], sideways: bool) -> Panel:
    if len(boxes) > MOST_BOXES:
        raise LimitExceeded(
            f"The picture has {len(boxes):,} boxes, and the limit is {MOST_BOXES:,}. Lower k."
        )
    return Diagram(boxes, links, sideways=sideways, spacing=6, layer_gap=18).panel()


def _main_box(concept: NamedConcept, colour: str) -> Box:
    lines = [*wrap(concept.id, 10.5, WHITE, bold=True), *wrap(concept.name, 15, WHITE, 20, bold=True)]
    attributes = {"data-id": concept.id, "data-roles": "main"}
    return Box(lines, Pen(colour), colour, title=str(concept), attributes=attributes)


def _concept_box(concept: NamedConcept, colour: str, score: str = "") -> Box:
    lines = [*wrap(concept.name, 12, INK, 32, 3), *wrap(score, 9, colour, bold=True)]
    attributes = {"data-id": concept.id, "data-roles": "related"}
    return Box(lines, Pen(colour), TINTS[colour], title=str(concept), attributes=attributes)


def _label_box(text: str, colour: str) -> Box:
    return Box(wrap(text, 10.5, colour, 18, bold=True), Pen(WHITE), WHITE)


def _caption(result: ConnectionsData | SurroundingsData, remark: str) -> Panel:
    return paragraph(wrap(f"In {release(result.provenance)}. {remark}", 9, QUIET, 100))
