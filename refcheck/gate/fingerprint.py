"""A digest of everything that a hook's check depends on, made without reading a reference."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from pathlib import Path

from refcheck.gate.repository import Scope
from refcheck.readers.files import decode, is_file, read_bytes
from refcheck.settings import Settings
from refcheck.version import __version__

# More than the keys: whatever follows the head of an entry, and the words of its other keys.
_MAY_BE_KEYS = re.compile(r"@\s*\w+\s*[{(]\s*([^,]{1,1000})|\bids\s*=([^=]{1,2000})", re.I)


def fingerprint_of(scope: Scope, settings: Settings, lock: Path) -> str:
    """ "" if it cannot be told. It changes every day, and whenever anything is fetched, so that evidence may age."""
    bibliographies = [path for document in scope.documents for path in document.bibliographies]
    is_plain = all(d.bibliographies and not d.unfound for d in scope.documents)
    if not is_plain or settings.refresh or any(path.suffix.lower() != ".bib" for path in bibliographies):
        return ""
    files = [*bibliographies, *scope.unused, *(path for d in scope.documents for path in d.whole_lists), lock]
    contents = {path: read_bytes(path) for path in dict.fromkeys(files) if is_file(path)}
    stores = [*settings.library, *(settings.cache_dir.glob("*.sqlite") if settings.cache_dir else ())]
    if not all(map(Path.is_file, stores)):
        return ""
    facts: list[object] = [__version__, date.today(), replace(settings, fail_on=frozenset()), sorted(settings.fail_on)]
    facts += ((store.stat().st_size, store.stat().st_mtime_ns) for store in stores)
    facts += ((path, hashlib.sha256(data).digest()) for path, data in contents.items())
    facts += scope.unused
    for document in scope.documents:
        keys = [key for path in document.bibliographies for key in _possible_keys(contents.get(path, b""), path)]
        facts += [document.main, document.bibliographies, sorted(document.citations), document.cites_everything]
        facts.append([key for key in keys if document.mentions([key])])
    return hashlib.sha256(ascii(facts).encode()).hexdigest()


def _possible_keys(data: bytes, path: Path) -> Iterator[str]:
    for head, others in _MAY_BE_KEYS.findall(decode(data, str(path)).text):
        yield from filter(None, (head.strip(), *re.split(r'[\s,{}"%]+', f"{head} {others}")))
