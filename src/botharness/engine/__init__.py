"""The agent loop with its log, the file tools and the sandbox. Knows nothing of Bots or Channels."""
