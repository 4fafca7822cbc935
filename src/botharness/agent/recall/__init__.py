"""Full-text search over Channels and Session logs, for the Human and for each Bot."""
