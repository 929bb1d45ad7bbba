"""Finds the name of a university or research institute in a line of text."""

import re

_NOT_PROPER = (
    "The|Department|Professor|Lecturer|Student|Candidate|Fellow|Email|Office|School|Faculty|Home"
    "|Engineering|Lab|Laboratory|Group|Institute|Applied|I|At"
)
_PROPER = rf"(?!(?:{_NOT_PROPER})\b)[A-ZÀ-Þ][\w&'’-]*"
_CAMPUS = r"(?:San |Santa |Los )?[A-Z][a-z]+"
# Words before "University of" are often a subject's or a person's, unless "at" leads them.
_FORMS = re.compile(
    rf"University of California(?:(?:,| at| -)? {_CAMPUS})?"
    rf"|(?:{_PROPER} ){{1,4}}(?:University|Institute) of "
    r"(?:\w+ (?:and|&) )?(?:Technology|Science)\b"
    rf"|(?:(?<=\bat )|(?<=\bat the ))(?:{_PROPER} ){{1,2}}University of(?: {_PROPER}){{1,3}}"
    r"|(?:(?:National|Technical|City|State|Chinese|Free|Medical) )?"
    rf"University (?:of(?: the)?|College)(?: {_PROPER}){{1,3}}"
    rf"|(?:{_PROPER} ){{1,4}}(?:University|College(?: London)?)\b(?! of| College| Press)"
    rf"|(?:Technische )?Universi(?:tät|té|tà|teit|tat|dade?)(?: d[aei])?(?: {_PROPER}){{1,3}}"
    rf"|(?:National|Max Planck) Institute (?:of|for)(?: (?:and )?{_PROPER}){{1,5}}"
    rf"|\bUC {_CAMPUS}|\bETH Z[uü]rich|\b(?:EPFL|KAIST|RIKEN|MIT)\b"
)
_HINT = re.compile("Universi|Institute|College|UC |ETH|EPFL|KAIST|RIKEN|MIT")
_JAPANESE = re.compile(
    r"(?<![A-Za-zァ-ヺー々\u3400-\u9fff])(?:(?:国立|公立)大学法人|国立研究開発法人)?"
    # Hiragana are particles, but for those in two universities' names.
    r"(?!連合|[同本当]大学)((?:お茶の|公立はこだて)?[A-Zァ-ヺー々\u3400-\u9fff]{2,14}?"
    r"(?:大学院大学|大学校?|高等専門学校|研究所|研究機構|天文台))"
)


def institution_in(text: str) -> str | None:
    if not text.isascii() and (match := _JAPANESE.search(text)):
        return match[1]
    if _HINT.search(text) and (match := _FORMS.search(text)):
        return match[0]
    return None
