"""Stopping a closed Bot's work, deleting Bots and Channels, and purging content."""
