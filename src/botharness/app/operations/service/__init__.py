"""The Host as a service of the user's own. Commands import this, so it stays free of heavy imports."""
