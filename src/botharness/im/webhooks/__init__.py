"""A secret URL by which another system puts something in a Bot's Inbox."""
