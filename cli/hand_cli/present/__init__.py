"""All that a person is shown and may do, with no I/O and no drawing."""
