"""A record as an entry for a bibliography. Every value is the record's."""

import re
from collections.abc import Collection
from itertools import count
from typing import Any

from anyascii import anyascii

from refcheck.errors import RefcheckError
from refcheck.model import Kind, Name, Record
from refcheck.text.to_latex import NeedsSetUpError, is_in_sentence_case, name_to_latex, protected, text_to_latex
from refcheck.text.words import content_words, squash

# BibTeX's type, the field for its venue, and CSL's type.
_TYPES: dict[Kind, tuple[str, str, str]] = {
    "article": ("article", "journal", "article-journal"),
    "notice": ("article", "journal", "article-journal"),
    "review": ("article", "journal", "review"),
    "proceedings": ("inproceedings", "booktitle", "paper-conference"),
    "chapter": ("incollection", "booktitle", "chapter"),
    "book": ("book", "series", "book"),
    "preprint": ("misc", "howpublished", "article"),
    "thesis": ("misc", "howpublished", "thesis"),
    "report": ("techreport", "series", "report"),
    "software": ("misc", "howpublished", "software"),
    "dataset": ("misc", "howpublished", "dataset"),
}
_OTHER_TYPE = ("misc", "howpublished", "document")
_MOST_AUTHORS = 100
_BREAKS_BIBTEX = re.compile(r"[{}\\%\s]")


def key_for(record: Record, taken: Collection[str] = ()) -> str:
    """As "quill2018tidal", and unlike any that is `taken`."""
    people = record.authors or record.editors
    stem = (
        squash(people[0].family if people else "")[:20]
        + record.text_of("year")
        + "".join(content_words(record.title)[:1])
    )
    stem, used = re.sub("[^a-z0-9]", "", stem) or "work", {key.lower() for key in taken}
    return next(key for number in count(1) if (key := stem if number == 1 else f"{stem}-{number}") not in used)


def as_bibtex(record: Record, key: str = "") -> str:
    """An entry that pdflatex prints with no package. A letter that would need one loses its accent."""
    if _BREAKS_BIBTEX.search(key) or "," in key:
        raise RefcheckError(f"{key!r} cannot be a key in BibTeX")
    fields = "".join(f"  {name} = {{{value}}},\n" for name, value in bibtex_fields(record).items())
    return f"@{bibtex_type(record)}{{{key or key_for(record)},\n{fields}}}\n"


def bibtex_type(record: Record) -> str:
    return _TYPES.get(record.kind, _OTHER_TYPE)[0]


def bibtex_fields(record: Record) -> dict[str, str]:
    people = record.authors or record.editors
    names = [name_to_latex(Name(*map(_printable, name))) for name in people[:_MOST_AUTHORS]]
    is_cut = bool(names) and (record.et_al or len(people) > _MOST_AUTHORS)
    on_arxiv = record.kind == "preprint" and bool(record.arxiv)
    texts = {
        _TYPES.get(record.kind, _OTHER_TYPE)[1]: f"arXiv:{record.arxiv}" if on_arxiv else record.venue,
        "institution" if record.kind == "report" else "publisher": record.publisher,
        "year": record.text_of("year"),
        "volume": record.volume,
        "number": record.issue,
        "pages": re.sub(r"\s*[-–—]+\s*", "–", record.pages or record.article_number),
    }
    verbatim = {"doi": record.doi, "pmid": record.pmid, "isbn": record.isbn if record.kind == "book" else ""}
    verbatim |= {"eprint": record.arxiv, "archiveprefix": "arXiv"} if on_arxiv else {}
    fields = {"author" if record.authors else "editor": " and ".join([*names, "others"] if is_cut else names)}
    fields["title"] = _title(_printable(record.title))
    fields |= {name: text_to_latex(_printable(value)) for name, value in texts.items()}
    fields |= {name: value for name, value in verbatim.items() if not _BREAKS_BIBTEX.search(value)}
    return {name: value for name, value in fields.items() if value}


def _title(title: str) -> str:
    words = (title.title() if title.isupper() and " " in title else title).split()
    in_sentence_case = is_in_sentence_case(words)
    return " ".join(protected(word, every_capital=in_sentence_case and place > 0) for place, word in enumerate(words))


def _printable(text: str) -> str:
    def printable(character: str) -> str:
        try:
            text_to_latex(character)
        except NeedsSetUpError:
            return re.sub(r"[^ -z|~]", "", anyascii(character))
        return character

    return "".join(map(printable, text))


def as_csl(record: Record, key: str = "") -> dict[str, Any]:
    """An item of CSL-JSON."""

    def names(people: tuple[Name, ...]) -> list[dict[str, str]]:
        return [
            {"family": name.family, "given": name.given} if name.given else {"literal": name.family} for name in people
        ]

    item = {
        "id": key or key_for(record),
        "type": _TYPES.get(record.kind, _OTHER_TYPE)[2],
        "title": record.title,
        "author": names(record.authors) + ([{"literal": "et al."}] if record.et_al and record.authors else []),
        "editor": names(record.editors),
        "issued": {"date-parts": [[record.year]]} if record.year else None,
        "container-title": record.venue,
        "publisher": record.publisher,
        "volume": record.volume,
        "issue": record.issue,
        "page": record.pages or record.article_number,
        "DOI": record.doi,
        "PMID": record.pmid,
        "ISBN": record.isbn if record.kind == "book" else "",
        "URL": record.url,
    }
    return {name: value for name, value in item.items() if value}
