"""All that one computer decides in an evening, with no I/O."""
