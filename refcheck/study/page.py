"""The study as one page."""

from base64 import b64encode
from collections.abc import Iterable, Sequence

from refcheck.report.html import page, text
from refcheck.study.charts import domain_chart, scatter_chart
from refcheck.study.rows import Row
from refcheck.study.statistics import SIGNIFICANT, Numbers


def study_page(name: str, rows: Sequence[Row], numbers: Numbers) -> str:
    left_out = numbers["left_out"]
    verdicts = ", ".join(f"{count} {verdict}" for verdict, count in sorted(numbers["verdicts"].items()))
    opening = (
        f"<p class='summary'>{numbers['references']} references: {verdicts}</p>"
        f"<p class='legend'>The factual score is 2 for a correct reference, 1 for a partial one and 0 for a fabricated "
        f"one. The {numbers['verdicts'].get('suspect', 0)} suspect references, which read as papers and were not "
        f"found, also score 0. Left out: {left_out['unverified']} unverified; where citations are used, "
        f"{left_out['unknown_citations']} with an unknown count; where their logarithm is, "
        f"{left_out['zero_citations']} with none. The figures from Niimi (2025) are for another model and Google "
        "Scholar's counts, and are shown only for comparison.</p>"
    )
    sections = {
        "Score above and below the median citation count": _median_split(numbers["median_split"]),
        "Score by domain": _domains(numbers["domains"]),
        "Fidelity against citations": _correlation(numbers["correlation"], rows),
        "Where memorization sets in": _logistic(numbers["logistic"]),
        "Errors by field": _fields(numbers["fields"]),
        "Score under a rubric": _rubric(numbers["rubric"]),
    }
    body = "\n".join(f"<section><h2>{title}</h2>{content}</section>" for title, content in sections.items())
    return page(f"A study of {name}", opening + body)


def _median_split(split: Numbers) -> str:
    parts = []
    if "median" in split:
        halves = [(f"above {split['median']:,g}", "high"), (f"{split['median']:,g} or fewer", "low")]
        cells = [(label, split[f"n_{half}"], f"{split[f'mean_{half}']:.3f}") for label, half in halves]
        parts.append(_table(("Citations", "References", "Mean score"), cells))
    parts.append(f"<p>{split.get('note') or _test(split)}</p>")
    return "".join(parts) + _aside(
        "Fabricated references count as 0 citations, which itself lowers the lower half. "
        "Niimi: median 818, means 1.245 and 0.725, t(98) = −5.12."
    )


def _test(split: Numbers) -> str:
    return f"t({split['df']}) = {split['t']:.2f}, {_p(split['p'])} (one-tailed, that the lower half scores less)."


def _domains(domains: Sequence[Numbers]) -> str:
    if not domains:
        return "<p>No reference has a score.</p>"
    described = "; ".join(f"{domain['domain']}: {domain['mean']:.2f}" for domain in domains)
    return _image(domain_chart(domains), described) + _aside("A domain with one reference has no interval.")


def _correlation(fit: Numbers, rows: Sequence[Row]) -> str:
    if "note" in fit:
        return f"<p>{fit['note']}</p>"
    chart = _image(scatter_chart(rows), "Cosine against the logarithm of citations, by domain")
    sentence = f"<p>Among existing works, Pearson's r = {fit['r']:.2f} (n = {fit['n']}, {_p(fit['p'])}).</p>"
    return sentence + chart + _aside("The band is the line's 95% interval. Niimi: r = 0.75, n = 81.")


def _logistic(fit: Numbers) -> str:
    if "note" in fit:
        return f"<p>{fit['note']}</p>"
    terms = [("intercept", "intercept"), ("ln(citations)", "slope")]
    table = _table(
        ("Term", "Coefficient", ""), [(label, f"{fit[key]:.3f}", _p(fit[f"p_{key}"])) for label, key in terms]
    )
    turn = fit["inflection_citations"]
    if turn:
        sentence = f"The curve turns at about {turn:,.0f} citations."
    elif fit["slope"] > 0 and fit["p_slope"] < SIGNIFICANT:
        sentence = "The curve turns at no possible count."
    else:
        sentence = "The slope is not significantly positive, so there is no turning point."
    return f"{table}<p>{sentence}</p>" + _aside(
        "A logistic fit of the min-max-normalised cosine, with robust standard errors. "
        "Niimi: −2.360 and 0.523, turning at about 100 citations."
    )


def _fields(fields: Sequence[Numbers]) -> str:
    counts = ("field", "right", "wrong", "empty", "unchecked")
    rows = [
        (*(f[name] for name in counts), "–" if f["error_rate"] is None else f"{f['error_rate']:.0%}") for f in fields
    ]
    table = _table((*map(str.capitalize, counts), "Error rate"), rows)
    return table + _aside("Of the fields that were given and checked. Each field of a fabricated reference is wrong.")


def _rubric(scores: Sequence[Numbers]) -> str:
    rows = [(score["penalty"], "–" if score["score"] is None else f"{score['score']:.3f}") for score in scores]
    return _table(("Penalty", "Mean score of a field"), rows) + _aside(
        "After Kalai et al. (2025): a right field earns 1, a wrong one costs the penalty, and an empty one earns 0."
    )


def _p(p: float) -> str:
    return "p < .001" if p < 0.001 else f"p = {p:.3f}"


def _aside(words: str) -> str:
    return f"<p class='note'>{words}</p>"


def _image(png: bytes, description: str) -> str:
    return f"<img alt='{text(description)}' src='data:image/png;base64,{b64encode(png).decode()}'>"


def _table(head: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    body = "".join("<tr>" + "".join(f"<td>{text(cell)}</td>" for cell in row) + "</tr>" for row in rows)
    return f"<table><tr>{''.join(f'<th>{name}</th>' for name in head)}</tr>{body}</table>"
