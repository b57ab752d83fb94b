"""The deterministic engine: pure functions of frozen data, which run on public knowledge alone."""
