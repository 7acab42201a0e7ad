"""That a user has vouched for an entry, and whether the entry is still the same."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from refcheck.model import FIELDS, Reference
from refcheck.text.words import squash, words

_FIELDS_OF_VERSION_1 = ("title", "authors", "year", "venue", "volume", "issue", "pages", "doi", "arxiv")
_NUMBER = re.compile(r"\d+")
_NOT_AS_WRITTEN = {"et", "al", "arxiv"}  # the reader supplies these words


class Acceptance(NamedTuple):
    file: str  # where it was then; it holds if the entry moves
    entry: Mapping[str, str]  # as it was when it was accepted
    reason: str
    retracted: bool  # a later retraction was not accepted
    version: int  # of the lock that it was made in, which decides what `entry` covers

    def holds_for(self, reference: Reference) -> bool:
        if "text" in self.entry:
            return self.entry == entry_of(reference)
        fields = _fields_of(reference, self.version)
        return self.entry == fields or (bool(reference.raw) and self._is_only_cut_elsewhere(reference))

    def _is_only_cut_elsewhere(self, reference: Reference) -> bool:
        """Version 1 kept the fields of a formatted reference, and not its text. Today's reader may cut it otherwise."""
        text, accepted = squash(reference.raw), squash(" ".join(self.entry.values()))
        # A dash may stand for the authors.
        supplied = _NOT_AS_WRITTEN.union(*(words(str(name)) for name in reference.authors))
        old_words = set(words(" ".join(self.entry.values()))) - supplied
        numbers = set(_NUMBER.findall(reference.raw))
        is_all_still_there = all(word in (numbers if word.isdecimal() else text) for word in old_words)
        identifying = " ".join([reference.doi, *(name.family for name in reference.authors)])
        return is_all_still_there and all(word in accepted for word in words(identifying))


def entry_of(reference: Reference) -> dict[str, str]:
    """A formatted reference is kept as its text, which no change to the reader alters."""
    entry = {"text": reference.raw, "url": reference.url} if reference.raw else _fields_of(reference)
    return {name: text for name, text in entry.items() if text}


def _fields_of(reference: Reference, version: int | None = None) -> dict[str, str]:
    """Version 1 read fewer fields, and no venue from a note or a macro. Its acceptances hold all the same."""
    entry = {name: reference.text_of(name) for name in FIELDS} | {"url": reference.url}
    if version == 1:
        entry = {name: entry[name] for name in (*_FIELDS_OF_VERSION_1, "url")}
        entry["venue"] = "" if reference.venue_implied else reference.venue
    return {name: text for name, text in entry.items() if text}
