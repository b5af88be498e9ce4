"""The MCP server. It offers the read-only use cases of `app` to assistants."""
