"""Search by words and by meaning over Memory, Channels and Session logs, for the Human and for each Bot."""
