"""How the Human arranges Channels."""
