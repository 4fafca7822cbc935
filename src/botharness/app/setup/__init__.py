"""What a Bot knows of its own setup, and the changes to it that the Bot may propose."""
