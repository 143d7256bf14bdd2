"""The wording that the tree and the picture share."""

from umlsim.explanation.grounds import Grounds
from umlsim.explanation.routes import Node


def printable(text: str) -> str:
    """Without control characters, which a terminal would obey and XML cannot hold."""
    return "".join(c if c.isprintable() else " " if c.isspace() else "\ufffd" for c in text)


def number(value: float) -> str:
    return f"{value:.5g}".replace("inf", "∞")


def equation(why: Grounds) -> list[str]:
    """The measure and its score. A working that is a statement of its own follows as a second line."""
    if why.score is None:
        return [f"{why.measure} is undefined"]
    if "=" in why.working:
        return [f"{why.measure} = {number(why.score)}", why.working]
    return [" = ".join(dict.fromkeys(filter(None, [why.measure, why.working, number(why.score)])))]


def release(why: Grounds) -> str:
    return "taxonomy {taxonomy}, of {vocabulary} {version}".format_map(why.provenance).strip()


def roles(why: Grounds, node: Node) -> list[str]:
    """What a concept is to the pair."""
    least, used = node in why.lcs, why.routes.meeting in (node, None)
    held = {
        "A": node == why.a,
        "B": node == why.b,
        "LCS": least and used,
        "other LCS": least and not used,
        "common ancestor": node == why.routes.meeting and not least,
    }
    return [role for role, holds in held.items() if holds]


def figures(node: Node) -> list[str]:
    if node.depth is None:
        return ["outside the taxonomy"] if node.id else []
    return [f"depth {node.depth}", *([] if node.ic is None else [f"IC {node.ic + 0:.2f}"])]
