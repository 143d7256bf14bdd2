"""A page in the headless Chromium that is on PATH."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from support import missing

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@contextmanager
def chromium_browser():
    """A Playwright browser, for several pages in turn. Only one can be open at a time."""
    if not (program := shutil.which("chromium")):
        missing("needs chromium on PATH")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=program, args=FLAGS) as browser,
    ):
        yield browser


@contextmanager
def chromium_page(**options):
    """A page in a browser of its own. The options are Playwright's for `new_page`, such as `viewport`."""
    with chromium_browser() as browser:
        yield browser.new_page(**options)
