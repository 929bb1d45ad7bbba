"""The rows of a list or table as people save it: text in any encoding, or an Excel workbook."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from homepager.console.output import log
from homepager.errors import HomepagerError
from homepager.filtering.language.text import decode_file
from homepager.inputs.urls import begins_with_url
from homepager.settings import limits

_DELIMITERS = "\t;,|"
_INVISIBLE = re.compile(r"[\ufeff\u200b\u200e\u200f\u202a-\u202e\u2060\xad\x1a]")
# "Chair #2" has no comment, but a URL before "#2" has.
_COMMENT = re.compile(r"^(\S+\.\w\S*)\s+#.*|\s+#(?!\d).*")
# Lines that are no row in any table.
_REMARK = re.compile(r"sep=|#+ +[^\W\d]")
# First cells that make no comment: the heading `#`, a spreadsheet's error, and a row's number.
_HASH_CELL = re.compile(r'"?#(?:(?:N/A|[A-Z/0]+[!?])?"? *[,;\t|]|[A-Z]*-?\d+"? *[,;\t|].*\w\.\w)')
_NAME_THEN_URL = re.compile(r'"?#[^\s#.:]+[\s,;|].*://')
_EXCEL_ROWS = 2**20


class TableRow(msgspec.Struct, frozen=True, gc=False):
    line: int
    cells: tuple[str, ...]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def read_rows(path: Path) -> list[TableRow]:
    """Without blank rows and comments."""
    sheets = _tables(path, has_comments=True)
    with_urls = {
        name: rows
        for name, rows in sheets.items()
        if len(sheets) > 1 and any(begins_with_url(cell) for row in rows for cell in row.cells)
    }
    if len(with_urls) > 1:
        raise HomepagerError(
            f"{path} has URLs on the sheets {' and '.join(map(repr, with_urls))}: "
            "hide or delete all but one."
        )
    return next(iter((with_urls or sheets).values()), [])


def read_tables(path: Path) -> dict[str, list[TableRow]]:
    """Each visible sheet by name, or a text file's one table. Here "Room #4" has no comment."""
    return _tables(path, has_comments=False)


def _tables(path: Path, has_comments: bool) -> dict[str, list[TableRow]]:
    _require_small(path, path.stat().st_size)
    data = path.read_bytes()
    if data.startswith(b"PK\3\4"):
        return _workbook(path, data, has_comments)
    text = decode_file(data)
    if "\0" in text:
        raise HomepagerError(f"{path} is not a text file: save it as CSV UTF-8 or as .xlsx.")
    return {"": list(_text_rows(path, text, has_comments))}


def _require_small(path: Path, size: int) -> None:
    if size > limits.USER_FILE_BYTES:
        raise HomepagerError(f"{path} is larger than {limits.USER_FILE_BYTES // 2**20} MB.")


def _text_rows(path: Path, text: str, has_comments: bool) -> Iterator[TableRow]:
    numbered = enumerate(io.StringIO(text, newline=None), 1)
    lines = ["\n" if _is_comment(path, n, line, has_comments) else line for n, line in numbered]
    delimiter = _delimiter(lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            tidied, spanned = _tidied(cells, has_comments), lines[line - 1 : reader.line_num]
            if len(spanned) > 1 and not _closes_quotes(spanned, delimiter):
                raise csv.Error("a quotation mark is never closed")
            if any(tidied):
                yield TableRow(line, tidied)
            line = reader.line_num + 1
    except csv.Error as error:
        raise HomepagerError(f"{path}, line {line}: {error}.") from None


def _closes_quotes(lines: list[str], delimiter: str) -> bool:
    """A stray quotation mark would swallow the rows below it."""
    try:
        list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        return False
    return True


def _workbook(path: Path, data: bytes, has_comments: bool) -> dict[str, list[TableRow]]:
    try:
        return dict(_sheets(path, data, has_comments))
    except HomepagerError:
        raise
    except Exception:  # openpyxl passes on the errors of whichever parser met the damage.
        raise HomepagerError(
            f"{path} is not a readable Excel workbook: save it as .xlsx or as CSV UTF-8."
        ) from None


def _sheets(path: Path, data: bytes, has_comments: bool) -> Iterator[tuple[str, list[TableRow]]]:
    from openpyxl import load_workbook

    parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
    _require_small(path, sum(part.file_size for part in parts))
    # It warns of styles and extensions that it would drop on saving.
    with warnings.catch_warnings(action="ignore"):
        for sheet in load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
            if sheet.sheet_state != "visible":
                continue
            # Some programs declare a smaller size than the sheet has.
            sheet.reset_dimensions()
            rows = []
            for line, values in zip(range(1, _EXCEL_ROWS + 1), sheet.values, strict=False):
                cells = ["" if value is None else str(value) for value in values]
                tidied = _tidied(cells, has_comments)
                if any(tidied) and not _is_comment(path, line, "\t".join(cells), has_comments):
                    rows.append(TableRow(line, tidied))
            yield sheet.title, rows


def _tidied(cells: Iterable[str], has_comments: bool) -> tuple[str, ...]:
    if has_comments:
        cells = [_COMMENT.sub(r"\1", cell) if "#" in cell else cell for cell in cells]
    return tuple([_INVISIBLE.sub("", cell).strip() for cell in cells])


def _is_comment(path: Path, number: int, line: str, has_comments: bool) -> bool:
    start = line.lstrip(' \ufeff"')
    if not has_comments:
        return bool(_REMARK.match(start))
    if line.startswith("\t") and start.lstrip().startswith("#"):
        # An indented comment, unless the tab ends an empty first cell.
        return not _HASH_CELL.match(start.lstrip())
    if not start.startswith(("#", "sep=")) or _HASH_CELL.match(start):
        return False
    if _NAME_THEN_URL.match(start):
        log.warning(f"{path}, line {number} begins with #, so it is left out as a comment.")
    return True


def _delimiter(lines: list[str]) -> str:
    """The mark that most lines have. URLs may hold these too, so a bare list has none."""
    sample = [re.sub(r'"[^"]*"', "", line) for line in lines[:200] if line.strip()]
    lines_with = {mark: sum(mark in line for line in sample) for mark in _DELIMITERS}
    best = max(_DELIMITERS, key=lines_with.__getitem__)
    only_in_urls = all(re.fullmatch(r"\S+://\S+\s*", s) for s in sample if best in s)
    return "\t" if only_in_urls and lines_with[best] < len(sample) / 2 else best
