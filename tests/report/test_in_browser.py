import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from samples import INVENTED, KELP, OTTERS, entry
from study_samples import planted

import refcheck
from refcheck.study.page import study_page
from refcheck.study.statistics import analyse

playwright = pytest.importorskip("playwright.sync_api")
pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
MARKUP = "<img src=x onerror=alert(1)> <blink>$x$"


@pytest.fixture
def show():
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        fetched = []
        page.on("request", lambda request: fetched.append(request.url))

        def show(html):
            Path("page.html").write_text(html, "utf-8")
            page.goto(Path("page.html").absolute().as_uri())
            return page

        yield show
        assert all(url.endswith("page.html") or url.startswith("data:") for url in fetched)


@pytest.fixture
def report(services):
    services.papers = [OTTERS, KELP]
    miscited = entry(OTTERS, author="Marta Quill and Pat Example and Lena Vark")
    return refcheck.check(refcheck.parse(miscited + entry(KELP, "b") + entry(INVENTED, "c", title=MARKUP + " squid")))


def test_the_report_marks_what_is_wrong_and_filters(show, report):
    page = show(report.render("html"))
    assert page.locator("article.partial b.wrong").all_inner_texts() == ["Pat Example"]
    assert page.locator("article.partial a").get_attribute("href") == "https://doi.org/10.5000/otters"
    assert page.locator("article:visible").count() == 3
    page.click("label[for=show-fabricated]")
    assert "<img src=x onerror=alert(1)> <blink>" in page.locator("article:visible").inner_text()
    assert page.locator("img, blink").count() == 0


def test_a_long_report_filters_and_a_short_one_prints(show, report):
    page = show(replace(report, results=report.results * 667).render("html"))
    page.click("label[for=show-partial]")
    assert page.locator("article:visible").count() == 667
    assert show(report.render("html")).pdf().startswith(b"%PDF")


def test_a_notebook_shows_a_result(show, report):
    assert "◐ partial" in show("<meta charset=utf-8>" + report[0]._repr_html_()).inner_text("body")


def test_the_study_page_shows_both_charts(show):
    rows = [row._replace(domain=row.domain + MARKUP) for row in planted(60)]
    page = show(study_page(MARKUP, rows, analyse(rows)))
    assert page.inner_text("h1") == "A study of " + MARKUP
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 500)") == [True, True]
