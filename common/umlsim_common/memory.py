"""How much memory this process may use: the machine's, or less in a container or a Slurm job."""

import os
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import psutil

OWN_CGROUPS = Path("/proc/self/cgroup")
CGROUP_ROOT = Path("/sys/fs/cgroup")


class _Limit(NamedTuple):
    total: int
    used: int


def total() -> int:
    """The tightest limit, in bytes."""
    return min(limit.total for limit in _limits())


def available() -> int:
    """The bytes that are left under every limit."""
    return max(0, min(limit.total - limit.used for limit in _limits()))


def _limits() -> Iterator[_Limit]:
    machine = psutil.virtual_memory()
    yield _Limit(machine.total, machine.total - machine.available)
    yield from _cgroup_limits()
    if mebibytes := _slurm_mebibytes():
        yield _Limit(mebibytes << 20, psutil.Process().memory_info().rss)


def _cgroup_limits() -> Iterator[_Limit]:
    for line in _read(OWN_CGROUPS).splitlines():
        _, controllers, group = line.split(":", 2)
        if not controllers:  # cgroup v2
            yield from _limits_above(CGROUP_ROOT, group, "memory.max", "anon")
        elif "memory" in controllers.split(","):
            yield from _limits_above(CGROUP_ROOT / "memory", group, "memory.limit_in_bytes", "total_rss")


def _limits_above(root: Path, group: str, limit_file: str, usage_field: str) -> Iterator[_Limit]:
    """The limits of a cgroup and its ancestors. Slurm limits an ancestor, and a container the root."""
    own = PurePosixPath(group.lstrip("/"))
    for relative in own, *own.parents:
        limit = _read(root / relative / limit_file).strip()
        if limit.isdigit():
            usage = dict(line.split() for line in _read(root / relative / "memory.stat").splitlines())
            # Cached files are left out, since the system drops them when it needs room.
            yield _Limit(int(limit), int(usage.get(usage_field, 0)))


def _slurm_mebibytes() -> int:
    """The job's share of this node, which some clusters enforce without cgroups. Else 0."""

    def number(name: str) -> int:
        text = os.environ.get(name, "")
        return int(text) if text.isdigit() else 0

    return number("SLURM_MEM_PER_NODE") or number("SLURM_MEM_PER_CPU") * number("SLURM_CPUS_ON_NODE")


def _read(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8")
    except OSError:
        return ""
