"""Guesses which links lead to homepages, so that a capped crawl fetches those first."""

import re
from urllib.parse import unquote

from homepager.filtering.page import Page
from homepager.filtering.urls import target_of

_WORDS = r"(?<![a-z])(?:{})(?![a-z])|{}"
_PEOPLE = re.compile(
    _WORDS.format(
        "people|persons?|faculty|staff|members?|team|profiles?|directory|researchers?|students?"
        "|professors?|prof|dr|academics?|authors?|users?|homes?|teachers?|kyoin|kyouin",
        "教員|教授|講師|助教|スタッフ|メンバー|研究者|構成員|プロフィール|先生",
    )
)
_ELSEWHERE = re.compile(
    _WORDS.format(
        "news|events?|blog|posts?|seminars?|courses?|class(?:es)?|teaching|lectures?|admissions?"
        "|publications?|papers?|pubs|talks?|software|docs?|archives?|category|gallery|photos?",
        "ニュース|お知らせ|イベント|入試|講義|授業|業績|論文",
    )
)
_LATIN_NAME = re.compile(r"(?:[A-ZÀ-Þ][\w'’-]*\.?,? (?:[a-z]{2,3} )?){1,3}[A-ZÀ-Þ][\w'’-]+")
_JAPANESE_NAME = re.compile(r"[\u4e00-\u9fff々]{1,3} [\u3041-\u9fff々]{1,4}(?: |$|\()")
_NOT_NAME = re.compile(
    r"(?:tions?|ments?|ings?|ics|ogy|ies|ity|ences?|ems|ams?|ers|ects?|Research|Page|Home)\b"
)
_USER_TOP = re.compile(r"/~[^/]+/?(?:index\.\w+)?$")


def page_promise(page: Page) -> float:
    """How likely a page is to list people, from 0 to about 3."""
    about_people = bool(_PEOPLE.search(f"{page.title} {target_of(page.url)}".lower()))
    return 2 * about_people + page.bits.bit_count() / 12


def link_promise(url: str, anchor: str) -> float:
    target = unquote(target_of(url)).lower()
    is_name = _JAPANESE_NAME.match(anchor) or (
        _LATIN_NAME.fullmatch(anchor) and not _NOT_NAME.search(anchor)
    )
    below_user = "/~" in target and not _USER_TOP.search(target)
    return (
        3 * bool(is_name)
        + 6 * bool(_USER_TOP.search(target))
        + 2 * bool(_PEOPLE.search(target))
        + 3 * bool(len(anchor) < 40 and _PEOPLE.search(anchor.lower()))
        - 3 * bool(_ELSEWHERE.search(f"{target} {anchor.lower()}"))
        - 2 * below_user
        - 0.5 * target.rstrip("/").count("/")
    )
