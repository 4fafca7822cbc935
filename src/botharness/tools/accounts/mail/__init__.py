"""Email, over IMAP and SMTP."""
