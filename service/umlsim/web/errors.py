"""Every failure as JSON of one shape."""

from collections.abc import Mapping, Sequence
from typing import Any

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from umlsim.web.watchdog import Starting
from umlsim_common.errors import InputError, LimitExceeded, NotFound, ServerError, StaleData, UmlsimError

STATUS = {
    LimitExceeded: 413,
    InputError: 422,
    NotFound: 404,
    StaleData: 409,
    ServerError: 503,
    UmlsimError: 400,
}
"""An error gets the status of its nearest base class in this table."""
TYPES = {401: "Unauthorized", 403: "Forbidden", 404: "NotFound"}
"""The error type of requests that are refused before they reach a route."""
NOT_JSON = "The body must be a JSON object in UTF-8, sent with the header Content-Type: application/json."
ADVICE = {
    400: NOT_JSON,
    404: "There is nothing at this address. /openapi.json lists the routes.",
    405: "This route does not take that method. /openapi.json says which are GET and which are POST.",
}
"""These replace the framework's own messages."""


class Problem(BaseModel):
    type: str
    message: str
    suggestions: list[str] = []


class Failure(BaseModel):
    error: Problem


MEANINGS = {status: kind.__doc__ for kind, status in STATUS.items()} | {
    400: "The body cannot be read, or the work cannot be done as asked.",
    401: "The server has a token, and the request did not send it.",
    403: "The Host header does not name this server.",
}
DOCUMENTED: dict[int | str, dict[str, Any]] = {
    status: {"model": Failure, "description": MEANINGS[status]} for status in sorted(MEANINGS)
}


def failure(
    status: int,
    type: str,
    message: str,
    suggestions: list[str] | None = None,
    headers: Mapping[str, str] | None = None,
) -> JSONResponse:
    # A request may hold half a surrogate pair, which a message that quotes it could not encode.
    problem = Problem(
        type=type, message=message.encode(errors="replace").decode(), suggestions=suggestions or []
    )
    return JSONResponse(Failure(error=problem).model_dump(), status, headers)


def _validation_message(faults: Sequence[Any]) -> str:
    """Describe one validation error. An unknown field comes first: a typo also explains a missing one."""
    fault = max(faults, key=lambda fault: fault["type"] == "extra_forbidden")
    if fault["type"] == "json_invalid" or fault["loc"] == ("body",):
        return NOT_JSON
    # For a union, pydantic puts the type that it tried in the path, as in `list[str]`.
    steps = [str(step) for step in fault["loc"][1:]]
    name = ".".join([*steps[:1], *(step for step in steps[1:] if "[" not in step)])[:200]
    if fault["type"] == "extra_forbidden":
        return f"This route takes no {name!r}. /openapi.json lists what it takes."
    return f"{name}: {fault['msg']}."


def response_to(error: Exception) -> JSONResponse:
    if isinstance(error, Starting):
        return failure(503, "ServerError", str(error), headers={"Retry-After": "1"})
    if isinstance(error, UmlsimError):
        status = next(STATUS[kind] for kind in type(error).__mro__ if kind in STATUS)
        return failure(status, type(error).__name__, str(error), getattr(error, "suggestions", None))
    if isinstance(error, RequestValidationError):
        return failure(422, "InputError", _validation_message(error.errors()))
    if isinstance(error, HTTPException):
        status = error.status_code
        return failure(
            status, TYPES.get(status, "InputError"), ADVICE.get(status, error.detail), headers=error.headers
        )
    return failure(500, "InternalError", "umlsim failed. The server's log has the cause.")


async def handle(request: Request, error: Exception) -> JSONResponse:
    response = response_to(error)
    # The router's Allow header lists only the first route of a path.
    if response.status_code == 405 and (methods := request.app.openapi()["paths"].get(request.url.path)):
        response.headers["Allow"] = ", ".join(sorted(methods)).upper()
    return response


HANDLERS: dict[Any, Any] = dict.fromkeys(
    [UmlsimError, RequestValidationError, HTTPException, Exception], handle
)
