"""The study's two charts, as PNG."""

import io
import warnings
from collections.abc import Sequence

import numpy as np
import statsmodels.api as sm
from matplotlib import colormaps
from matplotlib.figure import Figure

from refcheck.report.wording import shortened
from refcheck.study.rows import Row
from refcheck.study.statistics import Numbers, plotted, points
from refcheck.text.inert import inert

_MARKERS = "os^Dv"  # so that colour is not the only cue
_MOST_DOMAINS = 40


def domain_chart(domains: Sequence[Numbers]) -> bytes:
    shown = domains[:_MOST_DOMAINS][::-1]
    figure = Figure(figsize=(8, 1 + 0.28 * len(shown)), layout="constrained")
    axes = figure.subplots()
    errors = [domain["interval"][1] - domain["mean"] if domain["interval"] else 0 for domain in shown]
    axes.errorbar(
        [domain["mean"] for domain in shown], range(len(shown)), xerr=errors, fmt="o", color="#005a8c", capsize=3
    )
    axes.set_yticks(range(len(shown)), [f"{_label(domain['domain'])} ({domain['n']})" for domain in shown])
    axes.set(xlim=(-0.1, 2.1), ylim=(-0.6, len(shown) - 0.4), xlabel="mean factual score, with its 95% interval")
    axes.grid(axis="x", alpha=0.3)
    return _png(figure)


def scatter_chart(rows: Sequence[Row]) -> bytes:
    figure = Figure(figsize=(9, 5), layout="constrained")
    axes = figure.subplots()
    x, y = points(rows)
    domains = np.array([row.domain for row in plotted(rows)])
    names = sorted(set(domains))
    handles = [
        axes.scatter(
            x[domains == name],
            y[domains == name],
            28,
            [colormaps["tab20"](2 * i % 20 + i // 10 % 2)],
            marker=_MARKERS[i % 5],
        )
        for i, name in enumerate(names)
    ]
    grid = np.linspace(x.min(), x.max(), 50)
    line = sm.OLS(y, sm.add_constant(x)).fit().get_prediction(sm.add_constant(grid))
    axes.plot(grid, line.predicted_mean, color="black")
    axes.fill_between(grid, *line.conf_int().T, color="black", alpha=0.12, linewidth=0)
    axes.set(xlabel="ln(citations)", ylabel="cosine with the authentic metadata")
    figure.legend(handles[:25], list(map(_label, names[:25])), loc="outside right upper", fontsize=8, frameon=False)
    return _png(figure)


def _label(domain: str) -> str:
    return shortened(inert(domain), 36).replace("$", r"\$")  # or it would be typeset as mathematics


def _png(figure: Figure) -> bytes:
    stream = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # about glyphs that the font lacks
        figure.savefig(stream, format="png", dpi=130)
    return stream.getvalue()
