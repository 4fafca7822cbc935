"""How the Human and a Bot read and change Wake Policies and the hop limit."""
