"""The wording that the tree and the picture share."""

from collections.abc import Mapping
from typing import Any

from umlsim.explanation.data import ExplanationData
from umlsim.explanation.routes import Node

SHARED_HEADING = "What the two share"


def number(value: float) -> str:
    """Five significant digits, or as many more as keep a fraction such as 0.999999 from looking whole."""
    if float(value).is_integer() and abs(value) < 1e15:
        return str(int(value))
    shown = (f"{value:.{digits}g}" for digits in range(5, 18))
    return next((text for text in shown if not float(text).is_integer()), f"{value:.5g}").replace("inf", "∞")


def equation(why: ExplanationData) -> list[str]:
    """The measure and its score. A formula that has its own `=` goes on a second line."""
    if why.score is None:
        return [f"{why.measure} is undefined"]
    if "=" in why.working:
        return [f"{why.measure} = {number(why.score)}", why.working]
    return [" = ".join(dict.fromkeys(filter(None, [why.measure, why.working, number(why.score)])))]


def facts(why: ExplanationData) -> str:
    """The formula's inputs, by name."""
    named = ", ".join(f"{name} {number(value)}" for name, value in why.facts.items())
    return named and f"from {named}"


def named(id: str | None, name: str) -> str:
    return name if id in (None, name) else f"{name} ({id})"


def release(provenance: Mapping[str, Any]) -> str:
    """As in `hp 2025-01-16`. The taxonomy is named apart only if it is not the vocabulary's own."""
    taxonomy, vocabulary, version = (provenance[key] for key in ("taxonomy", "vocabulary", "version"))
    named = f"{vocabulary} {version or ''}".strip()
    return named if taxonomy == vocabulary else f"the taxonomy {taxonomy} of {named}"


def roles(why: ExplanationData, node: Node) -> list[str]:
    """A concept's roles in the explanation, such as A, B or LCS."""
    least = node in why.lcs
    meeting = node == why.routes.meeting if why.routes.meeting else node in why.path
    held = {
        "A": node == why.a,
        "B": node == why.b,
        "LCS": least and meeting,
        "other LCS": least and not meeting,
        "common ancestor": node in (why.routes.meeting, why.routes.turn) and not least,
    }
    return [role for role, holds in held.items() if holds]


def figures(why: ExplanationData, node: Node) -> list[str]:
    """A concept's depth, counted as the measure counts it, and its IC."""
    if node.depth is None:
        return ["outside the taxonomy"] if node.id else []
    depth = f"min depth {node.mindepth}" if "lcs_mindepth" in why.facts else f"depth {node.depth}"
    return [depth, *([] if node.ic is None else [f"IC {node.ic + 0:.2f}"])]


def figures_used(why: ExplanationData, node: Node) -> list[str]:
    """The numbers that the formula takes from this concept."""
    parts = {"a": why.a, "b": why.b, "lcs": why.routes.meeting}
    labels = {"depth": "depth", "mindepth": "min depth", "ic": "IC"}
    used = {
        label: why.facts[f"{part}_{fact}"]
        for part, holder in parts.items()
        for fact, label in labels.items()
        if holder == node and f"{part}_{fact}" in why.facts
    }
    return [f"{label} {number(value)}" for label, value in used.items()]
