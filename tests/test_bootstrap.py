"""What `bootstrap.py` says where umlsim cannot be installed. The other systems are stand-ins."""

import ast
import importlib.util
import os
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.fixture
def bootstrap(monkeypatch, tmp_path):
    """On a fit system with no other Python, and with its environment in a folder of the test's."""
    spec = importlib.util.spec_from_file_location("bootstrap", ROOT / "bootstrap.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.ENVIRONMENT = tmp_path / ".venv"
    module.SCRIPTS = module.ENVIRONMENT / "bin"
    monkeypatch.setenv("PATH", str(tmp_path))
    pretend(monkeypatch, "Linux", "x86_64", "glibc", "2.28")
    return module


def pretend(monkeypatch, system, machine, library, version):
    def confstr(_name):
        if library != "glibc":
            raise OSError("Invalid argument")
        return f"glibc {version}"

    monkeypatch.setattr("platform.system", lambda: system)
    monkeypatch.setattr("platform.machine", lambda: machine)
    monkeypatch.setattr("os.confstr", confstr, raising=False)
    monkeypatch.setattr("platform.mac_ver", lambda: (version, (), machine))


def refusal(bootstrap):
    with pytest.raises(SystemExit) as caught:
        bootstrap.install("demo")
    assert not bootstrap.ENVIRONMENT.exists()
    return str(caught.value)


@pytest.mark.parametrize(
    ("system", "cause"),
    [
        (("Darwin", "x86_64", "", "14.2"), "Apple silicon"),
        (("Darwin", "arm64", "", "11.7"), "macOS 12"),
        (("Linux", "x86_64", "musl", "1.2.5"), "Alpine"),
        (("Linux", "x86_64", "glibc", "2.17"), "has glibc 2.17"),
        (("Linux", "armv7l", "glibc", "2.36"), "armv7l"),
        (("Windows", "ARM64", "", ""), "ARM64"),
    ],
)
def test_a_system_without_wheels_is_named_at_once(bootstrap, monkeypatch, system, cause):
    pretend(monkeypatch, *system)
    assert cause in refusal(bootstrap) and "compose.yaml" in refusal(bootstrap)


@pytest.mark.parametrize(
    "system",
    [("Darwin", "arm64", "", "26.1"), ("Linux", "aarch64", "glibc", "2.41"), ("Windows", "AMD64", "", "")],
)
def test_a_system_with_wheels_passes(bootstrap, monkeypatch, system):
    pretend(monkeypatch, *system)
    assert bootstrap.system_problem() is None


@pytest.mark.parametrize("minor", [9, 15])
def test_a_python_without_wheels_is_named_at_once(bootstrap, monkeypatch, minor):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "version_info", (3, minor, 0))
        said = refusal(bootstrap)
    assert f"Python 3.11 to 3.14, and this is 3.{minor}." in said
    assert "Python 3.11 to 3.14" in (ROOT / "README.md").read_text(encoding="utf-8")


def test_an_old_python_can_parse_the_file():
    assert ast.parse((ROOT / "bootstrap.py").read_text(encoding="utf-8"), feature_version=(3, 6)).body


def test_debian_is_told_the_package_that_it_lacks(bootstrap, monkeypatch):
    monkeypatch.setitem(sys.modules, "ensurepip", None)
    assert f"apt install python3.{sys.version_info[1]}-venv" in refusal(bootstrap)


@pytest.mark.skipif(os.name == "nt", reason="The stand-in Pythons are shell scripts.")
def test_the_newest_fit_python_on_the_path_stands_in_for_an_unfit_one(bootstrap, tmp_path):
    bootstrap.python_problem = lambda: "This one is unfit."
    for minor, status in (14, 1), (13, 0), (12, 0):
        other = tmp_path / f"python3.{minor}"
        other.write_text(f'#!/bin/sh\necho "{minor} $*" > "{tmp_path}/last"\nexit {status}\n')
        other.chmod(0o755)
    bootstrap.create_environment()
    assert (tmp_path / "last").read_text() == f"13 -m venv {bootstrap.ENVIRONMENT}\n"
