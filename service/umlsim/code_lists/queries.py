"""Running the saved queries `descendants` and `roll_up` for many codes."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from umlsim.scoring.engine import Engine
from umlsim.scoring.naming import Code
from umlsim.snapshot.subtrees import follows_tree_numbers
from umlsim_common.progress import progress
from umlsim_cypher.graph import Row

CODES_AT_ONCE = 500


def rows_by_id(
    engine: Engine, query: str, key: str, codes: Iterable[Code], **parameters: Any
) -> dict[str | None, list[Row]]:
    """The query's rows for each code's id, which is in their column `key`. Other ids have an empty list."""
    follows_tree_numbers(engine.snapshot)  # refuses a MeSH that was stored without them
    runner = engine.vocabulary.runner
    ids = list(dict.fromkeys(code.id for code in codes if code.id))
    found: dict[str | None, list[Row]] = defaultdict(list)
    with progress("Following the hierarchy", len(ids)) as advance:
        for first in range(0, len(ids), CODES_AT_ONCE):
            batch = ids[first : first + CODES_AT_ONCE]
            for row in runner.rows(query, taxonomy=engine.snapshot.name, ids=batch, **parameters):
                found[row[key]].append(row)
            advance(len(batch))
    engine.vocabulary.require(engine.snapshot.entry)
    return found


def in_branch(tree_numbers: Iterable[str], branch: str) -> list[str]:
    """Those that are the tree number `branch`, or under it."""
    return [number for number in tree_numbers if f"{number}.".startswith(f"{branch}.")]
