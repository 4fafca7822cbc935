"""What a Bot is working towards over days, and the steps of what a Session is doing now."""
