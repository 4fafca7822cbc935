"""Who a Bot is, what it may touch, and which models it uses."""
