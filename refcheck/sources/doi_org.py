"""doi.org: whether a DOI exists, and its record if it belongs to one of the smaller agencies."""

from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import quote, urlsplit

from refcheck.evidence import Answer, Question
from refcheck.records.crossref import crossref_record
from refcheck.sources.answers import Answers, required
from refcheck.sources.http import json_of, send
from refcheck.sources.service import Service, garbled

_REGISTERED = {1: True, 200: True, 100: False, 301: False}
_CSL = {"Accept": "application/vnd.citationstyles.csl+json"}
_REDIRECTS = (301, 302, 303, 307, 308)
# Any other redirect leads to a publisher's page, which whoever registered the DOI controls.
_AGENCIES = (".crosscite.org", ".medra.org", ".japanlinkcenter.org", ".doi.or.kr")


def handle(service: Service, questions: Sequence[Question], timeout: float) -> Answers:
    [question] = questions
    url = f"{service.url}/api/handles/{_path(question.text)}"
    code = required(json_of(send(url, timeout, params={"type": "URL"}, also=(400, 404))), int, "responseCode")
    if code not in _REGISTERED:
        raise garbled()
    return {question: Answer(registered=_REGISTERED[code])}


def single(service: Service, questions: Sequence[Question], timeout: float) -> Answers:
    [question] = questions
    response = send(f"{service.url}/{_path(question.text)}", timeout, headers=_CSL, also=(*_REDIRECTS, 404))
    target = response.headers.get("Location", "")
    if response.status_code in _REDIRECTS and _is_agency(target):
        response = send(target, timeout, headers=_CSL, also=(*_REDIRECTS, 204, 404, 406))
    if response.status_code != 200 or "json" not in response.headers.get("Content-Type", ""):
        return {question: Answer()}
    body = json_of(response)
    required(body, str, "DOI")
    return {question: Answer((replace(crossref_record(body), source="doi.org"),))}


def _path(doi: str) -> str:
    prefix, _, suffix = doi.partition("/")
    return f"{prefix}/{quote(suffix, safe='')}"


def _is_agency(url: str) -> bool:
    parts = urlsplit(url)
    plain_host = parts.netloc.replace(".", "").replace("-", "").isalnum()
    return parts.scheme in ("http", "https") and plain_host and f".{parts.netloc}".endswith(_AGENCIES)
