"""Background work: Sessions that an Orchestrator starts, and that report back through its Inbox."""
