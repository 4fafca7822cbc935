"""The Host: the one place where features are put together, and the HTTP server that offers them."""
