"""Lists and tables as people save them: from an editor or a spreadsheet, in any encoding."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import msgspec

from homepager.errors import HomepagerError
from homepager.filtering.language.text import decode
from homepager.filtering.urls import normalise, site_of
from homepager.settings import limits

_DELIMITERS = "\t;,|"
_HOST = re.compile(r"(?:[\w-]+\.)+(?:[a-z][a-z0-9-]+|\d+)(?::\d+)?|localhost(?::\d+)?|\[.+")
_NUMBER = re.compile(r"[\d.,:/ -]+")
_NOT_CONTENT = re.compile(r"\s+#.*|[\ufeff\u200b\x1a]")
_URL_HEADINGS = ("url", "urls", "seed", "seeds", "domain", "domains", "homepage", "website")
_MOST_LINES_NAMED = 5


class TableRow(msgspec.Struct, frozen=True, gc=False):
    line: int
    cells: tuple[str, ...]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True)
class UrlTable:
    """The rows below any title and header. Headings are in lower case; there may be none."""

    path: Path
    headings: tuple[str, ...]
    url_column: int
    rows: tuple[TableRow, ...]

    def refuse(self, problems: list[tuple[TableRow, str]]) -> None:
        """Raises one error that names the lines, if there are any problems."""
        named = [f"line {row.line}: {why}" for row, why in problems[:_MOST_LINES_NAMED]]
        if len(problems) > _MOST_LINES_NAMED:
            named.append(f"and {len(problems) - _MOST_LINES_NAMED:,} more lines")
        if named:
            raise HomepagerError(f"{self.path}, {'; '.join(named)}.")


def typed_url(text: str) -> str | None:
    """The URL, if the text is plainly one or a domain name."""
    if "://" not in text:
        host = text.partition("/")[0]
        is_number = _NUMBER.fullmatch(host) and host.count(".") != 3
        if is_number or "@" in host or " " in host:
            return None
    url = normalise(text)
    return url if url and ("://" in text or _HOST.fullmatch(site_of(url))) else None


def required_url(text: str) -> str:
    if not (url := typed_url(text.strip())):
        raise HomepagerError(f"'{text[:80]}' is not an http(s) URL.")
    return url


def read_url_table(path: Path) -> UrlTable:
    rows = list(_read_rows(path))
    first = next((n for n, row in enumerate(rows) if any(map(typed_url, row.cells))), len(rows))
    above = [(n, tuple(cell.lower() for cell in row.cells)) for n, row in enumerate(rows[:first])]
    for n, headings in reversed(above):
        for name in _URL_HEADINGS:
            if name in headings:
                return UrlTable(path, headings, headings.index(name), tuple(rows[n + 1 :]))
    if first == len(rows):
        raise HomepagerError(f"{path} has no line with a URL or a domain name.")
    cells = rows[first].cells
    column = next(n for n, cell in enumerate(cells) if typed_url(cell))
    # Lines above the first URL are a title or header, unless they look like a mistyped URL.
    start = next((n for n in range(first) if "://" in rows[n].cell(column)), first)
    headings = above[start - 1][1] if start and len(above[start - 1][1]) > 1 else ()
    return UrlTable(path, headings, column, tuple(rows[start:]))


def _read_rows(path: Path) -> Iterator[TableRow]:
    if path.stat().st_size > limits.USER_FILE_BYTES:
        raise HomepagerError(f"{path} is larger than {limits.USER_FILE_BYTES // 2**20} MB.")
    text = decode(path.read_bytes())
    if "\0" in text or text.startswith("PK\3\4"):
        raise HomepagerError(f"{path} is not a text file: save it as CSV UTF-8.")
    lines = [
        "\n" if line.lstrip(' \t"').startswith(("#", "sep=")) and not _is_header(line) else line
        for line in re.sub(r"\r\n?", "\n", text).splitlines(keepends=True)
    ]
    reader = csv.reader(lines, delimiter=_delimiter(lines), skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            tidied = tuple([_NOT_CONTENT.sub("", cell).strip() for cell in cells])
            spans_lines = reader.line_num > line
            if spans_lines and any("\n" in cell and typed_url(cell.split()[0]) for cell in tidied):
                raise csv.Error("a quotation mark is never closed")
            if any(tidied):
                yield TableRow(line, tidied)
            line = reader.line_num + 1
    except csv.Error as error:
        raise HomepagerError(f"{path}, line {line}: {error}.") from None


def _is_header(line: str) -> bool:
    """A first column headed `#` does not make the header a comment."""
    return bool(re.match(r'"?#"?[,;\t]', line))


def _delimiter(lines: list[str]) -> str:
    """The mark that most lines have. URLs may hold these too, so a bare list has none."""
    sample = [re.sub(r'"[^"]*"', "", line) for line in lines[:200] if line.strip()]
    lines_with = {mark: sum(mark in line for line in sample) for mark in _DELIMITERS}
    best = max(_DELIMITERS, key=lines_with.__getitem__)
    only_in_urls = all(re.fullmatch(r"\S+://\S+\s*", s) for s in sample if best in s)
    return "\t" if only_in_urls and lines_with[best] < len(sample) / 2 else best
