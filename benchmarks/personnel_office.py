"""Retypes names as a personnel office would. It shares no code with the matching."""

import re
import unicodedata

from pypinyin import lazy_pinyin

COLUMNS = ["Name", "Surname", "Given name", "Institution"]
# Model-labelled from the hosts' names. The other groups' lines name no institution.
INSTITUTIONS = {
    "nankai": ["Nankai University", "南开大学", "nankai.edu.cn"],
    "engineering.buffalo.edu": ["University at Buffalo", "buffalo.edu"],
    "engineering.yale.edu": ["Yale University", "YALE UNIV", "yale.edu"],
    "cst.nuc.edu.cn": ["North University of China", "中北大学", "nuc.edu.cn"],
    "ahu-vcis.github.io": ["Anhui University", "安徽大学"],
    "mlfelab-skku.github.io": ["Sungkyunkwan University", "성균관대학교"],
    "dmcpatrimonio.github.io": ["Universidade de Brasília", "UnB"],
    "idl.fh-potsdam.de": ["Fachhochschule Potsdam", "fh-potsdam.de"],
    "lorraine": ["Université de Lorraine", "University of Lorraine"],
    "bupt-pris-727.github.io": ["北京邮电大学", "BUPT"],
}
PARTICLES = {"de", "da", "do", "dos", "das", "del", "van", "von", "le", "la", "st."}
# pypinyin reads these as the common words that they also are.
FAMILIES = {"曾": "zeng", "单": "shan", "解": "xie", "仇": "qiu", "朴": "piao", "查": "zha"}


def institution_of(page, draw):
    # The group `nankai` also has hosts of other universities.
    is_stray = page["group"] == "nankai" and "nankai.edu.cn" not in page["url"]
    return "" if is_stray else draw.choice(INSTITUTIONS.get(page["group"], [""]))


def plain(name):
    """Equal for one name in any order, case and accents."""
    return "".join(sorted(re.sub(r"\W", "", unaccented(name).lower())))


def unaccented(text):
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", bare).replace("ß", "ss")


def is_unspaced(name):
    return bool(re.search("[\u3400-\ud7a3]", name))


def divided(name):
    """The family name and the given names, as a clerk would guess them."""
    name = re.sub(r"\s*[(（].*?[)）]", "", name)
    if is_unspaced(name):
        letters = re.sub("[^\u3400-\ud7a3]", "", name)
        return letters[:1], letters[1:]
    if "," in name:
        return tuple(part.strip() for part in name.split(",", 1))
    words = name.split()
    capitals = [word for word in words if word.isupper() and len(word.strip(".")) > 1]
    if 0 < len(capitals) < len(words):
        return " ".join(capitals).title(), " ".join(w for w in words if w not in capitals)
    cut = len(words) - (2 if len(words) > 3 else 1)
    while cut > 1 and words[cut - 1].lower() in PARTICLES:
        cut -= 1
    return " ".join(words[cut:]), " ".join(words[:cut])


def absent_name(name, others, taken, draw):
    """The family name of someone present with the given name of another: a near miss."""
    alike = [each for each in others if is_unspaced(each) == is_unspaced(name)]
    given_names = [divided(each)[1] for each in alike]
    spare = ["志远", "思琪"] if is_unspaced(name) else ["Imogen", "Tobias"]
    family = divided(name)[0]
    for given in [*draw.sample(given_names, len(given_names)), *spare]:
        made = family + given if is_unspaced(name) else f"{given} {family}"
        if given and plain(made) not in taken:
            taken.add(plain(made))
            return made
    raise ValueError(f"No name is left for {family}.")


def retyped(name, draw):
    family, given = divided(name)
    if is_unspaced(name):
        if family >= "\uac00" or draw.random() > 0.3:
            forms = [family + given, f"{family}　{given}"]
            if draw.random() < 0.3:
                return {"Surname": family, "Given name": given}
            return {"Name": draw.choice(forms)}
        family = FAMILIES.get(family, lazy_pinyin(family)[0]).replace("v", "u").title()
        given = draw.choice(["", "", "", "-", " "]).join(lazy_pinyin(given)).title()
    elif draw.random() < 0.1:
        given = " ".join(f"{word[0]}." for word in given.split() if word not in PARTICLES)
    elif given and draw.random() < 0.3:
        first, *middle = given.split()
        initials = [f"{word[0]}." for word in middle if word not in PARTICLES]
        given = " ".join([first, *draw.choice([[], initials])])
    if draw.random() < 0.5:
        umlauts = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"} if draw.random() < 0.5 else {})
        family, given = (unaccented(part.translate(umlauts)) for part in (family, given))
    if (capitals := draw.random()) < 0.4:
        family, given = family.upper(), given.upper() if capitals < 0.2 else given
    if draw.random() < 0.3:
        return {"Surname": family, "Given name": given}
    form = draw.choice(["{0}, {1}", "{0}, {1}", "{1} {0}", "{0} {1}"]).format(family, given)
    titled = draw.choice(["Dr. {}", "Prof. {}", "Prof. Dr. {}", "{}, PhD"])
    return {"Name": titled.format(form) if draw.random() < 0.2 else form}
