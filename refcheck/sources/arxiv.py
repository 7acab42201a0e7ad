"""arXiv's own API, which alone knows the titles and authors of earlier versions."""

from collections.abc import Sequence
from xml.etree import ElementTree

from refcheck.evidence import Answer, Question
from refcheck.records.arxiv import ATOM, atom_record
from refcheck.sources.answers import Answers
from refcheck.sources.http import send
from refcheck.sources.service import Service, garbled

VERSIONS = 6


def versions(service: Service, questions: Sequence[Question], timeout: float) -> Answers:
    ids = [f"{question.text}v{version}" for question in questions for version in range(1, VERSIONS + 1)]
    params = {"id_list": ",".join(ids), "max_results": str(len(ids))}
    response = send(service.url + "/api/query", timeout, params=params, headers={"Accept": "application/atom+xml"})
    try:
        feed = ElementTree.fromstring(response.content)
    except ElementTree.ParseError:
        raise garbled() from None
    if feed.tag != ATOM + "feed":
        raise garbled()
    records = dict.fromkeys(map(atom_record, feed.iter(ATOM + "entry")))
    return {q: Answer(tuple(record for record in records if record.arxiv == q.text)) for q in questions}
