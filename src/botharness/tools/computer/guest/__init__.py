"""What runs inside the sandbox or a container. It is sent there as source, so it uses the standard library alone."""
