"""Turns plain, blocking functions into routes that do their work on the service's threads."""

import inspect
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, TypeVar

from fastapi import APIRouter, Request, Response

from umlsim.web.parameters import TaxonomyName
from umlsim.web.service import Service
from umlsim.web.standings import by_hierarchy

Handler = TypeVar("Handler", bound=Callable[..., Response])
Dispatch = Callable[[Service, Callable[..., Response], dict[str, Any]], Awaitable[Response]]
"""Runs a handler that lacks only its taxonomy. The dictionary has the request's values by name."""

KEYWORD = inspect.Parameter.KEYWORD_ONLY


class RouteGroup:
    """A group of routes. A handler that takes a `body` is a POST. A GET may take its model as `query`.

    A handler's parameter `taxonomy` gets the open taxonomy that the request names, and `service` gets the
    service. FastAPI fills in the others. `queries` says whether the work reads Neo4j too.
    """

    def __init__(self, tag: str) -> None:
        self.router = APIRouter(tags=[tag])

    def single(
        self, path: str, answer: Any, *, queries: bool = True, **settings: Any
    ) -> Callable[[Handler], Handler]:
        """For work on one concept or pair."""

        def dispatch(service: Service, work: Any, values: dict[str, Any]) -> Awaitable[Response]:
            named = values.get("measure", [])
            is_slow = not all(map(by_hierarchy, [named] if isinstance(named, str) else named))
            return service.single(values["taxonomy"], work, slow=is_slow, queries=queries)

        return partial(self._add, dispatch, path, answer, settings)

    def bulk(self, path: str, answer: Any, *, queries: bool = False) -> Callable[[Handler], Handler]:
        """For work on many concepts, of which only a few requests run at once."""

        def dispatch(service: Service, work: Any, values: dict[str, Any]) -> Awaitable[Response]:
            return service.bulk(values["taxonomy"], work, queries=queries)

        return partial(self._add, dispatch, path, answer, {})

    def listing(
        self, path: str, answer: Any, *, bulk: bool = False, **settings: Any
    ) -> Callable[[Handler], Handler]:
        """For work on the database as a whole."""
        return partial(
            self._add, lambda service, work, _: service.listing(work, bulk=bulk), path, answer, settings
        )

    def _add(
        self, dispatch: Dispatch, path: str, answer: Any, settings: dict[str, Any], handler: Handler
    ) -> Handler:
        declared = inspect.signature(handler).parameters

        async def endpoint(request: Request, **values: Any) -> Response:
            service = request.app.state.service
            arguments = {name: value for name, value in values.items() if name != "taxonomy"}
            if "service" in declared:
                arguments["service"] = service
            if body := values.get("body") or values.get("query"):
                body.check()  # before the request waits for a thread
                values = dict(body)
            return await dispatch(service, partial(handler, **arguments), values)

        parameters = [inspect.Parameter("request", KEYWORD, annotation=Request)]
        parameters += [
            one.replace(kind=KEYWORD) for one in declared.values() if one.name not in ("taxonomy", "service")
        ]
        if "taxonomy" in declared and declared.keys().isdisjoint(["body", "query"]):
            parameters.append(inspect.Parameter("taxonomy", KEYWORD, default=None, annotation=TaxonomyName))
        endpoint.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        self.router.add_api_route(
            path,
            endpoint,
            methods=["POST" if "body" in declared else "GET"],
            name=handler.__name__,
            description=inspect.getdoc(handler),
            response_model=answer,
            **settings,
        )
        return handler
