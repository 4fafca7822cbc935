"""A Bot's Browser: one that the Host runs, or the Human's own through the extension."""
