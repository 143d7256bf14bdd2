"""An explanation as text for a terminal."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from umlsim.explanation import words
from umlsim.explanation.grounds import Grounds
from umlsim.explanation.routes import Node


def as_tree(why: Grounds) -> str:
    facts = ", ".join(f"{name} {words.number(value)}" for name, value in why.facts.items())
    others = [f"  {_line(why, node)}" for node in why.lcs if node != why.routes.meeting]
    shared = [f"  {words.number(part):>10}  {text}" for text, part in why.shared]
    blocks = [
        [f"A  {why.a}", f"B  {why.b}", f"in the {words.release(why)}"],
        [
            *words.equation(why),
            *([f"from {facts}"] if facts else []),
            *([f"Note: {why.note}"] if why.note else []),
        ],
        shared and ["What the two share:", *shared],
        list(_branches(why) if why.routes.meeting else _walk(why)),
        others and [f"{'Other least' if why.routes.meeting else 'Least'} common subsumers:", *others],
    ]
    return "\n\n".join("\n".join(map(words.printable, block)) for block in blocks if block)


def _line(why: Grounds, node: Node) -> str:
    roles = ", ".join(words.roles(why, node))
    return f"{f'[{roles}] ' if roles else ''}{node}  {', '.join(words.figures(node))}"


def _branches(why: Grounds) -> Iterator[str]:
    def chain(nodes: Sequence[Node], margin: str, last: bool) -> Iterator[str]:
        for node in reversed(nodes):
            yield f"{margin}{'└' if last else '├'} {_line(why, node)}"
            margin, last = margin + ("  " if last else "│ "), True

    *trunk, root = why.routes.to_root
    yield _line(why, root)
    yield from chain(trunk, "", True)
    from_a, from_b = why.routes.from_a[:-1], why.routes.from_b[:-1]
    yield from chain(from_a, "  " * len(trunk), not from_b)
    yield from chain(from_b, "  " * len(trunk), True)


def _walk(why: Grounds) -> Iterator[str]:
    yield from (f"  {_line(why, node)}" for node in why.path[:1])
    for before, node in pairwise(why.path):
        yield f"{'↑' if node.id in before.parents else '↓'} {_line(why, node)}"
