"""Runs a command so that it sees only the folders that it is given."""
