"""Profile Backup: one file that holds everything but credentials, and that restores cold."""
