"""Trusted records on disk: a BibTeX or CSL-JSON file, or an index built from the public dumps."""
