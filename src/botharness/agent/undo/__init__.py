"""Records what Bots change in granted folders, and puts it back."""
