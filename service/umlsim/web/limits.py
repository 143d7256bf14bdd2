"""How much one request may ask."""

from umlsim_common.errors import LimitExceeded

BODY_BYTES = 64 * 2**20
ITEMS = 1_000_000
"""In one list of concepts or sets, and in the rows of one answer."""
NAMED_UNASKED = 10_000
"""Up to this many rows of pairs get names beside their ids by default."""
SCORES = 5_000_000
"""Pairs times measures, or the cells of a matrix."""
MEMBER_PAIRS = 100_000_000
"""Pairs of members, over all the sets."""
COMPARISONS = 1_000_000_000
"""Pairs that `nearest_all` may score, by a measure that has to score them all."""
MEASURES = 50
NEIGHBOURS = 10_000
SUGGESTIONS = 100
TEXT = 2_000
"""Characters of a concept or a measure in a query string."""
LISTED = 200
"""Children of a concept, and its scores in each stored run."""
SECONDS = 300
"""The time limit on a request's work, not counting the wait for a thread."""
BULK_AT_ONCE = 4


def check(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise LimitExceeded(
            f"The request has {count:,} {what}, and the limit is {limit:,}. Send it in parts."
        )


def check_scores(pairs: int, measures: int) -> None:
    check(pairs, ITEMS, "pairs")
    check(measures, MEASURES, "measures")
    check(pairs * measures, SCORES, "scores")


def check_time(seconds: float) -> None:
    if seconds > SECONDS:
        raise LimitExceeded(f"The request was stopped at the limit of {SECONDS} seconds. Send it in parts.")
