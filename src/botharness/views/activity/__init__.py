"""Read models of what the Bots are doing."""
