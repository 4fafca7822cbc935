"""PersonaBots: who they are, and whether they may act."""
