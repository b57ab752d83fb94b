"""Entries, the chain of steps, the roster, and the files that hold them."""
