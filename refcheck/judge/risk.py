"""A citation count as a risk that a model got details wrong, after Niimi (2025)."""

import math

from refcheck.model import Citations

INTERCEPT, SLOPE = -2.360, 0.523


def citations_of(count: int, source: str, date: str | None) -> Citations:
    fidelity = round(1 / (1 + math.exp(-INTERCEPT - SLOPE * math.log(count))), 2) if count > 0 else None
    if count >= 1000:
        return Citations(count, source, date, "memorization", "low", fidelity)
    if count >= 100:
        return Citations(count, source, date, "transition", "medium", fidelity)
    return Citations(count, source, date, "generalization", "high", fidelity)
