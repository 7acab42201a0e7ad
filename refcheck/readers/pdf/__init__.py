"""The reference list of a PDF. A reference's line is the number of its page."""

from refcheck.errors import MissingExtraError, ReadError
from refcheck.model import Bibliography
from refcheck.readers.formatted import parse_manuscript
from refcheck.readers.limits import MAX_PDF_PAGES
from refcheck.readers.pdf.lines import lines_of
from refcheck.readers.pdf.mending import mended, rejoined
from refcheck.readers.pdf.running_heads import without_running_heads
from refcheck.readers.pdf.sections import possible_lists


def parse_pdf(data: bytes, file: str) -> Bibliography:
    try:
        import pypdfium2
    except ImportError:
        raise MissingExtraError(f"Reading {file}", "pdf") from None
    try:
        with pypdfium2.PdfDocument(data) as document:
            if len(document) > MAX_PDF_PAGES:
                raise ReadError(file, f"more than the limit of {MAX_PDF_PAGES:,} pages")
            pages = [lines_of(page.get_textpage(), number) for number, page in enumerate(document, 1)]
    except pypdfium2.PdfiumError:
        raise ReadError(file, "not a PDF, or a damaged or encrypted one") from None
    if not any(pages):
        raise ReadError(file, "has no text, so it is probably a scan; run it through OCR first")
    for lines in map(rejoined, possible_lists([line for page in without_running_heads(pages) for line in page])):
        text = mended("\n".join(line.text for line in lines))
        if found := parse_manuscript(text, file, [line.page for line in lines], hanging=True):
            return found
    return Bibliography()
