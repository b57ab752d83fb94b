"""One person's seat: their hand, their half-made turn, and what they are told and asked."""
