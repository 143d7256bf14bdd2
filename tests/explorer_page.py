"""Steps on the explorer's page."""

import re
from urllib.parse import urlencode


def visit(page, url, **state):
    page.goto(f"{url}/?{urlencode(state)}")


def node(page, role):
    return page.locator(f".node[data-roles='{role}']")


def row(page, measure):
    return page.locator(f"[data-measure='{measure}']")


def compare(page):
    page.get_by_role("button", name="Compare").click()


class Held:
    """Holds back the API's answers whose address matches, until `release`."""

    def __init__(self, page, pattern):
        self._page = page
        self._open = False
        self.routes = []
        page.route(re.compile(f"/api/{pattern}"), self._hold)

    def _hold(self, route):
        if self._open:
            route.continue_()
        else:
            self.routes.append(route)

    def wait(self):
        while not self.routes:
            self._page.wait_for_timeout(20)

    def release(self):
        self._open = True
        while self.routes:
            self.routes.pop().continue_()


def refuse(page, pattern, message, headers=None):
    """Answer 503 where the address matches, until `page.unroute_all`."""
    body = {"error": {"type": "ServerError", "message": message, "suggestions": []}}
    page.route(
        re.compile(f"/api/{pattern}"), lambda route: route.fulfill(status=503, json=body, headers=headers)
    )
