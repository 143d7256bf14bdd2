"""An explanation as text for a terminal."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from umlsim.explanation import words
from umlsim.explanation.data import ExplanationData
from umlsim.explanation.picture.lettering import printable
from umlsim.explanation.routes import Node


def as_tree(why: ExplanationData) -> str:
    routes = why.routes
    others = [f"  {_line(why, node)}" for node in why.lcs if node != routes.meeting]
    shared = [f"  {words.number(part):>10}  {text}" for text, part in why.shared]
    detour = routes.turn != routes.meeting
    blocks = [
        [f"A  {why.a}", f"B  {why.b}", f"in {words.release(why.provenance)}"],
        list(filter(None, [*words.equation(why), words.facts(why), why.note and f"Note: {why.note}"])),
        shared and [f"{words.SHARED_HEADING}:", *shared],
        list(_branches(why) if routes.meeting else _walk(why)),
        ["The shortest path, which does not pass the LCS:", *_walk(why)] if detour else [],
        others and [f"{'Other least' if routes.meeting else 'Least'} common subsumers:", *others],
    ]
    return "\n\n".join("\n".join(map(printable, block)) for block in blocks if block)


def _line(why: ExplanationData, node: Node) -> str:
    roles = ", ".join(words.roles(why, node))
    return f"{f'[{roles}] ' if roles else ''}{node}  {', '.join(words.figures(why, node))}"


def _branches(why: ExplanationData) -> Iterator[str]:
    def chain(nodes: Sequence[Node], margin: str, last: bool) -> Iterator[str]:
        for node in reversed(nodes):
            yield f"{margin}{'└' if last else '├'} {_line(why, node)}"
            margin = margin + ("  " if last else "│ ")
            last = True

    *trunk, root = why.routes.to_root
    yield _line(why, root)
    yield from chain(trunk, "", True)
    if why.routes.turn != why.routes.meeting:
        return
    from_a = why.routes.from_a[:-1]
    from_b = why.routes.from_b[:-1]
    yield from chain(from_a, "  " * len(trunk), not from_b)
    yield from chain(from_b, "  " * len(trunk), True)


def _walk(why: ExplanationData) -> Iterator[str]:
    yield from (f"  {_line(why, node)}" for node in why.path[:1])
    for before, node in pairwise(why.path):
        yield f"{'↑' if node.id in before.parents else '↓'} {_line(why, node)}"
