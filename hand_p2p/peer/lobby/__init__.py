"""The table before play starts: who sits where, and the host's and a guest's side of it."""
