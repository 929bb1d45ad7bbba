"""How a name in Han letters, kana or Hangul is written in Latin letters."""

import re
from functools import cache, lru_cache
from itertools import islice, product

from anyascii import anyascii

from homepager.records.names.kanji import name_readings
from homepager.records.names.spelling import Spelling, listed, loosened, rotations

_MOST_READINGS = 64
# Letters that are read otherwise as a family name.
_CHINESE_FAMILIES = {
    "曾": "zeng",
    "单": "shan",
    "解": "xie",
    "区": "ou",
    "仇": "qiu",
    "查": "zha",
    "朴": "piao",
    "乐": "yue",
    "翟": "zhai",
    "覃": "qin",
    "盖": "ge",
    "缪": "miao",
    "折": "she",
    "都": "du",
}
# No system of romanisation gives the spellings that these families use.
_KOREAN_FAMILIES = {
    "김": "kim gim",
    "이": "lee yi rhee ri li rhie",
    "박": "park pak bak bahk",
    "최": "choi choe",
    "정": "jung jeong chung chong joung",
    "강": "kang gang",
    "조": "cho jo joe",
    "윤": "yoon yun youn",
    "장": "jang chang",
    "임": "lim im yim rim",
    "한": "han hahn",
    "오": "oh",
    "서": "seo suh",
    "신": "shin sin",
    "권": "kwon gwon kweon",
    "황": "hwang whang",
    "안": "ahn an",
    "송": "song",
    "류": "ryu yoo yu ryoo lyu",
    "홍": "hong",
    "전": "jeon jun chun chon",
    "고": "ko go koh goh",
    "문": "moon mun",
    "손": "son sohn",
    "양": "yang",
    "배": "bae pae",
    "백": "baek paik baik back paek",
    "허": "heo hur huh her",
    "유": "yoo yu you ryu",
    "남": "nam",
    "심": "shim sim",
    "노": "noh roh no ro",
    "곽": "kwak gwak",
    "성": "sung seong",
    "차": "cha",
    "우": "woo wu",
    "주": "joo ju chu choo",
    "구": "koo ku gu goo",
    "나": "na ra",
    "진": "jin chin",
    "지": "ji jee chi",
    "엄": "um eom uhm",
    "변": "byun byeon pyun",
    "천": "chun cheon",
    "현": "hyun hyeon",
    "여": "yeo yuh",
    "추": "choo chu",
    "도": "do doh",
    "석": "suk seok",
    "선": "sun seon",
    "설": "sul seol",
    "길": "gil kil",
    "명": "myung myeong",
    "기": "ki kee",
    "염": "yeom yum youm",
    "방": "bang pang",
    "공": "kong gong",
    "경": "kyung gyeong",
}
# Applied in turn, these make the usual spellings of a Korean given name equal.
_KOREAN_SOUNDS = [
    (re.compile(pattern), sound)
    for pattern, sound in (
        *(("ch", "j"), ("sh", "s"), ("k", "g"), ("p", "b"), ("t", "d"), ("r", "l")),
        *(("(?<=[aou])h(?![aeiouyw])", ""), ("w?oo|wu|eo|eu|ou", "u"), ("ee|ui|yi", "i")),
        *(("wo", "wu"), ("ai", "ae"), (r"(.)\1", r"\1")),
    )
]
# Small kana, which anyascii writes as if they were large.
_CONTRACTED = re.compile("(.)([ゃゅょャュョ])")
_DOUBLED = re.compile("[っッ]")
_KUNREI = {"shi": "si", "chi": "ti", "tsu": "tu", "fu": "hu", "ji": "zi"}
_KUNREI |= {"sh": "sy", "ch": "ty", "j": "zy"}
_HEPBURN = re.compile("|".join(_KUNREI))


