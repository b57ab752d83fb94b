"""The I/O around a table, on trio: discovery, links, the lobby and storage."""
