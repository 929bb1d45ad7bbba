"""Walks the records of a WARC file, or of all those in a WACZ, and notices damage."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any

import fsspec
from fastwarc.warc import ArchiveIterator, WarcRecord
from isal import igzip_lib

from homepager.errors import HomepagerError
from homepager.settings import limits

# Heritrix and warcprox leave `.open` on the last file of a crawl that was stopped.
WARC_SUFFIXES = (".warc", ".warc.gz", ".warc.zst", ".wacz", ".warc.open", ".warc.gz.open")

IsWanted = Callable[[WarcRecord], bool]
# With its content, unless that is unwanted or too large.
Records = Iterator[tuple[WarcRecord, bytes | None]]


def is_warc_name(path: str) -> bool:
    """macOS adds a `._` file beside each one that it zips, or copies to another system's disk."""
    return path.lower().endswith(WARC_SUFFIXES) and not path.rpartition("/")[2].startswith("._")


def read_records(location: str, is_wanted: IsWanted) -> Records:
    """A damaged file raises HomepagerError after its whole records."""
    with _open(location) as stream:
        is_zip = stream.read(4) == b"PK\3\4"
        stream.seek(0)
        yield from (_read_wacz if is_zip else _read_warc)(stream, location, is_wanted)


def _open(location: str) -> Any:
    try:
        return fsspec.open(location).open() if "://" in location else Path(location).open("rb")
    except Exception as error:  # Each fsspec back end has errors of its own.
        cause = "there is no such file" if isinstance(error, FileNotFoundError) else error
        raise HomepagerError(f"Cannot read {location}: {cause}.") from None


def _read_wacz(stream: IO[bytes], name: str, is_wanted: IsWanted) -> Records:
    try:
        package = zipfile.ZipFile(stream)
    except zipfile.BadZipFile:
        raise HomepagerError(f"{name} is cut off or damaged: its ZIP index is missing.") from None
    members = list(filter(is_warc_name, package.namelist()))
    damages = [] if members else [f"{name} holds no WARC file."]
    for member in members:
        try:
            with package.open(member) as inner:
                is_nested = member.lower().endswith(".wacz")
                if is_nested and ".wacz in " in name:
                    raise HomepagerError(f"{member} in {name} is nested too deeply.")
                read = _read_wacz if is_nested else _read_warc
                yield from read(inner, f"{member} in {name}", is_wanted)
        except HomepagerError as error:
            damages.append(str(error))
        except (zipfile.BadZipFile, zlib.error, RuntimeError) as error:
            damages.append(f"Cannot read {member} in {name}: {error}.")
    if damages:
        raise HomepagerError(" ".join(damages))


def _read_warc(file: IO[bytes], name: str, is_wanted: IsWanted) -> Records:
    whole = 0
    try:
        # Only bare line feeds get the lenient parser, which passes over damage in silence.
        is_lenient = _from_start(file).read(9) in (b"WARC/1.0\n", b"WARC/1.1\n")
        stream = _from_start(file)
        for record in ArchiveIterator(stream, parse_http=False, quirks_mode=is_lenient):
            length, block = record.content_length, None
            if not record.headers.get("Content-Length"):
                raise EOFError
            if length <= limits.DECOMPRESSED_BYTES and is_wanted(record):
                block = record.reader.read()
            if (record.reader.consume() if block is None else len(block)) < length:
                raise EOFError
            yield record, block
            whole += 1
        if isinstance(stream, _Unpacked) and stream.is_cut_off:
            raise EOFError
    except (OSError, EOFError, ValueError) as error:
        if not whole and not isinstance(error, EOFError):
            raise HomepagerError(f"{name} is not a WARC file.") from None
        raise HomepagerError(
            f"{name} is cut off or damaged after record {whole:,}; the records before it were read."
        ) from None
    if not whole:
        raise HomepagerError(f"{name} holds no WARC record.")


def _from_start(file: IO[bytes]) -> Any:
    file.seek(0)
    is_packed = file.read(2) == b"\x1f\x8b"
    file.seek(0)
    return _Unpacked(file) if is_packed else file


class _Unpacked(io.RawIOBase):
    """At a cut, FastWARC's gzip reader says nothing, and isal's drops what it had unpacked."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream, self._position = stream, 0
        self._member = igzip_lib.IgzipDecompressor(igzip_lib.DECOMP_GZIP)

    @property
    def is_cut_off(self) -> bool:
        return not self._member.eof

    def read(self, size: int = -1) -> bytes:
        data = b""
        while not data:
            packed = self._member.unused_data if self._member.eof else b""
            is_hungry = not packed and (self._member.eof or self._member.needs_input)
            if is_hungry and not (packed := self._stream.read(2**15)):
                break
            if self._member.eof:
                self._member = igzip_lib.IgzipDecompressor(igzip_lib.DECOMP_GZIP)
            try:
                data = self._member.decompress(packed, size)
            except igzip_lib.IsalError as error:  # type: ignore[misc]
                raise OSError(error) from None
        self._position += len(data)
        return data

    def tell(self) -> int:
        return self._position
