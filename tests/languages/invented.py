"""Invented departments in languages that the model was not trained on."""

from homepager.demo.markup import items, links, page, section

ITALIANS = {
    "Prof.ssa Ornella Valbruna": "Professoressa ordinaria",
    "Prof. Ettore Della Rovella": "Professore associato",
    "Dott.ssa Ilaria Montefiorito": "Ricercatrice",
    "Dott. Saverio Calvenzi": "Ricercatore",
    "Prof. Tancredi Borgonuovi": "Professore ordinario",
}
_FIELDS = ("basi di dati", "reti neurali", "crittografia", "robotica", "calcolo parallelo")


def italian_department():
    def shown(title, body):
        menu = {"/": "Inizio", "/docenti/": "Docenti", "/corsi/": "Corsi"}
        return page("it", f"{title} | Università di Valdoria", f"<h1>{title}</h1>{body}", menu)

    people, courses = {}, {}
    for year, ((name, rank), field) in enumerate(zip(ITALIANS.items(), _FIELDS, strict=True), 2001):
        login = name.split()[-1].lower()
        people[f"/docenti/{login}.html"] = shown(
            name,
            f"<p>{rank}</p><p>Dipartimento di Informatica, Università di Valdoria</p>"
            + items([f"Stanza {year - 1900}", f"E-mail: {login}@valdoria.example"])
            + section("Interessi di ricerca", f"<p>Mi occupo di {field} e delle sue basi.</p>")
            + section("Biografia", f"<p>Ho conseguito il dottorato nel {year}, e insegno qui.</p>")
            + section("Pubblicazioni", items([f"Una rassegna su {field}, {year + 3}."])),
        )
        courses[f"/corsi/{year}.html"] = shown(
            f"Corso di {field}",
            f"<p>Le lezioni di {field} si tengono il lunedì, e l'esame è scritto e orale.</p>",
        )
    return (
        people
        | courses
        | {
            "/": shown(
                "Il dipartimento", "<p>Il nostro dipartimento offre tre corsi di laurea.</p>"
            ),
            "/docenti/": shown("Docenti", links(dict(zip(people, ITALIANS, strict=True)))),
            "/corsi/": shown("Corsi", links(dict(zip(courses, _FIELDS, strict=True)))),
        }
    )


KOREANS = {"한도윤": "교수", "서예린": "부교수", "문지후": "조교수"}


def korean_department():
    def shown(title, body):
        menu = {"/": "홈", "/professor/": "교수진", "/notice.html": "공지사항"}
        return page("ko", f"{title} | 누리봄대학교", f"<h1>{title}</h1>{body}", menu)

    people = {
        f"/professor/{year}.html": shown(
            f"{name} {rank}",
            items(["누리봄대학교 컴퓨터공학과", f"연구실: 공학관 {year - 1700}호", "이메일"])
            + section("연구분야", "<p>분산 시스템과 그 응용을 연구합니다.</p>")
            + section("학력", items([f"{year} 가람대학교 공학박사"]))
            + section("주요 논문", items([f"분산 시스템의 성능 평가, {year + 2}"])),
        )
        for year, (name, rank) in enumerate(KOREANS.items(), 2005)
    }
    return people | {
        "/": shown("학과 소개", "<p>우리 학과는 미래를 이끌 인재를 기릅니다.</p>"),
        "/professor/": shown("교수진", links(dict(zip(people, KOREANS, strict=True)))),
        "/notice.html": shown("공지사항", "<p>수강 신청은 이월에 시작합니다.</p>"),
    }
