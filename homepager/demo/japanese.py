"""The campus's Japanese site. Every person and place in it is invented."""

from typing import NamedTuple

from homepager.demo.markup import items, links, page, section

_UNIVERSITY = "雲雀野大学"
_MENU = {"/": "ホーム", "/staff/": "教員一覧", "/news/": "お知らせ", "/admission.html": "入試情報"}


class _Person(NamedTuple):
    name: str
    latin: str
    position: str
    field: str
    year: int
    has_own_site: bool = False

    @property
    def path(self) -> str:
        login = self.latin.split()[-1].lower()
        return f"/~{login}/" if self.has_own_site else f"/staff/{login}.html"


_PEOPLE = (
    _Person("霧島 千景", "Chikage Kirishima", "教授", "自然言語処理", 1999),
    _Person("朝比奈 壮吾", "Sogo Asahina", "准教授", "ロボット工学", 2009),
    _Person("水無瀬 柚葉", "Yuzuha Minase", "助教", "データベース", 2020),
    _Person("早乙女 惣一", "Soichi Saotome", "教授", "情報理論", 2003, True),
)


def pages() -> dict[str, str]:
    staff = {p.path: f"{p.name} {p.position}" for p in _PEOPLE}
    news = {f"/news/{p.year}.html": f"{p.field}の公開講座を開催します" for p in _PEOPLE}
    site = {
        "/": _page("情報学部", "<p>情報学部は、情報科学の基礎と応用を学ぶ学部です。</p>"),
        "/staff/": _page("教員一覧", links(staff)),
        "/news/": _page("お知らせ", links(news)),
        "/admission.html": _page("入試情報", "<p>出願期間は一月です。募集要項をご覧ください。</p>"),
    }
    for person in _PEOPLE:
        site |= (_own_site if person.has_own_site else _profile)(person) | _look_alike(person)
    return site


def _page(title: str, body: str) -> str:
    return page("ja", f"{title} | {_UNIVERSITY}", f"<h1>{title}</h1>{body}", _MENU)


def _introduction(p: _Person) -> str:
    return (
        f"<p>{p.latin}</p><dl><dt>所属</dt><dd>{_UNIVERSITY} 情報学部</dd>"
        f"<dt>職名</dt><dd>{p.position}</dd><dt>学位</dt><dd>博士（工学）</dd>"
        f"<dt>専門分野</dt><dd>{p.field}</dd></dl>"
        + section("研究テーマ", f"<p>{p.field}の基礎理論と、その応用について研究しています。</p>")
        + section(
            "略歴", items([f"{p.year}年 東雲大学大学院 博士課程修了", f"{p.year + 2}年 着任"])
        )
        + section("所属学会", "<p>雲雀野情報学会</p>")
    )


def _papers(p: _Person) -> str:
    return items(
        f"{p.name}：{p.field}の{topic}，雲雀野情報学会論文誌，{year}年"
        for year, topic in enumerate(("展望", "高速化", "評価手法"), p.year)
    )


def _profile(p: _Person) -> dict[str, str]:
    return {p.path: _page(p.name, _introduction(p) + section("主な論文", _papers(p)))}


def _own_site(p: _Person) -> dict[str, str]:
    menu = {p.path: "トップ", f"{p.path}papers.html": "研究業績", f"{p.path}class.html": "担当授業"}
    bodies = {
        f"{p.name}のホームページ": _introduction(p),
        f"研究業績 - {p.name}": _papers(p),
        f"担当授業 - {p.name}": items([f"{p.field}（前期・火曜二限）", "演習（後期）"]),
    }
    return {
        path: page("ja", title, f"<h1>{title}</h1>{body}", menu)
        for path, (title, body) in zip(menu, bodies.items(), strict=True)
    }


def _look_alike(p: _Person) -> dict[str, str]:
    body = (
        f'<p>講師は<a href="{p.path}">{p.name}</a> {p.position}です。</p>'
        "<p>日時：六月八日 午後二時　会場：第一講義室　参加費：無料　申込は不要です。</p>"
    )
    return {f"/news/{p.year}.html": _page(f"{p.field}の公開講座を開催します", body)}
