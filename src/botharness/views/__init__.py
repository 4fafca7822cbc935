"""Read models for the Human, made of facts that other packages own."""
