"""Kinds of phrase that say the same in English and Japanese, so that each language teaches both.

They are found without tokenising. Unlike a profile's lists they are fixed, so that other keywords
never change what a trained classifier sees.
"""

from functools import cache, lru_cache

from homepager.filtering.matcher import Matcher
from homepager.settings.profile import KeywordList, Profile

CUES = {
    "rank": "professor, prof, lecturer, postdoc*, post-doc*, research fellow, researcher,"
    " scientist, research associate, principal investigator, 教授, 助教, 講師, 研究員, 助手",
    "student": "phd student, ph.d. student, phd candidate, ph.d. candidate, graduate student,"
    " grad student, doctoral student, doctoral candidate, master student, master's student,"
    " research assistant, 博士課程, 修士課程, 後期課程, 大学院生",
    "degree": "phd, ph.d, ph. d, msc, m.sc, m.s, bsc, b.sc, b.s, b.a, m.a, bachelor*, degree,"
    " doctorate, 博士(, 修士(, 学士, 学位, 修了, 卒業",
    "interests": "research interest*, interests, interested in, research area*, research topic*,"
    " research focus*, my research, his research, her research, expertise, keywords, 専門,"
    " 研究分野, 研究テーマ, 研究内容, 研究対象, 研究領域, 興味, 関心, キーワード",
    "biography": "biography, bio, about me, education, curriculum vitae, cv, resume, experience,"
    " profile, 略歴, 経歴, 学歴, 職歴, 履歴, 自己紹介, プロフィール",
    "publications": "publication*, papers, preprint*, 論文, 業績, 著書",
    "teaching": "teaching, 担当講義, 担当科目, 担当授業, 教育活動",
    "contact": "email, e-mail, mail, phone, tel, fax, office, room, contact, 連絡先, メール, 電話,"
    " 居室",
    "affiliation": "university, univ, institute, department, dept, school of, faculty of, college,"
    " affiliation, 大学, 研究科, 学部, 研究所, 所属",
    "field label": "name:, position, title:, 氏名, 名前, 職位, 職名, 役職",
    "I am": "i am, i'm, i’m, my name, i work, i study, i received, i was, i have, 私は, 私の,"
    " と申します",
    "he or she": "he is, she is, he was, she was, he received, she received, he has, she has, his,"
    " her",
    "is a": "is a, is an, is currently, is the, joined, received",
    "advisor": "advisor, adviser, advised by, supervised by, supervisor*, supervision, 指導教員",
    "we": "we, our, 私たち, 私達, 我々, 当研究室, 本研究室",
    "group": "lab, laboratory, group, center, centre, team, 研究室, グループ, センター",
    "roster": "members, people, alumni, students, staff, メンバー, 構成員, スタッフ, 卒業生, 一覧",
    "news": "news, posted, blog, comments, archive*, min read, tags, お知らせ, ニュース, 新着,"
    " 投稿",
    "event": "seminar, workshop, symposium, venue, speaker*, registration, abstract, セミナー,"
    " 開催, 会場, 日時, 講演",
    "course": "homework*, syllabus, assignment*, exam, exams, midterm, lecture, lectures,"
    " instructor, 授業, 講義, 試験, レポート",
    "software": "download*, install*, license, documentation, version, usage, ダウンロード,"
    " インストール",
    "trade": "developer, designer, freelance*, portfolio, clients, hire, skills, エンジニア,"
    " 株式会社",
    "moved": "moved, redirect*, new url, new website, new home*, under construction, coming soon,"
    " not found, 移転, 移動しました, 工事中, 準備中",
    "support staff": "secretary, administrator, administrative, coordinator, manager, technician,"
    " 秘書, 事務, 補佐員, 補助員",
    "profile service": "researchmap, orcid, google scholar, researchgate, dblp, kaken",
    "home": "home, homepage, home page, welcome, website, ホーム, トップ, ようこそ",
}
_NAMES = tuple(CUES)


def cues_by_line(lines: list[str]) -> list[int]:
    """For each line, a bit for each cue that it has."""
    return _matcher().line_bits(lines)


@lru_cache(maxsize=2**12)
def cue_names(bits: int) -> tuple[str, ...]:
    return tuple(name for n, name in enumerate(_NAMES) if bits >> n & 1)


@cache
def _matcher() -> Matcher:
    lists = (KeywordList(name, en=tuple(text.split(", "))) for name, text in CUES.items())
    return Matcher(Profile("cues", tuple(lists)))
