"""Cypher literals and identifiers, for the few places where query parameters cannot be used."""

import math
import re
from collections.abc import Sequence
from typing import TypeAlias

Value: TypeAlias = "str | int | float | Sequence[Value] | None"


def unicode_escaped(text: str, pattern: str) -> str:
    r"""Write the characters that match as `\uXXXX`, which Neo4j decodes once, before it parses anything."""
    return re.sub(pattern, lambda found: f"\\u{ord(found[0]):04X}", text)


def literal(value: Value) -> str:
    """A value that Cypher reads back unchanged. Text stays on one line."""
    if isinstance(value, str):
        quoted = value.replace("\\", "\\\\").replace("'", "\\'")
        return "'" + unicode_escaped(quoted, r"[\x00-\x1f\x7f-\x9f\u2028\u2029]") + "'"
    if isinstance(value, Sequence):
        return f"[{', '.join(map(literal, value))}]"
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    if isinstance(value, int):
        return str(int(value))
    if math.isnan(value):
        return "NaN"
    return repr(float(value)).replace("inf", "Infinity").replace("e+", "e")


def identifier(text: str) -> str:
    r"""A label, key or index name. A bare backslash could start `\u0060`, a backtick that would end it."""
    return "`" + unicode_escaped(text.replace("`", "``"), r"[\\\x00-\x1f]") + "`"
