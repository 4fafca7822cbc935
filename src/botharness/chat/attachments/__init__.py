"""Files that messages carry: real files in the Profile, each with an identity of its own."""
