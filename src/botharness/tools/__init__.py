"""A Bot's reach beyond the Host: the web, MCP servers, a browser, a desktop and other machines."""
