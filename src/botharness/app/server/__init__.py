"""HTTP: the bridge, its event stream, sign-in, and the web app."""
