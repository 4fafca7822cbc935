"""Source Events, the Channels they are placed in, and the Inboxes they are admitted to."""
