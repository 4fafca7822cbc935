"""What each Bot and Session may touch."""
