"""Set up a virtual environment beside this file, then run umlsim in it.

python3 bootstrap.py demo     any umlsim command
python3 bootstrap.py test     the tests; further arguments go to pytest
python3 bootstrap.py lint     ruff, mypy and the check of import directions
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
SCRIPTS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
LINTERS = [["ruff", "check", "."], ["ruff", "format", "--check", "."], ["mypy"], ["lint-imports"]]


def run(program: str, *arguments: str, folder: Path | None = None) -> None:
    if code := subprocess.call([SCRIPTS / program, *arguments], cwd=folder):
        sys.exit(code)


def install(extra: str) -> None:
    """Install umlsim with an extra, unless that was done for these same requirements."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + (ROOT / "constraints.txt").read_bytes())
    done = ENVIRONMENT / f"installed-{extra}-{wanted.hexdigest()[:12]}"
    if not done.exists():
        print(f"Installing umlsim into {ENVIRONMENT}. This takes a minute or two, once.", file=sys.stderr)
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
        run("python", "-m", "pip", "install", "-q", "-c", "constraints.txt", "-e", f".[{extra}]", folder=ROOT)
        done.touch()


def forget_stale_kernels() -> None:
    """numba does not notice a change to what a kernel calls in another file, as after `git pull`."""
    edited = max(path.stat().st_mtime for path in (ROOT / "service").rglob("*.py"))
    for compiled in (ROOT / "service").rglob("*.nbi"):
        if compiled.stat().st_mtime < edited:
            compiled.unlink(missing_ok=True)


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 - this file is run by whatever Python the user has
        sys.exit("umlsim needs Python 3.11 or later.")
    forget_stale_kernels()
    if arguments[:1] == ["test"]:
        install("test")
        run("pytest", *arguments[1:], folder=ROOT)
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
