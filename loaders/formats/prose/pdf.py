"""The text layer of a PDF."""

import re
from collections.abc import Iterator
from contextlib import closing
from typing import IO

_ENDS_SENTENCE = re.compile(r"""[.!?]["'\u201d\u2019)]*$""")


def pdf_pages(file: IO[bytes]) -> Iterator[str]:
    """Lines as they were set. A short one that ends a sentence ends its paragraph."""
    import pypdfium2

    with closing(pypdfium2.PdfDocument(file.read())) as document:
        for page in document:
            # PDFium has marks of its own for a hyphen at a line's end.
            lines = (
                re.sub("[\x02\ufffe]", "-\n", page.get_textpage().get_text_range())
                .replace("\0", "")
                .splitlines()
            )
            page.close()
            width = sorted(map(len, lines))[len(lines) * 3 // 4] if lines else 0
            yield "".join(
                line + "\n" * (2 if len(line) < 0.8 * width and _ENDS_SENTENCE.search(line.rstrip()) else 1)
                for line in lines
            )
