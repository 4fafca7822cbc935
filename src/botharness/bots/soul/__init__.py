"""What a Bot needs of its Memory in order to exist: the repository, SOUL.md and MEMORY.md."""
