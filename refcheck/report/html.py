"""One self-contained page, and the same results as a fragment for a notebook."""

from collections import Counter
from collections.abc import Iterator
from html import escape
from pathlib import Path

from refcheck.model import Field, Record, Report, Result, Work
from refcheck.report import wording
from refcheck.version import __version__

_MARKS = {"correct": "✓", "partial": "◐", "fabricated": "✕", "suspect": "‽", "unverified": "?", "retracted": "!"}
_LONGEST_VALUE = 600
_NOTEBOOK_ROWS = 200
_LEGEND = (
    "Parts that the record contradicts are <b class='wrong'>bold and underlined</b>. <i>Partial</i>: the work exists, "
    "and a field is wrong. <i>Fabricated</i>: no such work was found where it should be. <i>Suspect</i>: "
    "it reads as a recent paper and was not found; check it. <i>Unverified</i>: the "
    "evidence is too thin to tell. The words describe a reference, not its author: a slip of the hand and a model's "
    "invention look the same."
)


def page(title: str, body: str) -> str:
    """No script runs on it and nothing is fetched, whatever a title holds."""
    return (
        "<!doctype html>\n<html lang='en'><head><meta charset='utf-8'>"
        "<meta name='viewport' content='width=device-width, initial-scale=1'>"
        "<meta http-equiv='Content-Security-Policy' "
        "content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:\">"
        f"<title>{text(title)}</title>{_style()}</head>\n<body><main class='refcheck page'><h1>{text(title)}</h1>\n"
        f"{body}\n<footer>Made by refcheck {__version__}.</footer></main></body></html>\n"
    )


def text(value: object) -> str:
    return escape(wording.inert(str(value)))


def render(report: Report) -> str:
    files = list(dict.fromkeys(Path(result.reference.file).name for result in report))
    statuses = Counter(map(wording.status_of, report))
    counts = [
        ("all", len(report)),
        *((name, statuses[name]) for name in wording.STATUSES),
        ("retracted", sum(r.retracted for r in report)),
    ]
    filters = "".join(
        f"<input type='radio' name='show' id='show-{name}'{' checked' * (name == 'all')}>"
        f"<label for='show-{name}'>{_MARKS.get(name, '')} {name} <b>{count:,}</b></label>"
        for name, count in counts
        if count or name != "retracted"
    )
    body = f"{_head(report)}<p class='legend'>{_LEGEND}</p>\n{filters}\n{_results(report.results)}"
    return page(
        f"References in {', '.join(files[:3])}{' and more' * (len(files) > 3)}" if files else "References", body
    )


def fragment(report: Report) -> str:
    shown = report.results
    if len(shown) > _NOTEBOOK_ROWS:
        shown = tuple(filter(wording.needs_attention, shown))[:_NOTEBOOK_ROWS]
    more = f"<p>Showing {len(shown)} that need attention.</p>" * (len(shown) < len(report))
    return f"{_style()}<div class='refcheck tex2jax_ignore mathjax_ignore'>{_head(report)}{_results(shown)}{more}</div>"


def _style() -> str:
    return f"<style>{(Path(__file__).parent.parent / 'data' / 'report.css').read_text('utf-8')}</style>"


def _head(report: Report) -> str:
    remarks = [*report.warnings, *(f"{Path(p.file).name}:{p.line}: {p.message}" for p in report.problems)]
    listed = "".join(f"<li>{text(remark)}</li>" for remark in remarks)
    return f"<p class='summary'>{text(wording.summary_line(report))}</p>" + f"<ul class='remarks'>{listed}</ul>" * bool(
        listed
    )


def _results(results: tuple[Result, ...]) -> str:
    return "<div class='results'>\n" + "\n".join(map(_result, results)) + "\n</div>"


def _result(result: Result) -> str:
    reference = result.reference
    labels = [wording.status_of(result)] + ["retracted"] * result.retracted
    badges = "".join(f"<span class='badge is-{label}'>{_MARKS[label]} {label}</span>" for label in labels)
    notes = [
        wording.field_sentence(name, field)
        for name, field in wording.wrong_fields(result).items()
        if name in ("doi", "arxiv")
    ]
    notes += [
        f"{name}: {field.note}"
        for name, field in wording.wrong_fields(result).items()
        if field.note and name not in ("doi", "arxiv")
    ]
    notes += [wording.field_sentence(name, field) for name, field in wording.minor_fields(result).items()]
    notes += [note for note in result.notes if note.code != "minor"]
    notes += [*([f"accepted: {result.accepted}"] if result.accepted is not None else [])]
    if result.record and (unchecked := [name for name, field in result.fields.items() if field.label == "unchecked"]):
        notes.append("not checked: " + ", ".join(unchecked))
    cited = text(reference.raw) if reference.doubtful and not result.record else _citation(reference, result)
    return (
        f"<article class='{' '.join(labels)}'><header>{badges} <code>{text(result.key)}</code> "
        f"<small>{text(Path(reference.file).name)}:{reference.line}</small></header>"
        f"<div><h2>As cited</h2><p>{cited}</p>{''.join(f'<p class=note>{text(note)}</p>' for note in notes)}</div>"
        f"<div>{''.join(_authentic(result))}</div></article>"
    )


def _authentic(result: Result) -> Iterator[str]:
    if record := result.record:
        cosine = "" if result.similarity is None else f"; cosine {result.similarity:.3f}"
        yield f"<h2>On record</h2><p>{_citation(record)} {_link(record)}</p>"
        yield f"<p class='note'>{text(wording.citations_line(result.citations))}{cosine}</p>"
        if warning := wording.risk_warning(result):
            yield f"<p class='note'>{text(warning)}</p>"
    elif result.leads:
        yield "<h2>Nearest real works (leads only)</h2>"
        yield from (f"<p class='note'>{text(wording.one_line(lead))} {_link(lead)}</p>" for lead in result.leads)
    else:
        yield "<h2>On record</h2><p class='note'>No record.</p>"


def _link(record: Record) -> str:
    name, link = text(wording.source_name(record.source)), wording.link_of(record)
    return f"<a href='{escape(link)}' rel='noreferrer'>{name}</a>" if link else f"({name})"


def _citation(work: Work, result: Result | None = None) -> str:
    """In APA's order. With a result, its wrong parts are marked."""

    def part(name: Field, pattern: str) -> str:
        value = wording.shortened(work.text_of(name), _LONGEST_VALUE)
        field = result.fields.get(name) if result else None
        pieces = [(value, False)]
        if field and field.wrong:
            pieces = wording.spans(name, value, field.found if field.label == "partial" else None)
            pieces = pieces if any(wrong for _, wrong in pieces) else [(value, True)]
        marked = "".join(f"<b class='wrong'>{text(piece)}</b>" if wrong else text(piece) for piece, wrong in pieces)
        return pattern.format(marked) if value else ""

    place = part("venue", "<i>{}</i>") + part("volume", ", {}") + part("issue", "({})") + part("pages", ", {}")
    title = part("title", "{}" if work.title.endswith((".", "?", "!")) else "{}.")
    identifier = part("doi", "doi:{}") + part("arxiv", " arXiv:{}") * (work.arxiv not in work.doi + work.venue)
    parts = (part("authors", "{}"), part("year", "({})."), title, place.lstrip(", ") + "." * bool(place), identifier)
    return " ".join(filter(None, parts))
