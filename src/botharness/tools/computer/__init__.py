"""A desktop that Bots share: the Host's own, a private one in the sandbox, or one in a container."""
