"""Every failure as JSON of one shape."""

from typing import Any

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from umlsim_cypher.errors import InputError, LimitExceeded, NotFound, ServerError, StaleData, UmlsimError

STATUS = {
    LimitExceeded: 413,
    InputError: 422,
    NotFound: 404,
    StaleData: 409,
    ServerError: 503,
    UmlsimError: 400,
}
"""An error takes the status of its nearest class."""
TYPES = {401: "Unauthorized", 403: "Forbidden", 404: "NotFound", 413: "LimitExceeded"}
"""The type of what is refused before umlsim sees it."""


class Problem(BaseModel):
    type: str
    message: str
    suggestions: list[str] = []


class Failure(BaseModel):
    error: Problem


DOCUMENTED: dict[int | str, dict[str, Any]] = {
    status: {"model": Failure, "description": kind.__doc__} for kind, status in STATUS.items()
}


def failure(status: int, type: str, message: str, suggestions: list[str] | None = None) -> JSONResponse:
    # A request may hold half a surrogate pair, which a message that quotes it could not encode.
    problem = Problem(
        type=type, message=message.encode(errors="replace").decode(), suggestions=suggestions or []
    )
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else None
    return JSONResponse(Failure(error=problem).model_dump(), status, headers)


def response_to(error: Exception) -> JSONResponse:
    if isinstance(error, UmlsimError):
        status = next(STATUS[kind] for kind in type(error).__mro__ if kind in STATUS)
        return failure(status, type(error).__name__, str(error), getattr(error, "suggestions", None))
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        return failure(422, "InputError", f"{'.'.join(map(str, first['loc']))[:200]}: {first['msg']}.")
    if isinstance(error, HTTPException):
        return failure(error.status_code, TYPES.get(error.status_code, "InputError"), error.detail)
    return failure(500, "InternalError", "umlsim failed. The server's log has the cause.")


async def handle(_request: Request, error: Exception) -> JSONResponse:
    return response_to(error)


HANDLERS: dict[Any, Any] = dict.fromkeys(
    [UmlsimError, RequestValidationError, HTTPException, Exception], handle
)
