"""Measuring a model's references, after Niimi (2025) and Kalai et al. (2025)."""
