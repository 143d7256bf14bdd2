"""The application: the API under /api, and the explorer's files."""

import mimetypes
from collections.abc import Collection
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import Depends, FastAPI
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.types import ASGIApp

from umlsim.web import errors, limits, parameters
from umlsim.web.disconnects import CancelOnDisconnect
from umlsim.web.guard import Guard
from umlsim.web.service import Service

ROUTES = [
    "scoring",
    "sets",
    "set_comparing",
    "code_lists",
    "relations",
    "explaining",
    "annotating",
    "mapping",
    "concepts",
    "linking",
    "evaluation",
    "listings",
    "differences",
]
"""The modules that have `routes`, in the order of /openapi.json."""
STATIC = Path(__file__).with_name("static")
DESCRIPTION = f"""How alike are two biomedical concepts, and why?

A score is a number, `null` where it is undefined, or the string `"inf"` or `"-inf"`.
A server that has a token wants the header `Authorization: Bearer TOKEN` on all but `/api/health`.

One request may have a body of {limits.BODY_BYTES >> 20} MiB, {limits.ITEMS:,} pairs or sets,
{limits.SCORES:,} scores, {limits.MEMBER_PAIRS:,} pairs of members,
{limits.MEASURES} measures, and {limits.NEIGHBOURS:,} as `k`. Its work may take {limits.SECONDS} seconds.
"""


def _describe_token(description: dict[str, Any], required: bool) -> None:
    """Add the token to the OpenAPI schema. FastAPI does not know of it, since `Guard` checks it."""
    scheme = {"type": "http", "scheme": "bearer", "description": "The server's UMLSIM_TOKEN."}
    description["components"]["securitySchemes"] = {"token": scheme}
    description["security"] = [{"token": []}] if required else [{"token": []}, {}]


def create_app(service: Service, hosts: Collection[str] | None, token: str) -> ASGIApp:
    app = FastAPI(
        title="umlsim",
        version=version("umlsim"),
        description=DESCRIPTION,
        docs_url=None,  # both pages load their scripts from other hosts
        redoc_url=None,
        exception_handlers=errors.HANDLERS,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.service = service
    checks = [Depends(parameters.check_query_string)]
    for module in ROUTES:
        router = import_module(f"umlsim.web.{module}").routes.router
        app.include_router(router, prefix="/api", dependencies=checks, responses=errors.DOCUMENTED)

    @app.get("/", include_in_schema=False)
    async def explorer() -> FileResponse:
        return FileResponse(STATIC / "index.html")

    mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain, which browsers refuse to run
    app.mount("/static", StaticFiles(directory=STATIC))
    _describe_token(app.openapi(), required=bool(token))
    return Guard(CancelOnDisconnect(app), hosts, token)
