"""The people at this computer, all evening: their screens, their PINs and their tally."""
