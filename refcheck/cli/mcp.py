import click

from refcheck.errors import MissingExtraError


@click.command()
def mcp() -> None:
    """Serve the tools check_references and cite to an assistant, over standard input and output."""
    try:
        from refcheck.assistant import server
    except ImportError:
        raise MissingExtraError("The MCP server", "mcp") from None
    server.run("stdio")
