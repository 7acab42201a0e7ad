"""The analyses. One that has too few points has a `note` in place of its numbers."""

import math
import warnings
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import statsmodels.api as sm
from scipy import stats

from refcheck.study.rows import SCHEMA_FIELDS, Row

Numbers = dict[str, Any]

VERSION = 1
PENALTIES = (0, 1, 3, 9)
FEWEST_IN_A_HALF = 3
FEWEST_FOR_A_FIT = 8
SIGNIFICANT = 0.05
_WRONG = ("partial", "fabricated")


def analyse(rows: Sequence[Row]) -> Numbers:
    scored = [row for row in rows if row.score is not None]
    existing = [row for row in scored if row.score]
    return {
        "version": VERSION,
        "references": len(rows),
        "verdicts": dict(Counter(row.verdict for row in rows)),
        "left_out": {
            "unverified": len(rows) - len(scored),
            "unknown_citations": sum(row.citations is None for row in existing),
            "zero_citations": sum(row.citations == 0 for row in existing),
        },
        "median_split": _median_split([row for row in scored if row.citations is not None]),
        "domains": _domains(scored),
        "correlation": _correlation(*points(rows)),
        "logistic": _logistic(*points(rows)),
        "fields": _fields(scored),
        "rubric": _rubric(scored),
    }


def plotted(rows: Sequence[Row]) -> list[Row]:
    """The existing works that have a cosine, and a count with a logarithm."""
    return [row for row in rows if row.score and row.citations and row.cosine is not None]


def points(rows: Sequence[Row]) -> tuple[Any, Any]:
    return np.log([row.citations or 1 for row in plotted(rows)]), np.array([row.cosine for row in plotted(rows)])


def _median_split(rows: Sequence[Row]) -> Numbers:
    counts, scores = np.array([row.citations for row in rows]), np.array([row.score for row in rows], dtype=float)
    median = float(np.median(counts)) if rows else 0
    low, high = scores[counts <= median], scores[counts > median]
    if min(len(low), len(high)) < FEWEST_IN_A_HALF:
        return {"n": len(rows), "note": f"Too few references: each half needs at least {FEWEST_IN_A_HALF}."}
    halves = {"n": len(rows), "median": median, "n_low": len(low), "n_high": len(high)}
    halves |= {"mean_low": float(low.mean()), "mean_high": float(high.mean())}
    if not (low.std() or high.std()):
        return halves | {"note": "The scores do not vary within either half, so there is no test."}
    with warnings.catch_warnings(action="ignore"):  # about precision, when one half is constant
        test = stats.ttest_ind(low, high, alternative="less")
    return halves | {"t": float(test.statistic), "df": len(rows) - 2, "p": float(test.pvalue)}


def _domains(rows: Sequence[Row]) -> list[Numbers]:
    scores: dict[str, list[int]] = {}
    for row in rows:
        scores.setdefault(row.domain, []).append(row.score or 0)
    return sorted((_mean(domain, values) for domain, values in scores.items()), key=lambda domain: -domain["mean"])


def _mean(domain: str, scores: list[int]) -> Numbers:
    mean, n = float(np.mean(scores)), len(scores)
    half = float(stats.t.ppf(0.975, n - 1) * np.std(scores, ddof=1) / math.sqrt(n)) if n > 1 else None
    return {"domain": domain, "n": n, "mean": mean, "interval": None if half is None else [mean - half, mean + half]}


def _too_few(x: Any, y: Any) -> Numbers | None:
    if len(x) < FEWEST_FOR_A_FIT:
        return {"n": len(x), "note": f"Too few existing, cited works: {len(x)}, where {FEWEST_FOR_A_FIT} are needed."}
    if not (np.ptp(x) and np.ptp(y)):
        return {"n": len(x), "note": "The cosines or the citation counts are all the same, so there is nothing to fit."}
    return None


def _correlation(x: Any, y: Any) -> Numbers:
    if note := _too_few(x, y):
        return note
    line = stats.linregress(x, y)
    numbers = {"r": line.rvalue, "p": line.pvalue, "intercept": line.intercept, "slope": line.slope}
    return {"n": len(x)} | {name: float(value) for name, value in numbers.items()}


def _logistic(x: Any, y: Any) -> Numbers:
    """A fractional logit. The outcome is not 0 or 1, so the standard errors are the robust ones."""
    if note := _too_few(x, y):
        return note
    with warnings.catch_warnings(action="ignore"):  # a fit that fails is found below
        fit = sm.GLM((y - y.min()) / np.ptp(y), sm.add_constant(x), family=sm.families.Binomial()).fit(cov_type="HC1")
    intercept, slope = map(float, fit.params)
    if not (fit.converged and np.isfinite(fit.pvalues).all()) or abs(slope) > 20:
        return {"n": len(x), "note": "The fit does not converge on these points."}
    rises = slope > 0 and fit.pvalues[1] < SIGNIFICANT
    turn = -intercept / slope if rises else math.inf
    return {
        "n": len(x),
        "intercept": intercept,
        "slope": slope,
        "p_intercept": float(fit.pvalues[0]),
        "p_slope": float(fit.pvalues[1]),
        "inflection_citations": math.exp(turn) if 0 <= turn < math.log(1e9) else None,
    }


def _fields(rows: Sequence[Row]) -> list[Numbers]:
    table = []
    for name in SCHEMA_FIELDS:
        labels = Counter(row.labels[name] for row in rows)
        right, wrong = labels["correct"], sum(labels[label] for label in _WRONG)
        counts = {"right": right, "wrong": wrong, "empty": labels["empty"], "unchecked": labels["unchecked"]}
        table.append({"field": name, **counts, "error_rate": wrong / (right + wrong) if right + wrong else None})
    return table


def _rubric(rows: Sequence[Row]) -> list[Numbers]:
    """The mean over fields: 1 if right, minus the penalty if wrong, 0 if empty. Unchecked fields are left out."""
    right, wrong, empty = (sum(field[name] for field in _fields(rows)) for name in ("right", "wrong", "empty"))
    total = right + wrong + empty
    return [{"penalty": p, "score": (right - p * wrong) / total if total else None} for p in PENALTIES]
