"""Times at which a Bot wakes by itself, and checks that let it watch something for free."""
