"""The campus's German site. Every person and place in it is invented."""

from typing import NamedTuple

from homepager.demo.markup import items, links, page, section

_UNIVERSITY = "Universität Lerchenau"
_MENU = {"/": "Startseite", "/personen/": "Personen", "/lehre/": "Lehre"}


class _Person(NamedTuple):
    title: str
    name: str
    position: str
    field: str
    year: int

    @property
    def login(self) -> str:
        return self.name.split()[-1].lower()

    @property
    def path(self) -> str:
        return f"/personen/{self.login}.html"


_PEOPLE = (
    _Person("Prof. Dr.-Ing.", "Henrike Tannhof", "Professorin", "Verteilte Systeme", 2000),
    _Person("PD Dr.", "Jost Ellerbrake", "Privatdozent", "Bildverarbeitung", 2009),
    _Person("Dr. rer. nat.", "Maren von Uhlenried", "Akademische Rätin", "Datenbanken", 2014),
    _Person("Dr.", "Timo Wendeborn", "Wissenschaftlicher Mitarbeiter", "Kryptographie", 2021),
)


def pages() -> dict[str, str]:
    courses = {f"/lehre/{p.year}.html": p for p in _PEOPLE}
    site = {
        "/": _page("Institut für Informatik", "<p>Wir bieten vier Studiengänge an.</p>"),
        "/personen/": _page("Personen", links({p.path: f"{p.title} {p.name}" for p in _PEOPLE})),
        "/lehre/": _page("Lehre", links({path: p.field for path, p in courses.items()})),
    }
    site |= {p.path: _profile(p) for p in _PEOPLE}
    return site | {path: _look_alike(p) for path, p in courses.items()}


def _page(title: str, body: str) -> str:
    return page("de", f"{title} | {_UNIVERSITY}", f"<h1>{title}</h1>{body}", _MENU)


def _profile(p: _Person) -> str:
    contact = (
        f"Raum {p.year % 100 + 200}",
        "Sprechstunde: dienstags nach Vereinbarung",
        f'E-Mail: <a href="mailto:{p.login}@lerchenau.example">{p.login}@lerchenau.example</a>',
    )
    life = (f"{p.year} Promotion an der Universität Ostermark", f"seit {p.year + 2} in Lerchenau")
    papers = (
        f"{p.name}: {p.field} {topic}. Lerchenauer Berichte, {year}."
        for year, topic in enumerate(("im Überblick", "in der Praxis", "im Vergleich"), p.year)
    )
    return _page(
        f"{p.title} {p.name}",
        f"<p>{p.position}</p><p>Institut für Informatik, {_UNIVERSITY}</p>{items(contact)}"
        + section("Forschungsschwerpunkte", f"<p>Ich forsche im Gebiet {p.field}.</p>")
        + section("Werdegang", items(life))
        + section("Publikationen", items(papers)),
    )


def _look_alike(p: _Person) -> str:
    body = (
        f'<p>Die Vorlesung hält <a href="{p.path}">{p.title} {p.name}</a>. Die Übungen beginnen '
        "in der zweiten Woche, und die Klausur findet im Februar statt.</p>"
    )
    return _page(f"Vorlesung {p.field}", body)
