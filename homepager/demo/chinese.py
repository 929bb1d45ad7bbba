"""The campus's Chinese site. Every person and place in it is invented."""

from typing import NamedTuple

from homepager.demo.markup import items, links, page, section

_SCHOOL = "云岫大学计算机学院"
_MENU = {"/": "首页", "/szdw.htm": "师资队伍", "/xwdt.htm": "新闻动态", "/zsxx.htm": "招生信息"}


class _Person(NamedTuple):
    name: str
    position: str
    field: str
    year: int

    @property
    def path(self) -> str:
        return f"/info/1012/{self.year}.htm"


_PEOPLE = (
    _Person("沈砚秋", "教授", "分布式系统", 2001),
    _Person("顾星澜", "副教授", "计算机视觉", 2011),
    _Person("陆蘅", "讲师", "信息检索", 2019),
    _Person("欧阳知微", "副研究员", "程序验证", 2015),
)


def pages() -> dict[str, str]:
    news = {f"/info/1031/{p.year}.htm": p for p in _PEOPLE}
    site = {
        "/": _page("学院概况", "<p>学院设有三个本科专业，致力于培养计算机领域的人才。</p>"),
        "/szdw.htm": _page("师资队伍", links({p.path: p.name for p in _PEOPLE})),
        "/xwdt.htm": _page("新闻动态", links({path: _headline(p) for path, p in news.items()})),
        "/zsxx.htm": _page("招生信息", "<p>报名时间为每年十月，详见招生简章。</p>"),
    }
    site |= {p.path: _profile(p) for p in _PEOPLE}
    return site | {path: _look_alike(p) for path, p in news.items()}


def _page(title: str, body: str) -> str:
    return page("zh-CN", f"{title}-{_SCHOOL}", f"<h1>{title}</h1>{body}", _MENU)


def _profile(p: _Person) -> str:
    facts = (f"职称：{p.position}", f"办公室：信息楼{p.year % 100 + 300}室", f"研究方向：{p.field}")
    life = f"{p.name}，{_SCHOOL}{p.position}，硕士生导师。"
    life += f"{p.year}年获东篱大学博士学位，主要从事{p.field}的研究。"
    papers = (
        f"{p.name}. {p.field}的{topic}. 云岫学报, {year}."
        for year, topic in enumerate(("研究进展", "加速方法", "评价体系"), p.year)
    )
    return _page(
        p.name,
        items(facts)
        + section("个人简介", f"<p>{life}</p>")
        + section("讲授课程", f"<p>{p.field}导论</p>")
        + section("代表性论文", items(papers)),
    )


def _headline(p: _Person) -> str:
    return f"我院举办{p.field}学术讲座"


def _look_alike(p: _Person) -> str:
    body = (
        f'<p>来源：学院办公室</p><p>近日，<a href="{p.path}">{p.name}</a>{p.position}'
        "为全院师生作了报告，八十余人参加了本次讲座。</p>"
    )
    return _page(_headline(p), body)
