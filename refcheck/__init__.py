"""Tells you which references are real."""

from refcheck.readers import parse, read
