"""A Bot's commands and background jobs, each run in the sandbox."""
