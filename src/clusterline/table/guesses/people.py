"""People's names and contact details, which must reach neither the clusters nor the report."""

import re

from clusterline.table.guesses.looks import Look, Role

_OWNER = (
    r"(?:your|full|patient|respondent|participant|customer|client|contact|student|employee|recipient|user|member|person"
    r"|doctor|physician|nurse|interviewer|teacher|manager|owner|parent|child|mother|father)(?: s)?"
)
_PART = r"(?:first|last|given|family|middle|maiden|sur|fore|nick|f|l|vor|nach|familien|voor|achter|for|efter)"
_PERSON = re.compile(
    rf"(.* )?({_PART} ?(names?|naam|namn|navn)|{_OWNER} ?name|initials|prenom|apellidos?|cognome|sobrenome)( \d)?"
    r"|(ihr |votre |su )?(name|nom|nombre|nome|naam|navn|namn)( complet[oa]?| de famille)?"
    r"|imie|nazwisko|имя|фамилия|фио|姓名|氏名"
)
_CONTACT = re.compile(
    r"(.* )?(e ?mail|courriel|correo|(tele|cell ?)?phone|tel|mobile?|fax|telefo+n[oe]?|telefonnummer|handy"
    r"|address|ipaddress|street|adresse|anschrift|strasse|direccion|indirizzo|endereco"
    r"|zip|zipcode|postcode|postal code|code postal|codigo postal|plz|postleitzahl|ssn|iban|passport)"
    r"( (code|number|no|nr|address|line|electronico))?( \d)?"
)
_EMAIL = r"[^@\s]+@[^@\s]+\.\w+"
_IP_ADDRESS = r"(?!\d+(\.\d{3}){3}$)\d{1,3}(\.\d{1,3}){3}|([0-9a-f]{0,4}:){4,7}[0-9a-f]{0,4}"
_PHONE = r"(\+\d{1,3}[ -]?(\(0?\d*\) ?)?|\(\d{2,5}\) ?|0\d{1,4}[ /-])\d([ -]?\d){6,12}|\d{3}[-.]\d{2,3}[-.]\d{4}"
_CONTACT_CELL = re.compile(f"{_EMAIL}|{_IP_ADDRESS}|{_PHONE}")
_TITLED = re.compile(r"(.*, )?(Mr|Mrs|Ms|Miss|Dr|Prof|Herr|Frau|Mme|Sra?)\.? [^\W\d_a-z].*")
FEWEST_UNTITLED = 15  # fewer different names than this may as well be teams or shops

A_NAME = Role("ignore", "a name")
A_CONTACT = Role("ignore", "contact details")


def personal_role(look: Look, distinct: int) -> Role | None:
    if look.numeric:
        # Hours on the phone, or how often one writes email, are small numbers.
        return A_CONTACT if _CONTACT.fullmatch(look.title) and distinct > 5 and look.levels[0] >= 500 else None
    varied = distinct > min(5, len(look.present) / 2)
    if (_PERSON.fullmatch(look.title) and (varied or len(look.title) > 6)) or look.share_matching(_TITLED) > 0.5:
        return A_NAME if distinct > 2 or len(look.present) <= 2 else None
    if distinct >= FEWEST_UNTITLED and sum(map(_is_full_name, look.sample)) > 0.9 * len(look.sample):
        return Role("ignore", "looks like people's names")
    many = distinct > min(12, len(look.present) / 2)
    if (_CONTACT.fullmatch(look.title) and many) or look.share_matching(_CONTACT_CELL) > 0.5:
        return A_CONTACT
    return None


def _is_full_name(text: str) -> bool:
    words = text.split()
    in_letters = re.fullmatch(r"([^\W\d_]|[-' .])+", text[:100]) is not None
    return 2 <= len(words) <= 4 and in_letters and words[0].istitle() and words[-1][0].isupper()
