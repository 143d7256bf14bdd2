"""The manual's examples run as they are written, and its links lead somewhere."""

import re
import shlex
import subprocess
import sys

import pytest

import umlsim
from examples import run_examples
from support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL
    )


def pages_with(language):
    return pytest.mark.parametrize(
        "page", [page for page in PAGES if blocks(page, language)], ids=lambda page: page.name
    )


@pages_with("python")
def test_python_examples(page, db, hp, example_folder):
    names = {"umlsim": umlsim, "db": db, "hp": hp}
    for block in blocks(page, "python"):
        exec(compile(block, page.name, "exec"), names)


@pages_with("pycon")
def test_examples_with_output(page, db, hp, example_folder):
    run_examples("\n".join(blocks(page, "pycon")), {"umlsim": umlsim, "db": db, "hp": hp}, page.name)


@pages_with("console")
def test_command_examples(page, example_folder):
    """Each command succeeds, and prints the lines shown under it."""
    for block in blocks(page, "console"):
        for example in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            command, *shown = example.splitlines()
            arguments = [sys.executable, "-m", *shlex.split(command, comments=True)]
            printed = subprocess.run(
                arguments, cwd=example_folder, check=True, capture_output=True, encoding="utf-8"
            ).stdout
            assert printed and {line.rstrip() for line in shown} <= {
                "",
                *map(str.rstrip, printed.splitlines()),
            }


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(
        r"\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)", page.read_text(encoding="utf-8")
    ):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            ]
