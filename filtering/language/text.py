"""Bytes to text, and the forms of text that matching and storing need."""

import re
import unicodedata

from turbohtml.detect import Detection, detect
from w3lib.encoding import html_to_unicode

JAPANESE = re.compile(r"[\u3041-\u30ff\u3400-\u9fff々]")

# ○ and × alone fit several encodings. EUC-JP is left out, as it would then win over Korean too.
_FILE_DETECTION = Detection(language="Japanese", excluded=frozenset({"EUC-JP"}))
_KANA = re.compile(r"[\u3041-\u30fa]")
_LAYOUT_SPACE = re.compile(r" (?<=[\u3041-\u9fff々] )(?=[\u3041-\u9fff々])")
_CONTROLS_AND_SPACE = re.compile(r"[\x00-\x20\x7f-\xa0\u202a-\u202e\u2066-\u2069]+")
_ONLY_LETTERS = bytes(code if bytes([code]).islower() else ord(" ") for code in range(256))
_COMMON_ENGLISH = [b" %s " % word for word in b"the of and to for is at my with about".split()]


def decode_page(body: bytes, content_type: str = "", url: str | None = None) -> tuple[str, str]:
    """The encoding and the text, as a browser finds them: by header, `<meta>`, then the bytes."""
    return html_to_unicode(content_type, body, url=url)


def decode_file(data: bytes) -> str:
    """A text file as an editor or a spreadsheet saved it, which declares no encoding."""
    return data.decode(detect(data, _FILE_DETECTION).codec or "utf-8", "replace")


def fold(text: str) -> str:
    """The form in which keywords are compared: NFKC, lower case, `略 歴` as `略歴`."""
    if text.isascii():
        return text.lower()
    return _LAYOUT_SPACE.sub("", unicodedata.normalize("NFKC", text)).lower()


def one_line(text: str) -> str:
    """Text that cannot steer a terminal or break a line."""
    return _CONTROLS_AND_SPACE.sub(" ", text).strip()


def language_of(text: str, declared: str) -> str:
    """`ja`, `en`, else the page's own declaration, else `und`."""
    sample = text[:3000]
    if not sample.isascii():
        japanese = len(JAPANESE.findall(sample))
        is_chinese = (japanese > 150 or declared == "zh") and not _KANA.search(sample)
        if japanese > 0.08 * len(sample):
            return "zh" if is_chinese else "ja"
    words = f" {sample[:1500]} ".lower().encode("ascii", "replace").translate(_ONLY_LETTERS)
    if sum(map(words.__contains__, _COMMON_ENGLISH)) >= 3:
        return "en"
    if declared not in ("", "ja") and declared.isalpha() and len(declared) <= 3:
        return declared
    return "en" if words.strip() else "und"
