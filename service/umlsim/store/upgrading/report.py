"""What an upgrade does with each thing, and asking for consent to what it would lose."""

from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd

from umlsim_common.errors import ConsentNeeded

LOST = "lost"
LOSSES_SHOWN = 5


class ReportLine(NamedTuple):
    kind: str
    name: str
    action: str
    amount: int | None = None
    id: str | None = None
    """The old concept that it concerns, if it is only one."""
    note: str | None = None

    def __str__(self) -> str:
        amount = f"{self.amount:,} of " if self.amount else ""
        concept = f" at {self.id}" if self.id else ""
        return f"{amount}{self.kind} {self.name!r}{concept} ({self.note})"


@dataclass
class Report:
    lines: list[ReportLine] = field(default_factory=list)

    def add(self, line: ReportLine) -> None:
        self.lines.append(line)

    @property
    def losses(self) -> list[ReportLine]:
        return [line for line in self.lines if line.action == LOST]

    def require_consent(self, force: bool) -> None:
        losses = self.losses
        if force or not losses:
            return
        shown = "; ".join(map(str, losses[:LOSSES_SHOWN]))
        more = f"; and {len(losses) - LOSSES_SHOWN:,} more" if len(losses) > LOSSES_SHOWN else ""
        raise ConsentNeeded(
            f"Nothing was changed, because the upgrade would lose {shown}{more}. "
            "--dry-run (dry_run=True) lists everything. Use --force (force=True) to agree."
        )

    def frame(self) -> pd.DataFrame:
        """The losses come last, where a terminal still shows them."""
        lines = sorted(self.lines, key=lambda line: line.action == LOST)
        frame = pd.DataFrame(lines, columns=ReportLine._fields).rename(columns={"amount": "count"})
        return frame.astype(dict.fromkeys(frame.columns, "str") | {"count": "Int64"})
