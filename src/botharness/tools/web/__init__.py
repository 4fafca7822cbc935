"""Reading and searching the web, without giving a Bot a way into the network that the Host sits in."""
