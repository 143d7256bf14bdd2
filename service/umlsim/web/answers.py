"""Results as JSON. NaN is null, and the infinities are the strings "inf" and "-inf"."""

from typing import Any

import pandas as pd
from fastapi import Response

from umlsim.client.taxonomy import Taxonomy
from umlsim.io.cells import json_text
from umlsim.io.encoding import json_matrix
from umlsim.io.writing import as_json
from umlsim.web import limits


def _encoded(value: Any) -> bytes:
    return json_text(value).encode(errors="replace")


def answer(values: dict[str, Any], **ready: bytes) -> Response:
    """A JSON object of `values`, plus `ready` members that are already encoded."""
    parts = [_encoded(values)[1:-1], *(b'"%s":%s' % (name.encode(), part) for name, part in ready.items())]
    return Response(b"{%s}" % b",".join(filter(None, parts)), media_type="application/json")


def table(frame: pd.DataFrame) -> Response:
    """Its `rows`, beside what it was made from."""
    return answer(dict(frame.attrs), rows=as_json(frame))  # type: ignore[arg-type]


def records(taxonomy: Taxonomy, rows: list[dict[str, Any]]) -> Response:
    return answer(taxonomy.provenance() | {"rows": rows})


def picture(result: Any, wanted: bool) -> dict[str, str]:
    """The member `svg` of an answer, if it is wanted."""
    return {"svg": result.draw().decode()} if wanted else {}


def with_names(taxonomy: Taxonomy, frame: pd.DataFrame, wanted: bool | None) -> pd.DataFrame:
    """Add `a_name` after `a_id`, and so on. Names double a large answer's time, so there they are opt-in."""
    if wanted is None and len(frame) > limits.NAMED_UNASKED:
        why = f'Over {limits.NAMED_UNASKED:,} rows have no names, unless the request has "names": true.'
        frame.attrs["notes"] = [*frame.attrs.get("notes", []), why]
        return frame
    if wanted is False:
        return frame
    for side in "ab":
        place = list(frame.columns).index(f"{side}_id") + 1
        frame.insert(place, f"{side}_name", taxonomy.names(frame[f"{side}_id"]))
    return frame


def square(frame: pd.DataFrame) -> Response:
    """A matrix as its `rows`, its `columns`, and a list of `scores` for each row."""
    labels = {"rows": frame.index.tolist(), "columns": frame.columns.tolist()}
    return answer(frame.attrs | labels, scores=json_matrix(frame.to_numpy()))  # type: ignore[arg-type]
