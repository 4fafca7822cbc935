"""A Profile's data as a whole: backed up, deleted, shared and imported."""
