"""Small stand-ins for the services, on one loopback port. They hold whatever works a test gives them."""

import fnmatch
import json
import re
import threading
import time
from collections import Counter
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit
from xml.sax.saxutils import escape

from refcheck.sources import europe_pmc, openlibrary
from refcheck.sources.dblp import CANARY

FAULTS = {
    "500": (500, "text/plain", "Internal Server Error"),
    "429": (429, "text/html", "<html>Too Many Requests</html>"),
    "html": (200, "text/html", "<html>Making sure you're not a bot!</html>"),
    "garbled": (200, "application/json", '{"message": null, "results": null, "data": 7}'),
    "budget": (429, "application/json", '{"message": "Insufficient budget", "retryAfter": 50000}'),
    "400": (400, "application/json", '{"message": [{"message": "no"}]}'),
}


@dataclass
class Paper:
    title: str
    authors: list  # of "Given Family"
    year: int
    venue: str = ""
    volume: str = ""
    issue: str = ""
    pages: str = ""
    doi: str = ""
    arxiv: str = ""
    kind: str = "journal-article"
    citations: int = 0
    held_by: tuple = ("crossref", "openalex")
    crossref: dict = field(default_factory=dict)  # replaces parts of that service's record
    openalex: dict = field(default_factory=dict)
    first_title: str = ""  # on arXiv
    pmid: str = ""
    pmcid: str = ""
    isbn: str = ""
    medline_type: str = "Journal Article"

    def __post_init__(self):
        if self.arxiv:
            self.doi, self.kind = "10.48550/arxiv." + self.arxiv, "preprint"

    def people(self, given, family):
        return [dict(zip((given, family), name.rsplit(" ", 1), strict=True)) for name in self.authors]


def crossref_item(paper):
    item = {"DOI": paper.doi, "type": paper.kind, "title": [paper.title], "author": paper.people("given", "family")}
    item |= {"container-title": [paper.venue], "issued": {"date-parts": [[paper.year]]}, "volume": paper.volume}
    return item | {"issue": paper.issue, "page": paper.pages} | paper.crossref


def openalex_item(paper):
    first, _, last = paper.pages.partition("-")
    source = {"display_name": paper.venue or "arXiv", "type": "repository" if paper.arxiv else "journal"}
    return {
        "id": "https://openalex.org/W1",
        "doi": paper.doi and "https://doi.org/" + paper.doi,
        "title": paper.title,
        "publication_year": paper.year,
        "type": {"proceedings-article": "conference-paper", "journal-article": "article"}.get(paper.kind, paper.kind),
        "authorships": [{"raw_author_name": name} for name in paper.authors],
        "primary_location": {"source": source},
        "biblio": {"volume": paper.volume, "issue": paper.issue, "first_page": first, "last_page": last},
        "cited_by_count": paper.citations,
    } | paper.openalex


def datacite_item(paper):
    attributes = {"doi": paper.doi, "titles": [{"title": paper.title}], "publicationYear": paper.year}
    attributes |= {"creators": paper.people("givenName", "familyName")}
    return {"id": paper.doi, "attributes": attributes | {"types": {"resourceTypeGeneral": paper.kind.title()}}}


def medline_item(paper):
    place = {"volume": paper.volume, "issue": paper.issue, "journal": {"title": paper.venue}}
    item = {"source": "MED", "pmid": paper.pmid, "pmcid": paper.pmcid, "title": paper.title + ".", "doi": paper.doi}
    item |= {"authorList": {"author": paper.people("firstName", "lastName")}, "pubYear": str(paper.year)}
    return item | {"journalInfo": place, "pageInfo": paper.pages, "pubTypeList": {"pubType": [paper.medline_type]}}


