"""Works made up for the tests, and ways to cite them."""

from dataclasses import replace

from services import Paper

import refcheck

OTTERS = Paper(
    "Tidal rhythms shape the foraging of coastal otters",
    ["Marta Quill", "Geoffrey Osei", "Lena Vark"],
    2018,
    "Journal of Marine Behaviour",
    "41",
    "3",
    "379-423",
    "10.5000/otters",
    citations=250,
)
KELP = Paper(
    "Kelp canopies dampen storm surge along rocky shores",
    ["Ivo Brandt", "Noor Haddad"],
    2019,
    "Journal of Marine Behaviour",
    "42",
    "1",
    "11-30",
    "10.5000/kelp",
)
LATTICE = Paper(
    "Lattice routing for sparse mixtures of tiny experts",
    ["Wen Tao", "Priya Nair", "Oskar Lind", "Ada Mbeki"],
    2022,
    "ICLR",
    kind="proceedings-article",
    held_by=("dblp",),
)
LATTICE_PREPRINT = Paper(LATTICE.title, LATTICE.authors, 2021, arxiv="2106.01234", held_by=("datacite", "openalex"))
INVENTED = replace(
    OTTERS, title="Moonlit navigation by juvenile pelagic squid", authors=["Ria Solberg"], doi="", pages="1-9"
)


def entry(paper, key="a", type=None, **changes):
    """A right BibTeX entry for a paper, without its DOI, but for `changes`. A change to None drops a field."""
    in_proceedings = paper.kind == "proceedings-article"
    fields = {"title": paper.title, "author": " and ".join(paper.authors), "year": paper.year}
    fields |= {"booktitle" if in_proceedings else "journal": paper.venue, "volume": paper.volume}
    fields |= {"number": paper.issue, "pages": paper.pages.replace("-", "--"), "eprint": paper.arxiv} | changes
    listed = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return f"@{type or ('inproceedings' if in_proceedings else 'article')}{{{key},\n{listed}}}\n"


def check_one(text, **options):
    [result] = refcheck.check(refcheck.parse(text), **options)
    return result


def wrong(result):
    return {name for name, field in result.fields.items() if field.wrong}
