"""A Bot as one zip, out and in; and a Channel as a file."""
