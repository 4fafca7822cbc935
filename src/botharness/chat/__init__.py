"""Channels, their messages, and the Inboxes that those messages reach."""