@lru_cache(maxsize=2**14)
def sounds(spelling: Spelling) -> frozenset[str]:
    """Names in two scripts may be one if they share any of these."""
    if spelling.is_alphabetic:
        joined = map(loosened, rotations(spelling.loose))
        return frozenset((*joined, *_as_korean(spelling.words)))
    if spelling.writing == "hangul":
        return frozenset(_from_hangul("".join(spelling.words)))
    if spelling.writing == "kana":
        read = [tuple(map(_romaji, spelling.words))]
        read += [read[0][::-1]]
    else:
        read = [*_in_chinese(spelling), *_in_japanese(spelling.words)]
    return frozenset(loosened("".join(map(loosened, words))) for words in read) | (
        frozenset(map(_in_kunrei, read)) if spelling.writing == "kana" else frozenset()
    )


def _in_chinese(spelling: Spelling) -> list[tuple[str, ...]]:
    letters = "".join(spelling.words)
    if not 2 <= len(letters) <= 3 and not (len(letters) == 4 and _is_chinese_family(letters[:2])):
        return []
    special = _CHINESE_FAMILIES.get(spelling.loose[0][0])
    family = (special, pinyin_of(letters[0])[0]) if special else pinyin_of(letters[0])[:1]
    syllables = [family, *map(pinyin_of, letters[1:])]
    # Passports write lü as lu, lv or lyu.
    spelled = (
        {each.replace("v", u) for each in readings for u in ("v", "u", "yu")}
        for readings in syllables
    )
    return list(product(*spelled))


def _is_chinese_family(letters: str) -> bool:
    return letters in listed("names.family")


@cache
def pinyin_of(letter: str) -> tuple[str, ...]:
    """The two commonest readings. The rest are mostly archaic."""
    from pypinyin import Style, pinyin

    return tuple(pinyin(letter, style=Style.NORMAL, heteronym=True)[0][:2])


def _in_japanese(words: tuple[str, ...]) -> list[tuple[str, ...]]:
    letters = "".join(words)
    cuts = [len(words[0])] if len(words) == 2 else range(1, min(len(letters), 5))
    read: list[tuple[str, ...]] = []
    for cut in cuts:
        family, given = letters[:cut], letters[cut:]
        if not _is_chinese_family(family) and (families := _japanese(family, True)):
            read += islice(product(families, _japanese(given, False)), _MOST_READINGS)
    return read


@lru_cache(maxsize=2**17)
def _japanese(part: str, is_family: bool) -> tuple[str, ...]:
    hepburn = [_romaji(kana) for kana in name_readings(part, is_family=is_family)]
    with_m = (re.sub("n(?=[bmp])", "m", each) for each in hepburn)
    return tuple(dict.fromkeys((*hepburn, *with_m, *(_in_kunrei((each,)) for each in hepburn))))


def _romaji(kana: str) -> str:
    text = _CONTRACTED.sub(lambda pair: anyascii(pair[1])[:-1] + anyascii(pair[2]), kana)
    text = anyascii(_DOUBLED.sub("*", text.replace("ー", ""))).lower()
    text = re.sub(r"\*(.?)", r"\1\1", re.sub("(sh|ch|j)y", r"\1", text))
    return re.sub("[^a-z]", "", text).replace("cch", "tch")


def _in_kunrei(words: tuple[str, ...]) -> str:
    joined = loosened("".join(map(loosened, words)))
    return _HEPBURN.sub(lambda found: _KUNREI[found[0]], joined)


def _from_hangul(letters: str) -> list[str]:
    family, given = letters[0], "".join(map(anyascii, letters[1:])).lower()
    if family in _KOREAN_FAMILIES:
        return [f"{family}{_korean_sound(given)}"]
    return [loosened(anyascii(family).lower() + given)]


def _as_korean(words: tuple[str, ...]) -> list[str]:
    if not 2 <= len(words) <= 3:
        return []
    families = _korean_families()
    return [
        f"{family}{_korean_sound(''.join(given))}"
        for word, given in ((words[0], words[1:]), (words[-1], words[:-1]))
        for family in families.get(word, ())
    ]


@cache
def _korean_families() -> dict[str, list[str]]:
    families: dict[str, list[str]] = {}
    for family, spellings in _KOREAN_FAMILIES.items():
        for spelling in spellings.split():
            families.setdefault(spelling, []).append(family)
    return families


@lru_cache(maxsize=2**15)
def _korean_sound(given: str) -> str:
    for pattern, sound in _KOREAN_SOUNDS:
        given = pattern.sub(sound, given)
    return given
