"""The queries that are meant for users, with what the guide and the exported files say about them."""

import re
from dataclasses import dataclass

from umlsim_cypher.escaping import Value, literal
from umlsim_cypher.library import query

TITLES = {
    "taxonomies": "List the taxonomies",
    "find_concept": "Find a concept",
    "ancestors": "Ancestors",
    "descendants": "Descendants",
    "roll_up": "Roll up",
    "lcs_picture": "Draw the LCS",
    "lcs": "Least common subsumers",
    "shortest_path": "Shortest path",
    "connections": "Draw connections",
    "scores": "Scores",
    "score_pairs": "Score many pairs",
    "nearest": "Nearest concepts",
    "wang": "Wang's measure",
    "set_scores": "Score two sets",
    "set_picture": "Draw two sets' match",
    "stored_neighbours": "Stored neighbours",
    "embedding_neighbours": "Embedding neighbours",
}
"""In the order of the guide."""
EXAMPLES: dict[str, Value] = {
    "taxonomy": "hp",
    "text": "heart attack",
    "id": "HP:0001658",
    "a": "HP:0001658",
    "b": "HP:0001681",
    "ic": "sanchez",
    "vectors": "vocabulary",
    "k": 10,
    "ids": ["HP:0001658", "HP:0000545"],
    "pairs": [["HP:0001658", "HP:0001681"], ["HP:0001250", "HP:0001251"]],
    "categories": [],
    "depth": 3,
    "relations": [],
    "max_degree": 1000,
    "collection_a": "patients",
    "set_a": "anna",
    "collection_b": "diseases",
    "set_b": "OMIM:154700",
}
"""Myocardial infarction and angina pectoris, in the ontology that `umlsim demo` loads.
The sets are those of the tutorial on patients."""

_COMMENT = re.compile(r"\A(?://.*\n)+")


@dataclass(frozen=True)
class SavedQuery:
    name: str
    title: str
    description: str
    statement: str


def saved_query(name: str) -> SavedQuery:
    text = query(name)
    comment = "".join(_COMMENT.findall(text))
    description = " ".join(line.removeprefix("//").strip() for line in comment.splitlines())
    return SavedQuery(name, TITLES[name], description, text.removeprefix(comment).strip())


def saved_queries() -> list[SavedQuery]:
    return [saved_query(name) for name in TITLES]


def set_examples() -> str:
    """The Browser command that gives every parameter a value."""
    return ":param {" + ", ".join(f"{name}: {literal(value)}" for name, value in EXAMPLES.items()) + "}"
