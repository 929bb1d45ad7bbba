"""The kind of page that an anchor text, file name or heading announces."""

import re
from functools import lru_cache

from homepager.records.names.finder import latin_names_in
from homepager.records.person.translations import LANGUAGE_SWITCH

# The first kind that matches wins.
_KINDS = {
    "vita": r"\bj?cv[je]?\b|vita|r[eé]sum[eé]|\bbio\b|biograph|about ?me|profile|education"
    r"|experience|career|award|honou?r|grant|funding|\bfunds|patent|service|activit|committee"
    r"|organi[sz]|affiliations|personal|[略経学職履]歴|プロフィール|自己紹介|受賞|研究費|資金"
    r"|活動|特許",
    "works": r"publi[ck]|\bpub[ls]?\b|papers|\btalks?\b|presentation|\bbooks?\b|bibliograph"
    r"|preprints|achievement|gyoseki|\bworks?\b|業績|論文|発表|講演|著書|著作|書籍",
    "research": r"research|interest|projects|研究(?!室|会|集会|所|科)",
    "teaching": r"\bteach|courses|classes|lectures|advising|supervis|students|講義|授業|教育|担当",
    "contact": r"contact|address|access|\babout\b|office|連絡|アクセス|問い?合",
    "extras": r"software|\bcodes?\b|tools|download|misc|\blinks?\b|\bnews\b|\bothers?\b|\betc\b"
    r"|resource|hobb|\bmedia\b|リンク|その他|趣味|ソフトウェア|お知らせ|ニュース",
    "group": r"member|people|\bteam\b|\bgroup\b|\blab\b|staff|faculty|alumni|\bjoin|opening|vacanc"
    r"|prospective|メンバ|研究室|募集",
    "journal": r"blog|\bposts?\b|\btags?\b|categor|archive|photo|galler|diary|\bnotes"
    r"|ブログ|日記|写真",
    "home": r"\bhome|\b[je]?index|\btop\b|\bmain\b|welcome|\bback\b|ホーム|トップ|戻る",
}
# The kinds that a homepage is usually divided into.
SECTIONS = frozenset({"vita", "works", "research", "teaching", "contact", "extras"})

_PATTERNS = [(kind, re.compile(pattern)) for kind, pattern in _KINDS.items()]
_LONGEST = 45
_DIGITS = re.compile(r"\d\d")


@lru_cache(maxsize=2**14)
def kind_of(text: str) -> str:
    if not text:
        return "empty"
    if len(text) > _LONGEST:
        return "long"
    if LANGUAGE_SWITCH.fullmatch(text):
        return "language"
    if _DIGITS.search(text):
        return "numbered"
    lowered = text.lower().replace("_", " ")
    for kind, pattern in _PATTERNS:
        if pattern.search(lowered):
            return kind
    return "name" if latin_names_in(text) else "other"
