"""What a Bot does: it answers, delegates, remembers, keeps schedules and asks for approval."""
