"""Commands reach the network site by site, through a proxy that also puts secrets into their requests."""
