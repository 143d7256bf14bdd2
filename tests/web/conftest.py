import httpx
import pytest

from awkward import load_shapes
from served import serving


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


@pytest.fixture
def api(url):
    with httpx.Client(base_url=f"{url}/api", timeout=120, trust_env=False) as client:
        yield client
