"""The secret deck of one round."""
