"""Renaming, forking, archiving and deleting Sessions: the same commands for the Human and for the Bot."""
