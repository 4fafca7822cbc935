"""What the Browser and the Computer share: Access, approval, the audit, Pause and the live viewer."""
