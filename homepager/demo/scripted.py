"""The campus's site that scripts build. Every person and place in it is invented.

With no browser, the sitemap still leads to the profiles, and their markup says whose they are.
"""

import json

from homepager.demo.english import Researcher
from homepager.demo.markup import page

_PLACE = "Department of Physics, Larkfield University"
_MENU = {"/": "Home", "/people/": "People"}
_PEOPLE = (
    Researcher("Helena Fairbrook", "Professor", "quantum optics", 1999),
    Researcher("Marcus Elderfield", "Associate Professor", "plasma physics", 2007),
    Researcher("Leila Ravensworth", "Senior Lecturer", "soft matter", 2013),
    Researcher("Oliver Penhallow", "Research Fellow", "stellar evolution", 2020),
)

_SCRIPT = """
function add(parent, tag, text = "") {
  const child = parent.appendChild(document.createElement(tag));
  child.textContent = text;
  return child;
}

function showList(main, people) {
  add(main, "h1", "People");
  const list = add(main, "ul");
  for (const { name, position, path } of people) {
    add(add(list, "li"), "a", `${name}, ${position}`).href = path;
  }
}

function showProfile(main, { name, position, affiliation, sections }) {
  add(main, "h1", name);
  add(main, "p", position);
  add(main, "p", affiliation);
  for (const [heading, lines] of Object.entries(sections)) {
    add(main, "h2", heading);
    const list = add(main, "ul");
    for (const line of lines) add(list, "li", line);
  }
}

fetch("/people.json").then((response) => response.json()).then((people) => {
  const main = document.querySelector("main");
  const person = people.find((each) => each.path === location.pathname);
  if (person) showProfile(main, person);
  else showList(main, people);
});
"""


def pages(origin: str) -> dict[str, str]:
    """A sitemap needs the `origin`, since its URLs are absolute."""
    welcome = "<h1>Department of Physics</h1><p>We offer degrees in physics and astronomy.</p>"
    listed = "".join(f"<url><loc>{origin}{p.path}</loc></url>" for p in _PEOPLE)
    return {
        "/": page("en", _PLACE, welcome, _MENU),
        "/people/": _shell("People"),
        "/people.js": _SCRIPT,
        "/people.json": json.dumps([_record(p) for p in _PEOPLE]),
        "/sitemap.xml": (
            f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{listed}</urlset>'
        ),
    } | {p.path: _shell(p.name, _markup(p)) for p in _PEOPLE}


def _shell(title: str, markup: str = "") -> str:
    body = f'{markup}<script src="/people.js"></script>'
    return page("en", f"{title} | Larkfield University", body, _MENU)


def _email(p: Researcher) -> str:
    return f"{p.login}@larkfield.example"


def _biography(p: Researcher) -> str:
    return (
        f"Dr {p.name} received a PhD in Physics from Eastmere University in {p.year}, "
        f"and leads Larkfield's research on {p.field}."
    )


def _record(p: Researcher) -> dict[str, object]:
    papers = [
        f"{p.name} and others. {topic} {p.field}. Larkfield Journal of Physics, {year}."
        for year, topic in enumerate(("A review of", "Measurements in", "Models of"), p.year + 1)
    ]
    return {
        "name": p.name,
        "path": p.path,
        "position": p.position,
        "affiliation": _PLACE,
        "sections": {
            "Contact": [f"Email: {_email(p)}"],
            "Biography": [_biography(p)],
            "Research interests": [p.field.capitalize()],
            "Selected publications": papers,
        },
    }


def _markup(p: Researcher) -> str:
    person = {
        "@context": "https://schema.org",
        "@type": "Person",
        "name": p.name,
        "jobTitle": p.position,
        "affiliation": {"@type": "Organization", "name": _PLACE},
        "email": _email(p),
        "description": _biography(p),
        "knowsAbout": [p.field.capitalize()],
    }
    return f'<script type="application/ld+json">{json.dumps(person)}</script>'
