"""MCP servers: defined once by the Human, enabled for each Bot, and running only while they are used."""
