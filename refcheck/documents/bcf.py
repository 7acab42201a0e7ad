"""What biblatex wrote for biber."""

import html
import re
from pathlib import Path

from refcheck.documents.document import Document, Mention
from refcheck.readers.files import read_text

_ELEMENT = re.compile(r"<bcf:(citekey|datasource)\b[^<>]*>([^<>]*)<")


def read_document(path: Path) -> Document:
    document = Document(path)
    document.add_file(path)
    for number, line in enumerate(read_text(path).split("\n"), 1):
        for element, value in _ELEMENT.findall(line):
            mention = Mention(path, number, html.unescape(value))
            if element == "citekey":
                document.citations.setdefault(mention.name, mention)
            elif "://" not in value:
                document.add_bibliography(mention, [path.parent, path.parent.parent])
    return document
