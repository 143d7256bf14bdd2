"""Middleware that checks every request's Host header and token."""

import re
import secrets
from collections.abc import Collection

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from umlsim.web.errors import response_to

PUBLIC = re.compile(r"/|/api/health|/openapi\.json|/static/(\w+/)?[\w.-]+")
"""These paths expose no data, and so need no token."""
POLICY = (
    b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    b"base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
HEADERS = [
    (b"content-security-policy", POLICY),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
    (b"cache-control", b"no-cache"),
]


class Guard:
    """With `hosts`, the Host header must be one of them, which prevents DNS rebinding."""

    def __init__(self, app: ASGIApp, hosts: Collection[str] | None, token: str) -> None:
        self._app = app
        self._hosts = hosts
        self._token = token.encode()

    def _check(self, path: str, headers: Headers) -> None:
        if self._hosts and re.sub(r":\d+$", "", headers.get("host", "")).lower() not in self._hosts:
            raise HTTPException(403, f"The Host header must be one of {', '.join(sorted(self._hosts))}.")
        if self._token and not PUBLIC.fullmatch(path):
            scheme, _, given = headers.get("authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not secrets.compare_digest(given.strip().encode(), self._token):
                advice = "Send the server's token in the header Authorization: Bearer TOKEN."
                raise HTTPException(401, advice, {"WWW-Authenticate": "Bearer"})

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *HEADERS]
            await send(message)

        app = self._app
        try:
            self._check(scope["path"], Headers(scope=scope))
        except HTTPException as refusal:
            app = response_to(refusal)
        await app(scope, receive, send_with_headers)
