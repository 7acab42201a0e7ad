"""DBLP's SPARQL endpoint. Each title has branches of its own, so that none crowds another out."""

import json
import re
from collections import defaultdict
from collections.abc import Sequence

from refcheck.evidence import Answer, Question
from refcheck.model import Record
from refcheck.records.dblp import dblp_record
from refcheck.sources.answers import Answers, lost_canary, nearest, required
from refcheck.sources.http import json_of, send
from refcheck.sources.service import Service, ServiceError, status_error
from refcheck.text.csl import as_mapping, as_number, as_text
from refcheck.text.words import query_words, search_words

# Ranges rest on a sort order that is not documented. If this title goes missing, no absence can be trusted.
CANARY = "Apprenticeship learning via inverse reinforcement learning"
_PREFIX_CHARS = 40
_LIMIT = 8
_LIMIT_BY_WORDS = 40  # a few words are in many titles
# Words that are hyphenated by some and not by others, or have a British and an American spelling.
_VARYING = re.compile(
    r"\b(?:(\w+)(?:-\w+)+"
    r"|(auto|cross|few|fine|hyper|large|meta|multi|non|over|post|pre(?![cdfs][ie])|self|semi|sub|trade|zero)\w{3,}"
    r"|(\w{4,}?)(?:[iy][sz](?:e[drs]?|ations?|ing)|(?<=[ibl])ou?r(?:s|al|hoods?)?|(?<=e)ll?(?:ing|ed)))\b"
)
_LINKING = ("using", "through", "towards", "toward", "under", "over")  # often cited as another such word
_ALWAYS_APART = re.compile(r"\b(?!(?:cross|hyper|inter|multi|super|trade)-)(\w{5,})-(?=\w{5})")  # "large-scale"
_PROPERTIES = {
    "type": "bibtexType",
    "year": "yearOfPublication",
    "event_year": "yearOfEvent",
    "venue": "publishedIn",
    "volume": "publishedInJournalVolume",
    "series_volume": "publishedInSeriesVolume",
    "series": "publishedInSeries",
    "number": "publishedInJournalVolumeIssue",
    "pages": "pagination",
    "doi": "doi",
    "page": "primaryDocumentPage",
}


def titles(service: Service, questions: Sequence[Question], timeout: float) -> Answers:
    asked = [*questions, Question("dblp", "title", CANARY.lower())]
    response = send(
        service.url + "/sparql",
        timeout,
        form={"query": _query(asked)},
        headers={"Accept": "application/sparql-results+json"},
        also=(429,),
    )
    if response.status_code == 429:
        if '"exception"' in response.text:  # as its engine reports that the query took too long
            raise ServiceError("heavy", "could not run the query in time")
        raise status_error(429, response.headers.get("Retry-After"))
    hits = _hits(required(json_of(response), list, "results", "bindings"))
    if not hits[_label(len(questions), by_words=False)]:
        raise lost_canary()
    return {
        q: _answer(q, hits[_label(n, by_words=False)], hits[_label(n, by_words=True)]) for n, q in enumerate(questions)
    }


def branches_of(question: Question) -> int:
    """What makes a query heavy."""
    return len(_patterns(question))


def _label(number: int, by_words: bool) -> int:
    return 2 * number + 1 if by_words else 2 * number


def _answer(question: Question, by_opening: list[Record], by_words: list[Record]) -> Answer:
    records = sorted({*by_opening, *by_words}, key=lambda record: record.url)
    same, related = nearest(question.text, records)
    opening = _prefix(question.text[:_PREFIX_CHARS])
    in_range = [record.title for record in records if record.title.lower().startswith(opening)]
    as_long = sum(abs(len(title) - len(question.text)) <= 1 for title in in_range)
    # With a subtitle that the reference leaves out, it would come after the titles that filled the list.
    may_be_longer = not same and len(in_range) >= _LIMIT and len(opening) >= len(question.text) - 2
    words_fill_it = not same and len(by_words) >= _LIMIT_BY_WORDS
    return Answer((*same, *related), crowded=as_long >= _LIMIT or may_be_longer or words_fill_it)


