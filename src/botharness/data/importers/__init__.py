"""Bots made from what OpenClaw, Hermes or nanobot keeps on this machine."""
