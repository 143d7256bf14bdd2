"""Memory limits, read from invented copies of the files that Linux gives a container or a Slurm job."""

import psutil
import pytest

from umlsim import LimitExceeded
from umlsim_common import memory
from umlsim_loader.room import check_room_to_read

MIB = 1 << 20


@pytest.fixture
def system(tmp_path, monkeypatch):
    monkeypatch.setattr(memory, "OWN_CGROUPS", tmp_path / "own")
    monkeypatch.setattr(memory, "CGROUP_ROOT", tmp_path)
    for name in "SLURM_MEM_PER_NODE", "SLURM_MEM_PER_CPU", "SLURM_CPUS_ON_NODE":
        monkeypatch.delenv(name, raising=False)

    def write(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}\n")

    return write


LIMITED = {
    "a container, v2": {"own": "0::/", "memory.max": 300 * MIB, "memory.stat": f"anon {100 * MIB}\nfile 999"},
    "a container, v1": {
        "own": "5:cpu,cpuacct:/docker/a\n4:memory:/docker/a",
        "memory/memory.limit_in_bytes": 300 * MIB,
        "memory/memory.stat": f"cache 999\ntotal_rss {100 * MIB}",
    },
    "a step of a Slurm job": {
        "own": "0::/job_7/step_0",
        "job_7/step_0/memory.max": "max",
        "job_7/memory.max": 300 * MIB,
        "job_7/memory.stat": f"anon {100 * MIB}",
    },
}


@pytest.mark.parametrize("files", LIMITED.values(), ids=LIMITED)
def test_a_cgroups_limit_counts(files, system, tmp_path):
    system(files)
    assert (memory.total(), memory.available()) == (300 * MIB, 200 * MIB)
    with pytest.raises(LimitExceeded, match=r"memory, and 0\.2 GB is free"):
        check_room_to_read(800 * MIB, tmp_path)


@pytest.mark.parametrize(
    "variables", [{"SLURM_MEM_PER_NODE": "600"}, {"SLURM_MEM_PER_CPU": "200", "SLURM_CPUS_ON_NODE": "3"}]
)
def test_slurms_limit_counts_without_cgroups(variables, system, monkeypatch):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert memory.available() < memory.total() == 600 * MIB


def test_without_a_limit_it_is_the_machines(system, monkeypatch):
    system({"own": "4:memory:/", "memory/memory.limit_in_bytes": 9223372036854771712})
    monkeypatch.setenv("SLURM_MEM_PER_NODE", "0")  # the whole node
    assert memory.total() == psutil.virtual_memory().total
