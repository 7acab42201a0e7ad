"""Tells you which references are real."""
