"""What the files share that a library reads whole: Word, Excel, EPUB and PDF."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

from verbmotif.loaders import limits
from verbmotif.loaders.reading import Source
from verbmotif.loaders.sources.archives import ExpansionError
from verbmotif.support.errors import InputError

_MEDIA = (
    ".png",
    ".jpg",
    ".jpeg",
    ".gif",
    ".tif",
    ".tiff",
    ".bmp",
    ".emf",
    ".wmf",
    ".mp3",
    ".mp4",
    ".ttf",
    ".otf",
)


def whole_file(source: Source, unpacked: limits.Limit | None = None) -> io.BytesIO:
    """With `unpacked`, it is a zip file. Python unpacks no more of a member than the index declares."""
    content = io.BytesIO(source.stream.read(limits.OFFICE_BYTES.most + 1))
    limits.OFFICE_BYTES.check(len(content.getbuffer()), source.name, None)
    if unpacked:
        with zipfile.ZipFile(content) as archive:
            members = archive.infolist()
        if any(one.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for one in members):
            raise ValueError("it is not packed with zip's usual Deflate")
        unpacked.check(
            sum(m.file_size for m in members if not m.filename.lower().endswith(_MEDIA)), source.name, None
        )
        if limits.is_bomb(sum(one.file_size for one in members), len(content.getbuffer())):
            raise limits.EXPANSION.error(source.name, None)
    return content


@contextmanager
def unreadable_as(what: str, source: Source) -> Iterator[None]:
    """The libraries meet a damaged file with errors of every kind, and warn of styles that they ignore."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (InputError, ExpansionError, ImportError):
        raise
    except Exception as error:
        cause = f"cannot be read as {what} ({str(error)[:200] or type(error).__name__}): open it, and save it again"
        raise InputError(source.name, None, cause) from None
