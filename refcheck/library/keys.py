"""The keys under which an index files a work, and under which a reference is looked for."""

import re
from hashlib import blake2b

from refcheck.model import Work
from refcheck.text.words import STOP_WORDS, words


def exact_keys(work: Work) -> list[int]:
    texts = ["".join(words(work.title)), work.doi and "doi " + work.doi, work.arxiv and "arxiv " + work.arxiv]
    texts += ("id " + value for value in (work.pmid, work.isbn, *getattr(work, "other_identifiers", ())) if value)
    return [_hash(text) for text in texts if text]


def loose_keys(work: Work, looking: bool = False) -> list[int]:
    """One of these survives a changed word or a dropped subtitle: each holds only one end of the title."""
    title = [word for word in words(work.title) if word not in STOP_WORDS]
    family = "".join(words(work.authors[0].family)[-1:]) if work.authors else ""
    texts = [f"< {' '.join(title[:4])}", f"> {' '.join(title[-4:])}"] if len(title) >= 4 else []
    if family and title:
        # A changed word may take a title across the line between long and short.
        lengths = (1, 2) if looking and len(title) <= 4 else (2,) if len(title) >= 4 else (1,)
        texts += [
            f"{family} {side} {' '.join(end)}" for n in lengths for side, end in (("<", title[:n]), (">", title[-n:]))
        ]
    if family and work.volume and (page := re.search(r"[1-9]\d*", work.pages)):
        texts.append(f"{family} @ {work.volume} {page[0]}")
    return list(map(_hash, texts))


def _hash(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=7).digest())
