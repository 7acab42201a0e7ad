"""The study as one page."""

from base64 import b64encode
from collections.abc import Sequence

from refcheck.report.pages import page
from refcheck.study.charts import domain_chart, scatter_chart
from refcheck.study.rows import Row
from refcheck.study.statistics import SIGNIFICANT, Numbers


def study_page(name: str, rows: Sequence[Row], numbers: Numbers) -> str:
    charts = {
        "domain_chart": domain_chart(numbers["domains"]) if numbers["domains"] else b"",
        "scatter_chart": b"" if "note" in numbers["correlation"] else scatter_chart(rows),
    }
    images = {chart: b64encode(png).decode() for chart, png in charts.items()}
    return page("study.html", title=f"A study of {name}", significant=SIGNIFICANT, **images, **numbers)
