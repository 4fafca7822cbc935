"""Does a real model get everyday jobs done? `uv run python -m benchmarks.tasks --help`."""
