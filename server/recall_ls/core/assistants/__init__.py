"""One file for each assistant that calls the hook or the MCP server."""
