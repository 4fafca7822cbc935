"""The Human's mail and calendar accounts, and which Bots may use them."""
