"""The Session through which a Bot reads its Inbox, speaks and delegates."""
