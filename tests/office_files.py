"""Small Word, EPUB, PDF and Excel files, written out here."""

import io

from openpyxl import Workbook
from reader_samples import zipped

_WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def docx(*paragraphs):
    """A paragraph is its text, or its XML."""
    runs = (one if one.startswith("<") else f"<w:r><w:t>{one}</w:t></w:r>" for one in paragraphs)
    body = "".join(f"<w:p>{run}</w:p>" for run in runs)
    return zipped({"word/document.xml": f"<w:document {_WORD}><w:body>{body}</w:body></w:document>"})


def epub(*pages):
    """The pages' names sort against their order."""
    names = [f"page {9 - number}.xhtml" for number in range(len(pages))]
    items = "".join(
        f'<item id="p{n}" href="{name.replace(" ", "%20")}" media-type="application/xhtml+xml"/>'
        for n, name in enumerate(names)
    )
    spine = "".join(f'<itemref idref="p{number}"/>' for number in range(len(pages)))
    return zipped(
        {
            "META-INF/container.xml": '<container><rootfile full-path="book/a.opf"/></container>',
            "book/a.opf": f"<package><manifest>{items}</manifest><spine>{spine}</spine></package>",
            **{
                f"book/{name}": f'<?xml version="1.0"?><html><head><title/></head><body><p>{page}</p></body></html>'
                for name, page in zip(names, pages, strict=True)
            },
        }
    )


def pdf(*pages):
    """A page is its lines."""
    from matplotlib import rc_context
    from matplotlib.backends.backend_pdf import PdfPages
    from matplotlib.figure import Figure

    with rc_context({"pdf.use14corefonts": True}), PdfPages(content := io.BytesIO()) as file:
        for lines in pages:
            figure = Figure((8, 11))
            for number, line in enumerate(lines):
                figure.text(0.1, 0.9 - number / 60, line)
            file.savefig(figure)
    return content.getvalue()


def xlsx(**sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()
