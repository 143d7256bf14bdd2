"""`umlsim mcp`."""

from importlib.util import find_spec

from umlsim.cli.options import TaxonomyName, Uri
from umlsim.cli.shared import command_group
from umlsim_common.errors import UmlsimError

app = command_group()


@app.command()
def mcp(chosen: TaxonomyName = None, uri: Uri = None) -> None:
    """Serve read-only tools to an agent, by the Model Context Protocol on standard input and output."""
    if not find_spec("mcp"):
        raise UmlsimError("This needs the extra `mcp`: pip install '.[mcp]' in umlsim's folder.")
    from umlsim.mcp.server import create_server

    create_server(uri, chosen).run()