def medline_xml(papers):
    articles = "".join(
        f"<PubmedArticle><MedlineCitation><PMID>{p.pmid}</PMID><Article><Journal><JournalIssue>"
        f"<Volume>{p.volume}</Volume><Issue>{p.issue}</Issue><PubDate><MedlineDate>{p.year} May-Jun</MedlineDate>"
        f"</PubDate></JournalIssue><Title>{p.venue}</Title></Journal><ArticleTitle>{p.title}.</ArticleTitle>"
        f"<Pagination><MedlinePgn>{p.pages}</MedlinePgn></Pagination><AuthorList>"
        + "".join(
            "<Author><ForeName>{}</ForeName><LastName>{}</LastName></Author>".format(*n.split()) for n in p.authors
        )
        + f"</AuthorList><PublicationTypeList><PublicationType>{p.medline_type}</PublicationType></PublicationTypeList>"
        "</Article></MedlineCitation></PubmedArticle>\n"
        for p in papers
    )
    return f"<PubmedArticleSet>{articles}</PubmedArticleSet>"


def _has_a_phrase(paper, query):
    title = " ".join(re.findall(r"\w+", paper.title.lower()))
    return any(phrase in title for phrase in re.findall(r'(?<!auth:)(?<!author:)"(\w[\w ]+)"', query.lower()))


def _words(text):
    return set(re.findall(r"\w+", text.lower()))


