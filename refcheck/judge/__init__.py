"""From a reference and evidence to a result. Nothing here reads a clock, a cache or the network."""
