"""Bots in Slack, Lark, Telegram and Discord."""
