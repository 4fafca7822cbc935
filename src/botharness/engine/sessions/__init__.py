"""The durable Session log and the one agent loop. Knows nothing of Bots or Channels."""
