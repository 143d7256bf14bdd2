import re
from functools import partial

import httpx
import pytest
from playwright.sync_api import expect

from awkward import load_shapes
from chromium import chromium_browser
from schemas import check_against_schema
from served import serving

PATIENCE_MS = 60_000


@pytest.fixture(scope="session")
def shapes(db, tmp_path_factory):
    return load_shapes(db, tmp_path_factory.mktemp("shapes"))


@pytest.fixture(scope="session")
def server_log(tmp_path_factory):
    return tmp_path_factory.mktemp("server") / "log"


@pytest.fixture(scope="session")
def url(shapes, server_log):
    with serving(server_log, "--taxonomy", shapes.name) as address:
        yield address


@pytest.fixture(scope="session")
def token():
    return "a secret, only for tests"


@pytest.fixture(scope="session")
def guarded_url(shapes, token, tmp_path_factory):
    with serving(tmp_path_factory.mktemp("guarded") / "log", "-t", shapes.name, token=token) as address:
        yield address


@pytest.fixture(scope="session")
def described(url):
    return httpx.get(f"{url}/openapi.json", timeout=120, trust_env=False).json()


@pytest.fixture
def api(url, described):
    """A client that holds every answer to its schema in /openapi.json."""
    hooks = {"response": [partial(check_against_schema, described)]}
    with httpx.Client(base_url=f"{url}/api", timeout=120, trust_env=False, event_hooks=hooks) as client:
        yield client


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=PATIENCE_MS)
    with chromium_browser() as launched:
        yield launched


@pytest.fixture
def page(browser):
    """A page that must raise no error, break no policy, and ask nothing of another host."""
    context = browser.new_context(permissions=["clipboard-read", "clipboard-write"])
    context.set_default_timeout(PATIENCE_MS)
    page, faults = context.new_page(), []
    page.on("pageerror", faults.append)
    page.on("dialog", faults.append)
    page.on(
        "console", lambda message: "Content Security Policy" in message.text and faults.append(message.text)
    )
    page.on(
        "request", lambda asked: re.match(r"(blob:)?http://127\.0\.0\.1:", asked.url) or faults.append(asked)
    )
    yield page
    context.close()
    assert not faults
