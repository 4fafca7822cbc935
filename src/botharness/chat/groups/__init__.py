"""Groups, and Bots talking to Bots."""
