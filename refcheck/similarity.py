"""The cosine between cited and authentic metadata, as in Niimi (2025). It never affects a verdict."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from refcheck.errors import MissingExtraError, RefcheckError
from refcheck.model import Name, Result, Work

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
_MOST_AUTHORS = 20  # as in APA; more would push the title past the 256 tokens that the model reads


@cache
def load_model() -> Any:
    try:
        from sentence_transformers import SentenceTransformer
        from transformers.utils.logging import disable_progress_bar
    except ImportError:
        raise MissingExtraError("--similarity", "similarity") from None
    disable_progress_bar()  # type: ignore[no-untyped-call,unused-ignore]
    for local in (True, False):  # the hub is asked only the first time
        try:
            return SentenceTransformer(MODEL, device="cpu", local_files_only=local)
        except (OSError, ValueError, RuntimeError):
            continue
    raise RefcheckError(f"cannot load {MODEL}; --similarity downloads it from Hugging Face the first time")


def rendering(work: Work, like: Work) -> str:
    """Niimi's JSON object, with authors in APA form. It has the fields that `like` gives."""
    authors = work.authors[: min(len(like.authors), _MOST_AUTHORS) if like.et_al else _MOST_AUTHORS]
    values = {
        "author": (", ".join(map(_apa_name, authors)), like.authors),
        "year": (work.text_of("year"), like.year),
        "title": (work.title, like.title),
        "journal": (work.venue, like.venue),
        "volume": (work.volume, like.volume),
        "number": (work.issue, like.issue),
        "pages": (re.sub("[-–—]+", "-", work.pages), like.pages),
    }
    return json.dumps({key: value if given else "" for key, (value, given) in values.items()}, ensure_ascii=False)


def _apa_name(name: Name) -> str:
    initials = " ".join(word[0] + "." for word in re.findall(r"\w+", name.given))
    return f"{name.family}, {initials}" if initials else name.family


def _authentic(result: Result, record: Work) -> Work:
    """A venue or a number that is not wrong keeps its cited form, so that "ICCV" in a record costs nothing."""
    wrong = {name for name, field in result.fields.items() if field.wrong}
    sound = {"year"} if "venue" in wrong else {"year", "venue", "volume", "issue", "pages"}
    return replace(record, **{name: getattr(result.reference, name) for name in sound - wrong})


def with_similarity(results: Sequence[Result]) -> list[Result]:
    texts = {
        index: (
            rendering(result.reference, result.reference),
            rendering(_authentic(result, result.record), result.reference),
        )
        for index, result in enumerate(results)
        if result.record and result.verdict in ("correct", "partial")
    }
    if not texts:
        return list(results)
    distinct = list(dict.fromkeys(text for pair in texts.values() for text in pair))
    encoded = load_model().encode(distinct, batch_size=64, normalize_embeddings=True, show_progress_bar=False)
    vectors = dict(zip(distinct, encoded, strict=True))
    cosines = {index: round(float(vectors[cited] @ vectors[found]), 4) for index, (cited, found) in texts.items()}
    return [replace(result, similarity=cosines.get(index)) for index, result in enumerate(results)]
