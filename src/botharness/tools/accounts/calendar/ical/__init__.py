"""Reads and writes iCalendar in a child process, since a stranger's invitation can hold a rule that never ends."""
