"""The Human Inbox: what waits for the Human, what was said to them, and what they have settled."""