class Services(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.reset()
        threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.05}, daemon=True).start()

    def reset(self):
        self.papers, self.requests, self.registered = [], [], {}
        self.faults = {}  # a service, or "all": the name of a fault, or a function of the request that may give one
        self.answers = []  # what the model says next

    def counts(self):
        return Counter(request["service"] for request in self.requests)

    def handle_error(self, request, client_address):
        pass  # clients that have given up

    def held(self, service):
        return [paper for paper in self.papers if service in paper.held_by]

    def crossref(self, path, params):
        papers = self.held("crossref")
        if path != "/works":
            found = [paper for paper in papers if paper.doi == unquote(path.removeprefix("/works/"))]
            return {"message": crossref_item(found[0])} if found else (404, "text/plain", "Resource not found.")
        if query := params.get("query.bibliographic") or params.get("query.container-title"):
            part = (lambda p: p.title + p.pages) if "query.bibliographic" in params else (lambda p: p.venue)
            papers = sorted(papers, key=lambda paper: -len(_words(query) & _words(part(paper))))[: int(params["rows"])]
        else:
            papers = [paper for paper in papers if "doi:" + paper.doi in params["filter"].split(",")]
        return {"message": {"items": list(map(crossref_item, papers)), "total-results": len(papers)}}

    def openalex(self, path, params):
        name, _, values = params["filter"].split(",")[0].partition(":")
        arms = values.split("|")
        assert all(arms)
        hits = [
            item
            for paper in self.held("openalex")
            if (item := openalex_item(paper))
            and (paper.doi in arms if name == "doi" else any(_words(arm) <= _words(item["title"]) for arm in arms))
        ]
        return {"meta": {"count": len(hits)}, "results": hits[:100]}

    def datacite(self, path, params):
        sets = [_words(words) - {"and"} for words in re.findall(r"title:\((.*?)\)", params.get("query", ""))]
        hits = [
            datacite_item(paper)
            for paper in self.held("datacite")
            if paper.doi in params.get("ids", "").split(",") or any(words <= _words(paper.title) for words in sets)
        ]
        return {"data": hits, "meta": {"total": len(hits)}}

    def doi_org(self, path, params):
        doi = unquote(path.removeprefix("/api/handles")[1:])
        exists = doi in self.registered or any(paper.doi == doi for paper in self.papers)
        if path.startswith("/api/handles"):
            return {"responseCode": 1} if exists else (404, "application/json", '{"responseCode": 100}')
        return self.registered.get(doi) or (302, "text/html", "")

    def arxiv(self, path, params):
        entries = "".join(
            f"<entry><id>http://arxiv.org/abs/{paper.arxiv}v1</id><published>{paper.year}-01-01</published>"
            f"<title>{escape(paper.first_title or paper.title)}</title>"
            f"{''.join(f'<author><name>{name}</name></author>' for name in paper.authors)}</entry>"
            for paper in self.papers
            if paper.arxiv and paper.arxiv + "v1" in params["id_list"]
        )
        return 200, "application/atom+xml", f'<feed xmlns="http://www.w3.org/2005/Atom">{entries}</feed>'

    def dblp(self, path, params):
        rows = []
        papers = [*self.held("dblp"), Paper(CANARY, ["Some One"], 2004, "ICML")]
        for asked, pattern in re.findall(r"\((\d+) AS \?asked\) WHERE \{(.*?)\} ORDER BY ABS", params["query"]):
            text = json.loads(re.search(r'"(?:[^"\\]|\\.)*"', pattern)[0])
            for number, paper in enumerate(papers):
                has_words = all(fnmatch.filter(_words(paper.title), word) for word in text.split())
                if paper.title.lower().startswith(text) if "FILTER" in pattern else has_words:
                    row = {"asked": asked, "work": f"https://dblp.org/rec/{number}", "title": paper.title + "."}
                    row |= {"year": paper.year, "venue": paper.venue, "pages": paper.pages, "doi": paper.doi}
                    row |= {"type": "#Article" if paper.kind == "journal-article" else "#Inproceedings"}
                    rows += [row | {"ordinal": i, "name": name} for i, name in enumerate(paper.authors, 1)]
        return {"results": {"bindings": [{k: {"value": str(v)} for k, v in row.items()} for row in rows]}}

    def europepmc(self, path, params):
        query = params["query"].lower()
        hits = [
            medline_item(paper)
            for paper in (*self.held("medline"), Paper(europe_pmc.CANARY, ["Some One"], 1990))
            if f"pmcid:{paper.pmcid.lower()}" in query.split(" or ") or _has_a_phrase(paper, query)
        ]
        return {"hitCount": len(hits), "resultList": {"result": hits}}

    def pubmed(self, path, params):
        papers = self.held("medline")
        if path.endswith("esearch.fcgi"):
            found = [paper.pmid for paper in papers if _has_a_phrase(paper, params["term"])]
            return {"esearchresult": {"count": str(len(found)), "idlist": found}}
        if path.endswith("ecitmatch.cgi"):
            places = {(paper.volume, paper.pages.partition("-")[0]): paper.pmid for paper in papers}
            lines = [
                line + places.get(tuple(line.split("|")[2:4]), "NOT_FOUND") for line in params["bdata"].split("\r")
            ]
            return 200, "text/plain", "\n".join(lines)
        return 200, "text/xml", medline_xml(paper for paper in papers if paper.pmid in params["id"].split(","))

    def openlibrary(self, path, params):
        canary = Paper(openlibrary.CANARY.text, ["Some One"], 1984, isbn=openlibrary.CANARY_ISBN)
        books = [*self.held("openlibrary"), canary]
        if path == "/search.json":
            docs = [
                {"key": "/works/OL1W", "title": book.title, "author_name": book.authors, "publish_year": [book.year]}
                for book in books
                if _has_a_phrase(book, params["q"])
            ]
            return {"numFound": len(docs), "docs": docs}
        return {
            f"ISBN:{book.isbn}": {"key": "/books/OL1M", "title": book.title, "publish_date": f"June {book.year}"}
            | {"authors": [{"name": name} for name in book.authors], "publishers": [{"name": "Shore Press"}]}
            for book in books
            if f"ISBN:{book.isbn}" in params["bibkeys"].split(",")
        }

    def model(self, path, params):
        answer = self.answers.pop(0)
        return {"choices": [{"message": {"content": answer}}]} if isinstance(answer, str) else answer


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def do_GET(self):
        url = urlsplit(self.path)
        _, service, path = url.path.split("/", 2)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        params = dict(parse_qsl(url.query) + parse_qsl(body))
        request = {"service": service, "path": "/" + path, "params": params, "headers": self.headers, "body": body}
        self.server.requests.append(request)
        fault = self.server.faults.get(service) or self.server.faults.get("all")
        fault = fault(request) if callable(fault) else fault
        if fault in ("drop", "hang"):
            time.sleep(5 * (fault == "hang"))
            return
        reply = FAULTS.get(fault, fault) or getattr(self.server, service.replace(".", "_"))("/" + path, params)
        status, kind, text, *headers = (
            reply if isinstance(reply, tuple) else (200, "application/json", json.dumps(reply))
        )
        self.send_response(status)
        self.send_header("Content-Type", kind)
        for header in headers:
            self.send_header(*header)
        if status == 302:
            self.send_header("Location", self.server.url + "/publisher/page")
        self.end_headers()
        self.wfile.write(text.encode())

    do_POST = do_GET
