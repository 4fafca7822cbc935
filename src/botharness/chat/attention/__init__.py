"""Who is told of a message, and when: Wake Policies, digests and the hop guard."""
