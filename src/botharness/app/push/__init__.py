"""Web Push: tells a browser of answers and of what waits for the Human, while the web app is closed."""
