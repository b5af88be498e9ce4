"""The MCP server. It offers recall, the check and triggers to assistants."""
