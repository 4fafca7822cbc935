"""The Overview: what all the Bots have been doing."""
