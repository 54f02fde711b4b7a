"""The members of a tar file, read once and in order, without trusting its headers as tarfile does."""

import posixpath
import tarfile
from collections.abc import Iterator
from typing import IO, Any

from verbmotif.loaders import limits

_EXTENDED_HEADERS = (
    tarfile.GNUTYPE_LONGNAME,
    tarfile.GNUTYPE_LONGLINK,
    tarfile.XHDTYPE,
    tarfile.XGLTYPE,
    tarfile.SOLARIS_XHDTYPE,
)


def tar_members(stream: IO[bytes]) -> Iterator[tuple[str, IO[bytes] | None]]:
    """Each file's name and content. A link or a device has no content."""
    source: Any = _Unbroken(stream)
    with tarfile.open(fileobj=source, mode="r|", errors="replace", tarinfo=_CheckedHeader) as archive:
        while member := archive.next():
            # tarfile remembers every header, and a corpus can have millions.
            archive.members.clear()  # type: ignore[attr-defined]
            if not member.isdir():
                name = posixpath.normpath(member.name).lstrip("/")
                yield name, archive.extractfile(member) if member.isfile() else None
    # A compressed file's checksum comes last.
    while stream.read(tarfile.RECORDSIZE):
        pass


class _CheckedHeader(tarfile.TarInfo):
    """tarfile takes a broken header for the end of the archive, and would drop the rest in silence."""

    @classmethod
    def frombuf(cls, buf: bytes | bytearray, encoding: str, errors: str) -> Any:
        header = super().frombuf(buf, encoding, errors)
        if header.size < 0:
            raise tarfile.ReadError("invalid header")
        # tarfile reads these into memory whatever their size, and some versions search them in quadratic time.
        if header.type in _EXTENDED_HEADERS and header.size > limits.TAR_HEADER_BYTES.most:
            raise tarfile.ReadError(str(limits.TAR_HEADER_BYTES))
        return header

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Any:
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if str(error) == "end of file header":
                raise
            raise tarfile.ReadError(str(error)) from None
        except (ValueError, OverflowError, RecursionError):
            raise tarfile.ReadError("invalid header") from None


class _Unbroken:
    """tarfile skips a member by reading its stated size, and would go on long after the file has ended."""

    def __init__(self, stream: IO[bytes]) -> None:
        self.stream = stream

    def read(self, size: int) -> bytes:
        if not (content := self.stream.read(size)):
            raise tarfile.ReadError("unexpected end of data")
        return content
