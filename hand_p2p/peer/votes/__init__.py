"""The people at a started table: who is here, who waits, and what they decide together."""
