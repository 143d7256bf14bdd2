"""Middleware that cancels a request when its client disconnects, and bounds queued requests' memory."""

import anyio
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from umlsim.web import limits
from umlsim.web.errors import response_to

LARGE_BODY_BYTES = 2**16


async def _read_body(receive: Receive) -> bytes | None:
    """None if the client left before it had sent it all."""
    chunks = []
    while (message := await receive())["type"] == "http.request":
        chunks.append(message.get("body", b""))
        if not message.get("more_body"):
            return b"".join(chunks)
    return None


class CancelOnDisconnect:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        # A parsed body takes ten times the memory of its bytes, so large ones queue before parsing.
        self._large_bodies = anyio.Semaphore(limits.BULK_AT_ONCE)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            body = await _read_body(receive)
        except HTTPException as refusal:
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