def _query(questions: Sequence[Question]) -> str:
    branches = [
        _branch(n, question, pattern) for n, question in enumerate(questions) for pattern in _patterns(question)
    ]
    optional = (f"OPTIONAL {{ ?work dblp:{name} ?{variable} }}" for variable, name in _PROPERTIES.items())
    return "\n".join(
        [
            "PREFIX dblp: <https://dblp.org/rdf/schema#>",
            "PREFIX ql: <http://qlever.cs.uni-freiburg.de/builtin-functions/>",
            f"SELECT ?asked ?work ?title ?ordinal ?name ?{' ?'.join(_PROPERTIES)} WHERE {{",
            # As a sorted sub-select, the union is planned once, and not again for each join below.
            "{ SELECT ?asked ?work ?title WHERE { " + "\nUNION ".join(branches) + " } ORDER BY ?work }",
            "?work dblp:hasSignature ?signature .",
            "?signature dblp:signatureOrdinal ?ordinal ; dblp:signatureDblpName ?name .",
            *optional,
            "}",
        ]
    )


def _branch(number: int, question: Question, pattern: str) -> str:
    """The titles nearest in length come first."""
    by_words = "ql:contains-word" in pattern
    return (
        f"{{ SELECT ?work ?title ({_label(number, by_words)} AS ?asked) WHERE {{ {pattern} }} "
        f"ORDER BY ABS(STRLEN(?title) - {len(question.text) + 1}) ?work "
        f"LIMIT {_LIMIT_BY_WORDS if by_words else _LIMIT} }}"
    )


def _patterns(question: Question) -> list[str]:
    """A loose question finds a title whose first half, or whose second half, is right."""
    title = question.text
    opening = _prefix(title[:_PREFIX_CHARS])
    if question.kind != "loose" and len(opening) > 2:
        return [_starting(opening)]
    words = [word for word in search_words(title) if word not in _LINKING] or search_words(title)
    middle = min((gap.start() for gap in re.finditer(" |$", title)), key=lambda at: abs(at - len(title) / 2))
    ending = words[-max(2, min(len(set(words) & set(query_words(title[middle:]))), 5)) :]
    ending_starts = title.rfind(ending[0])
    openings = [opening, _prefix(title[:middle]) if len(opening) > ending_starts else opening]
    searches = [" ".join(re.findall(r"[^\W_]+", " ".join(ending)))]
    # A right title must be found even if DBLP spells its opening otherwise, and its ending is of little help.
    if _VARYING.search(title[: len(opening) + 5]) and (len(ending) < 3 or _VARYING.search(title, ending_starts)):
        searches.append(_in_any_spelling(title))
    starts = [start for start in dict.fromkeys(openings) if len(start) > 2]
    return [*map(_starting, starts), *map(_containing, filter(None, searches))]


def _starting(prefix: str) -> str:
    return f"?work dblp:title ?title . FILTER(?title >= {_text(prefix)} && ?title < {_text(_successor(prefix))})"


def _containing(words: str) -> str:
    return f"?text ql:contains-entity ?title ; ql:contains-word {_text(words)} . ?work dblp:title ?title"


def _in_any_spelling(title: str) -> str:
    """Its words, with those that vary cut to their stems; "" if too few are left."""
    apart = _ALWAYS_APART.sub(r"\1 ", title)
    stemmed = _VARYING.sub(lambda word: (word[1] or word[2] or word[3]) + "*", apart)
    words = [word for word in re.findall(r"[^\W_]+\*?", stemmed) if len(word) > 3 + word.endswith("*")]
    return " ".join(words[:8]) if len(words) > 2 else ""


def _prefix(opening: str) -> str:
    """Punctuation counts in the sort order and is often typed differently, so stop before it where possible."""
    plain = re.match(r"[\w ]*", opening)
    return re.sub(r"[^a-y]+$", "", plain[0] if plain and len(plain[0]) >= 20 else opening)


def _successor(prefix: str) -> str:
    return prefix[:-1] + chr(ord(prefix[-1]) + 1)


def _text(value: str) -> str:
    # SPARQL reads \u escapes before it reads strings, so a backslash cannot be made safe.
    return json.dumps(value.replace("\\", " "), ensure_ascii=False)


def _hits(bindings: list[object]) -> dict[int | None, list[Record]]:
    """The rows, one for each author, as the records that each question found."""
    works: dict[tuple[int | None, str], tuple[dict[str, str], dict[int, str]]] = {}
    for binding in bindings:
        row = {name: as_text(as_mapping(cell).get("value")) for name, cell in as_mapping(binding).items()}
        _, authors = works.setdefault((as_number(row.get("asked")), required(row, str, "work")), (row, {}))
        authors[as_number(row.get("ordinal")) or 0] = row.get("name", "")
    hits = defaultdict(list)
    for (asked, _), (row, authors) in sorted(works.items(), key=lambda item: item[0][1]):
        hits[asked].append(dblp_record(row, [name for _, name in sorted(authors.items())]))
    return hits
