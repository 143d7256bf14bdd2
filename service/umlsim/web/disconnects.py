"""Middleware that cancels a request when its client disconnects, and bounds queued requests' memory."""

import anyio
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from umlsim.web import limits
from umlsim.web.errors import response_to
from umlsim_common.errors import LimitExceeded

LARGE_BODY_BYTES = 2**16


async def _read_body(scope: Scope, receive: Receive) -> bytes | None:
    """None if the client left before it had sent it all. One that is too large is refused unread."""
    declared = int(Headers(scope=scope).get("content-length", 0))
    body = bytearray()
    while max(declared, len(body)) <= limits.BODY_BYTES:
        message = await receive()
        if message["type"] != "http.request":
            return None
        body += message.get("body", b"")
        if not message.get("more_body") and len(body) <= limits.BODY_BYTES:
            return bytes(body)
    raise LimitExceeded(f"The body is past the limit of {limits.BODY_BYTES >> 20} MiB. Send it in parts.")


class CancelOnDisconnect:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        # A parsed body takes ten times the memory of its bytes, so large ones queue before parsing.
        self._large_bodies = anyio.Semaphore(limits.BULK_AT_ONCE)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            body = await _read_body(scope, receive)
        except LimitExceeded as refusal:
            await response_to(refusal)(scope, receive, send)
            return
        if body is None:
            return
        async with anyio.create_task_group() as tasks:

            async def cancel_on_disconnect() -> None:
                await receive()  # after the body, the only message left is the disconnect
                tasks.cancel_scope.cancel()

            tasks.start_soon(cancel_on_disconnect)
            if len(body) < LARGE_BODY_BYTES:
                await self._answer(scope, body, send)
            else:
                async with self._large_bodies:
                    await self._answer(scope, body, send)
            tasks.cancel_scope.cancel()

    async def _answer(self, scope: Scope, body: bytes, send: Send) -> None:
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            if not unread:
                await anyio.sleep_forever()
            return unread.pop()

        await self._app(scope, replay, send)
