"""Each Bot's Memory: a Git repository whose working tree is what it remembers."""
