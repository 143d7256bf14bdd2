"""Which process is a folder's server. An idle Python with the server's marker stands in for Java."""

import os
import shutil
import signal
import subprocess
import sys

import pytest

from umlsim_cypher.managed import processes

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals, and folders that move in use")


@pytest.fixture
def root(tmp_path):
    (tmp_path / "neo4j").mkdir()
    return tmp_path / "neo4j"


@pytest.fixture
def server(root):
    command = [sys.executable, "-c", "print(flush=True); input()", f"{processes.MARKER}{root}"]
    with subprocess.Popen(command, cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        yield process
        process.kill()


@pytest.mark.parametrize(("kill", "sent"), [(False, "SIGTERM"), (True, "SIGKILL")])
def test_a_server_in_its_place_needs_no_record(kill, sent, root, server):
    assert processes.serves(server.pid, root)
    assert processes.end(root, None, kill=kill)
    assert server.wait() == -getattr(signal, sent)


def test_a_renamed_folders_server_is_killed(root, server):
    moved = root.rename(root.with_name("moved"))
    assert not processes.serves(server.pid, moved)
    assert processes.end(moved, None, kill=False)
    assert server.wait() == -signal.SIGKILL


def test_a_copy_ends_the_server_only_once_its_original_is_deleted(root, server):
    copy = shutil.copytree(root, root.with_name("copy"))
    assert not processes.end(copy, server.pid, kill=False)
    assert server.poll() is None
    root.rmdir()
    assert processes.end(copy, server.pid, kill=False)
    assert server.wait() == -signal.SIGKILL
