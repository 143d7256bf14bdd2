"""The MCP server, on the official SDK."""

import inspect
from importlib.metadata import version
from typing import Any

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from umlsim.mcp.session import Session
from umlsim.mcp.tools import Tools

INSTRUCTIONS = """\
umlsim says how alike biomedical concepts are, and why, from the vocabularies that its user has loaded.
For two concepts, call explain. A concept is an id, a term or a short phrase: the notes say how it was read.
Judge a score by its percentile among random pairs, and name the release when you report it."""
READ_ONLY = ToolAnnotations(
    read_only_hint=True, destructive_hint=False, idempotent_hint=True, open_world_hint=False
)


class StrictServer(MCPServer):
    """The SDK passes over a misspelt argument, which would give an answer that was not asked for."""

    async def call_tool(self, name: str, arguments: dict[str, Any], *rest: Any, **options: Any) -> Any:
        schemas = {tool.name: tool.input_schema for tool in await self.list_tools()}
        if name in schemas:
            known = schemas[name].get("properties", {})
            if unknown := [argument for argument in arguments if argument not in known]:
                raise ToolError(f"{name} takes no {unknown[0]!r}. It takes: {', '.join(known) or 'nothing'}.")
        return await super().call_tool(name, arguments, *rest, **options)


def create_server(uri: str | None = None, taxonomy: str | None = None) -> MCPServer:
    server = StrictServer("umlsim", instructions=INSTRUCTIONS, version=version("umlsim"), log_level="WARNING")
    tools = Tools(Session(uri, taxonomy))
    for name, tool in inspect.getmembers(tools, inspect.ismethod):
        if not name.startswith("_"):
            server.add_tool(tool, description=inspect.getdoc(tool), annotations=READ_ONLY)
    return server
