"""Gathering evidence: what to ask, in which rounds, and where the answers are kept."""
