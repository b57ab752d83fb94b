"""The group, the keys, and the two proofs."""
