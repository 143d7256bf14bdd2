"""One level of the hierarchy at a time."""

import pandas as pd

from umlsim.scoring.engine import Engine
from umlsim.scoring.naming import Code
from umlsim.snapshot.subtrees import follows_tree_numbers
from umlsim.text.under import tree_number_holders

COLUMN_TYPES = {"id": "str", "name": "str", "tree_number": "str", "children": "int64", "code": "str"}


def children(engine: Engine, code: Code) -> pd.DataFrame:
    vocabulary = engine.vocabulary
    branches = _branches(engine, code)
    rows = vocabulary.runner.rows(
        "explore/children",
        load=vocabulary.load,
        taxonomy=engine.snapshot.entry.stored_name,
        id=code.id,
        branches=branches,
    )
    for row in rows:
        row["code"] = _code_of(row["tree_number"]) if row["tree_number"] else row["id"]
    frame = pd.DataFrame(rows, columns=list(COLUMN_TYPES)).astype(COLUMN_TYPES)
    concept = {"id": code.id, "name": code.name}
    frame.attrs.update(engine.provenance([]), concept=concept, lineage=_lineage(engine, code, branches))
    return frame


def _code_of(tree_number: str) -> str:
    return f"MSH:{tree_number}"


def _branches(engine: Engine, code: Code) -> list[str]:
    """The tree numbers that the code stands for, where they say what is under it."""
    if not follows_tree_numbers(engine.snapshot):
        return []
    if code.tree_number:
        return [code.tree_number]
    number = engine.lexicon.number(code.id or "")
    holders = tree_number_holders(engine.vocabulary)
    return sorted(branch for branch, holder in holders.items() if holder == number)


def _lineage(engine: Engine, code: Code, branches: list[str]) -> list[str]:
    """The codes on one way from the root down to the concept."""
    root = engine.snapshot.entry.root
    if not branches:
        path = engine.vocabulary.runner.rows(
            "shortest_path", taxonomy=engine.snapshot.name, a=root, b=code.id
        )
        return [row["id"] for row in path]
    letter = branches[0][0]
    category = tree_number_holders(engine.vocabulary).get(letter)
    if category is None:  # a part of MeSH may lack the top of a tree
        return []
    parts = [] if branches[0] == letter else branches[0].split(".")
    headings = [_code_of(".".join(parts[: level + 1])) for level in range(len(parts))]
    above = dict.fromkeys([root, engine.vocabulary.ids[category].as_py()])
    return [*above, *headings]
