"""The child process of `documents`, with one module for each format. The Host imports `protocol` alone."""
