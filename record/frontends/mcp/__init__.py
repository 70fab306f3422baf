"""The MCP server, through which an agent reads and writes a record."""
