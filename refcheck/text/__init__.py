"""Normalisers that readers, sources and the judge share."""
