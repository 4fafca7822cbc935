"""File tools, confined to the roots that a Session is given. Knows nothing of Bots or Grants."""
