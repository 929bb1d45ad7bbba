"""Words that tell a name from the other phrases at the top of a page."""

import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Lower-case parts of a surname.
PARTICLES = _words(
    "al bin binti da das de del della den der di do dos du el la le ten ter van ven von y"
)

# Words that are also common names (Young, Page, Park, Hall, Law, An, He, So) are left out.
NOT_IN_NAMES = _words(
    """
    about abstract academic academy access activities address adjunct admin administrator advanced
    advisor affiliate agents algebra algorithms all also alumni alumnus am analysis analyst and any
    applied archive are area areas articles artificial arts assistant associate at author authors
    avenue awards bachelor background been big bio biography biology blog board book books brain
    brief building business by calendar campus can cancer candidate career center centre chair
    chemistry class classes click climate cloud club code cognitive collaborators college committee
    community company computer computing conference construction contact content contents control
    cookie cool copyright course courses cs current curriculum cv dark data database dear deep
    default degree department dept design details developer digital director directory discrete
    distinguished distributed doctoral document dont download downloads dynamics earth ecology
    economics economist editor email emerita emeritus energy engineer engineering english error
    events experience expertise facebook faculty favorite favourite featured fellow finance first
    focus follow for former found frame from full gallery general geometry github global goal goals
    google grad graduate grants graph group guest has have health hello here hi highlights history
    hobbies home homepage honors honours hours how human if image inc index info informatics
    institut institute intelligence interest interests intern into introduction investigator is it
    its japanese job join journal just keywords lab laboratory labs language languages latest leader
    learning lecture lecturer lectures library life linear link linkedin links list login logo
    machine mail main manager map masters materials math mathematics me media medical medicine meet
    member members menu method methods misc miscellaneous mission mobile mode model modeling
    modelling models molecular more moved music my name national natural network networks neural new
    news next not notes of off office official online only open optimal orcid other our out outreach
    over overview pages paper papers past people permanent personal phd philosophy phone photo
    photos physics picture please policy portal portfolio post postdoc postdoctoral posts powered
    present press previous principal print privacy prof professor profile profiles program
    programming project projects public quantum quick recent related research researcher researchers
    researchmap resources resume review robot robotics room scholar school science sciences
    scientist search second security selected seminar senior service services share sidebar sign
    signal site skills skip social society software some space staff state statistics student
    students studies studio study stuff subgroup subscribe summary supervisor support system systems
    table talks teaching team tech thank thanks that theme theory there these thesis they thing
    things third this those title toggle tools top topics twitter uc under undergraduate unit univ
    universidad universitat universite university untitled up upcoming updated updates useful
    version very view vision visit visiting visitor visual vita vitae was we web webpage website
    welcome were what when where who why with wordpress work working works workshop world www year
    years your
    """
)
# Endings of abstract nouns and adjectives, which no list could hold all of.
COMMON_ENDING = re.compile(
    r"(?:olog(?:y|ies|ist)|graphy)$|...(?:tions?|ssions?|[mnt]ics|[ep]ments?|ical|ional|ental"
    r"|ilit(?:y|ies)|[rsvx]ity|ship|ative|ctive|ized|izing|ated|ating|[ac]tures?|sciences?)$"
)

# Japanese roles and honorifics that stand next to a name.
JAPANESE_POSITION = (
    r"(?:特任|特命|特定|特別|客員|名誉|招聘|招へい|非常勤|専任|常勤|主任|上級|上席|主席|主幹|"
    r"協力|学術|博士|テニュアトラック|卓越|連携|兼任|外来|訪問|技術)*"
    r"(?:准教授|助教授|教授|講師|助教|助手|研究員|研究官|技術職員|技術補佐員|ポスドク|"
    r"チームリーダー|グループリーダー|ユニットリーダー|大学院生|(?:博士|修士)(?:前期|後期)?課程)"
)
NOT_IN_JAPANESE_NAMES = re.compile(
    r"研究|大学|学部|学科|学院|学会|教室|講座|専攻|紹介|業績|経歴|略歴|学歴|職歴|所属|連絡|情報|"
    r"論文|講義|日本|英語|氏名|名前|教員|教授|講師|助教|博士|修士|一覧|分野|専門|更新|目次|"
    r"[県市区町駅賞室館的学]$|ページ|ホーム|サイト|センター|ラボ|プロ|メンバ|リンク|ニュース"
)

ENGLISH_POSITION = (
    r"(?:(?:tenure[- ]track|tenured|full|assistant|associate|adjunct|affiliated?|visiting|senior|"
    r"junior|principal|distinguished|chancellor['’]s|emeritus|emerita|honorary|clinical|research|"
    r"teaching|project|staff|chief|guest|specially[- ]appointed|post-? ?doc(?:toral)?|graduate|"
    r"undergraduate|doctoral|ph\.? ?d\.?|dphil|master['’]?s?|m\.?sc?\.?|software) )*"
    r"(?:professor(?: emerit(?:us|a))?|lecturer|researcher|scientist|fellow|instructor|postdoc"
    r"|(?<=research )(?:associate|assistant|engineer)|(?<=doctoral )(?:associate|scholar)"
    r"|(?<=\S )(?:student|candidate)|principal investigator)"
)
