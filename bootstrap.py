"""Set up a virtual environment beside this file, then run umlsim in it.

python3 bootstrap.py demo     any umlsim command
python3 bootstrap.py test     the tests; with --quick, those that need no server
python3 bootstrap.py lint     ruff, mypy, the check of layers, and the manual's site in build/site
"""

# This file keeps to the syntax of Python 3.6, so that an old Python can say what is needed.

import hashlib
import importlib.util
import os
import platform
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
SCRIPTS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
LINTERS = [
    ["ruff", "check", "."],
    ["ruff", "format", "--check", "."],
    ["mypy"],
    ["lint-imports"],
    ["sphinx-build", "--quiet", "--fail-on-warning", "--fresh-env", "docs", "build/site"],
]
IN_TWO_PROCESSES = ["--numprocesses=2", "--dist=loadgroup", "--no-loadscope-reorder"]

# Where every package of constraints.txt has a wheel. The README says the same.
PYTHONS = [(3, 11), (3, 12), (3, 13), (3, 14)]
MACHINES = {"Linux": ["x86_64", "aarch64"], "Darwin": ["arm64"], "Windows": ["AMD64"]}
OLDEST_GLIBC = (2, 28)
OLDEST_MACOS = (12,)
USE_DOCKER = "docker/compose.yaml runs umlsim in a container instead; see docs/server.md."


def version_of(text: str) -> "tuple[int, ...]":
    return tuple(int(part) for part in text.split(".") if part.isdigit())


def glibc_version() -> "tuple[int, ...]":
    """Empty with another C library."""
    try:
        return version_of((os.confstr("CS_GNU_LIBC_VERSION") or "").partition(" ")[2])
    except (OSError, ValueError):
        return ()


def system_problem() -> "str | None":
    """Why no Python on this system can install umlsim."""
    system = platform.system()
    machine = platform.machine()
    if system == "Darwin" and machine == "x86_64":
        return (
            "umlsim needs a Mac with Apple silicon and a Python built for it (arm64): "
            "numba has no build for Intel Macs."
        )
    if machine not in MACHINES.get(system, []):
        return f"umlsim cannot be installed on {system} for {machine}: numba or Java has no build for it."
    if system == "Linux":
        version = glibc_version()
        if version < OLDEST_GLIBC:
            found = f"glibc {dotted(version)}" if version else "another C library, as Alpine does"
            return f"umlsim needs a Linux with glibc {dotted(OLDEST_GLIBC)} or later. This one has {found}."
    if system == "Darwin" and version_of(platform.mac_ver()[0]) < OLDEST_MACOS:
        return f"umlsim needs macOS {dotted(OLDEST_MACOS)} or later."
    return None


def python_problem() -> "str | None":
    """Why this Python cannot install umlsim, though another might."""
    free_threaded = sysconfig.get_config_var("Py_GIL_DISABLED")
    if sys.version_info[:2] not in PYTHONS:
        return (
            f"umlsim needs Python {dotted(PYTHONS[0])} to {dotted(PYTHONS[-1])}, "
            f"and this is {dotted(sys.version_info[:2])}. Install one, and run this again."
        )
    if sys.implementation.name != "cpython" or sys.maxsize < 2**32 or free_threaded:
        return "umlsim needs the usual 64-bit CPython: not PyPy, a 32-bit build or a free-threaded one."
    if not importlib.util.find_spec("ensurepip"):
        return (
            "This Python cannot make a virtual environment. On Debian or Ubuntu, run: "
            f"sudo apt install python{dotted(sys.version_info[:2])}-venv"
        )
    return None


def dotted(version: "tuple[int, ...]") -> str:
    return ".".join(map(str, version))


def create_environment() -> None:
    """With this Python if it will do, or else with the newest on the PATH that will."""
    problem = system_problem()
    if problem:
        sys.exit(f"{problem} {USE_DOCKER}")
    problem = python_problem()
    if not problem:
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
        return
    check = "import bootstrap, sys; sys.exit(bootstrap.python_problem())"
    for version in reversed(PYTHONS):
        other = shutil.which(f"python{dotted(version)}")
        if other and not subprocess.call([other, "-B", "-c", check], cwd=ROOT, stderr=subprocess.DEVNULL):
            print(f"Using {other}.", file=sys.stderr)
            subprocess.run([other, "-m", "venv", ENVIRONMENT], check=True)
            return
    sys.exit(problem)


def run(program: str, *arguments: str, folder: "Path | None" = None) -> None:
    code = subprocess.call([SCRIPTS / program, *arguments], cwd=folder)
    if code:
        sys.exit(code)


def install(extra: str) -> None:
    """Install umlsim with an extra, unless that was done for these same requirements."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + (ROOT / "constraints.txt").read_bytes())
    done = ENVIRONMENT / f"installed-{extra}-{wanted.hexdigest()[:12]}"
    if not done.exists():
        if not (any(ENVIRONMENT.glob("installed-*")) and shutil.which("python", path=SCRIPTS)):
            create_environment()
        print(f"Installing umlsim into {ENVIRONMENT}. This takes a minute or two, once.", file=sys.stderr)
        # Where a wheel is missing, pip names the package at once instead of trying to compile it.
        options = ["-q", "--only-binary", ":all:", "-c", "constraints.txt"]
        run("python", "-m", "pip", "install", *options, "-e", f".[{extra}]", folder=ROOT)
        done.touch()


def forget_stale_kernels() -> None:
    """numba does not notice a change to what a kernel calls in another file, as after `git pull`."""
    edited = max(path.stat().st_mtime for path in (ROOT / "service").rglob("*.py"))
    for compiled in (ROOT / "service").rglob("*.nbi"):
        if compiled.stat().st_mtime < edited:
            compiled.unlink(missing_ok=True)


def main(arguments: "list[str]") -> None:
    forget_stale_kernels()
    if arguments[:1] == ["test"]:
        install("test")
        is_whole_tier = arguments[1:] in ([], ["--quick"])
        run("pytest", *arguments[1:], *(IN_TWO_PROCESSES if is_whole_tier else []), folder=ROOT)
    elif arguments[:1] == ["lint"]:
        install("test,lint")
        for linter in LINTERS:
            run(*linter, folder=ROOT)
    else:
        install("demo")
        run("umlsim", *arguments)
        if arguments == ["demo"]:
            print("Here, `python3 bootstrap.py` stands for `umlsim`, as in: python3 bootstrap.py serve")


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
