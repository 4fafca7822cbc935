"""Calendars, over CalDAV and from iCalendar links."""
