"""Each way to make the kernel enforce a `View`."""
