"""Voice: transcribes the recordings that people send, and lets a Bot answer aloud."""
