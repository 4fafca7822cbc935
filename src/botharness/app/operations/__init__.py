"""Running a Host unattended: its service, log, status, diagnostics, traces and shutdown."""
