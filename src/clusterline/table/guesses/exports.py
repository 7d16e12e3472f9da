"""Columns that survey tools add for their own books, and survey weights."""

import re

import numpy as np

from clusterline.table.guesses.looks import AN_ID, Look, Role

# Per tool, with spaces removed: the names that give it away, how many of them must occur, and its other columns.
_TOOLS = {
    "Qualtrics": (
        r"responseid|recordeddate|distributionchannel|userlanguage|durationinseconds|externalreference"
        r"|location(latitude|longitude)|recipient(lastname|firstname|email)",
        2,
        r"startdate|enddate|status|responsetype|ipaddress|progress|finished|externaldatareference|q(recaptcha|relevantid"
        r"|ballotbox|totalduration|url|language|datapolicy|terminate).*|.*(firstclick|lastclick|pagesubmit|clickcount)"
        r"|.+(browser|operatingsystem|resolution)|.*displayorder.*|fl\d+do.*",
    ),
    "SurveyMonkey": (
        r"respondentid|collectorid|customdata\d*|custom\d",
        2,
        r"startdate|enddate|date(created|modified)",
    ),
    "REDCap": (
        r"redcap.+|repeat(instrument|instance)|eventname|dataaccessgroup|surveyidentifier|surveytimestamp",
        1,
        r".*complete\d*|.+timestamp",
    ),
    "LimeSurvey": (
        r"submitdate|lastpage|startlanguage|datesubmitted|datelastaction",
        2,
        r"seed|token|startdate|datestarted|datestamp|ipaddr|refurl|interviewtime|totaltime|grouptime.*|questiontime.*",
    ),
    "KoboToolbox": (
        r"submissiontime|validationstatus|submittedby|metainstanceid",
        2,
        r"start|end|today|deviceid|uuid|status|notes|tags|index|version",
    ),
}
_WEIGHT = r"(weights?|wg?h?ts?|gewicht(ung)?|poids|pesos?|gewichtungsfaktor)"
_SURVEY_WEIGHT = re.compile(
    rf"(.* )?(survey|sampling|design|post ?strat\w*|rak(e|ed|ing)|calibrat\w+|population|respondent|analysis) {_WEIGHT}"
    r"|pweight|fnlwgt|pspwght|anweight|wt(int|mec)\dyr|wtss\w*|perwt|ponderacion|ponderador|ponderation|weighting"
    r"|gewichtung(sfaktor)?|hochrechnungsfaktor|factor (de )?expansion|peso (amostral|muestral|campionario)"
)
_WEIGHT_IN_SURVEY = re.compile(rf"(final|sample|person|household|hh|case|base) {_WEIGHT}")
_ANY_WEIGHT = re.compile(rf"(.* )?\w{{0,5}}{_WEIGHT}\d*( .*)?|w")


def bookkeeping(looks: dict[int, Look]) -> dict[int, Role]:
    """Words such as `status` and `progress` are real data, except among a tool's other columns."""
    titles = {j: look.title.replace(" ", "") for j, look in looks.items()}
    roles: dict[int, Role] = {}
    for tool, (telling, needed, others) in _TOOLS.items():
        found = [j for j, title in titles.items() if re.fullmatch(telling, title)]
        # REDCap ends each form with a column of 0, 1 or 2, and names a tick box with three underscores.
        by_forms = tool == "REDCap" and ("recordid" in titles.values() or any("___" in looks[j].name for j in looks))
        if len(found) >= needed or by_forms:
            found += [j for j, title in titles.items() if re.fullmatch(others, title)]
            roles |= dict.fromkeys(found, Role("ignore", f"bookkeeping of {tool}"))
            roles |= {j: AN_ID for j in found if titles[j] in ("responseid", "respondentid")}
    return roles


def survey_weights(looks: list[Look], is_survey: bool) -> list[int]:
    """Among number columns. A mere `weight` is a body's, unless it averages about 1 as survey weights do."""
    named, unnamed = [], []
    for look in looks:
        if look.levels[0] < 0:
            continue
        off = np.inf if look.whole else abs(look.known.mean() - 1)
        by_name = _SURVEY_WEIGHT.fullmatch(look.title) or (is_survey and _WEIGHT_IN_SURVEY.fullmatch(look.title))
        # Part of a weighted sample averages 1 only to within its standard error.
        leeway = 0.5 if is_survey else np.clip(2 * look.known.std() / len(look.known) ** 0.5, 0.03, 0.1)
        if by_name or (off < leeway and _ANY_WEIGHT.fullmatch(look.title)):
            named.append(look.j)
        elif off < 2e-4 and len(look.known) >= 100 and look.levels[0] > 0 and look.known.std() > 0.1:
            unnamed.append(look.j)
    return named or (unnamed if len(unnamed) == 1 and len(looks) < 200 else [])
