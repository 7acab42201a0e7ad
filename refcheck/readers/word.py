"""The reference list of a Word manuscript. A reference's line is the number of its paragraph."""

import io
import zipfile

from refcheck.errors import MissingExtraError, ReadError
from refcheck.model import Bibliography
from refcheck.readers.formatted import parse_list
from refcheck.readers.limits import MAX_UNZIPPED_BYTES

# Through XPath, since `Paragraph.text` leaves out tracked insertions and the content controls of citation managers.
_TEXT = ".//w:r[not(ancestor::w:del or ancestor::w:moveFrom)]"


def parse_docx(data: bytes, file: str) -> Bibliography:
    try:
        import docx
    except ImportError:
        raise MissingExtraError(f"Reading {file}", "docx") from None
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNZIPPED_BYTES:
                raise ReadError(file, f"unzips to more than the limit of {MAX_UNZIPPED_BYTES // 10**6} MB")
        paragraphs = docx.Document(io.BytesIO(data)).element.body.xpath(".//w:p")
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError, AttributeError):
        raise ReadError(file, "not a Word document, or a damaged or encrypted one; save it as .docx") from None
    lines: list[str] = []
    numbers: list[int] = []
    for number, paragraph in enumerate(paragraphs, 1):
        own = [*"".join(run.text for run in paragraph.xpath(_TEXT)).split("\n"), ""]
        lines += own
        numbers += [number] * len(own)
    return parse_list("\n".join(lines), file, numbers)
