"""What each column of a sheet holds, going by its heading."""

import re
from typing import NamedTuple

from lapel.contacts.words import romanise
from lapel.locales.en import labels


class Column(NamedTuple):
    kind: str = ""
    """A field of `Card`; or "phone", "label", "extension" or "country"; or nothing of use."""
    labels: tuple[str, ...] = ()
    slot: str = ""
    """Pairs "Phone 2 - Label" with "Phone 2 - Value"."""
    doubtful: bool = False
    """Such as "Home" or "Client name": it counts only if the rest of the sheet bears it out."""


def _table(groups: dict[str, str]) -> dict[str, str]:
    return {word: meaning for meaning, words in groups.items() for word in words.split()}


_FIELDS = _table(
    {
        "name": """name names fullname displayname contact contacts contactname person who
            anzeigename nom nomcomplet nombre nombrecompleto nome naam""",
        "given": "firstname first givenname given forename fname vorname prenom voornaam",
        "middle": "middlename middle additionalname weiterevornamen",
        "family": """lastname last familyname surname lname nachname nomdefamille apellido
            apellidos cognome sobrenome achternaam""",
        "title": "title nameprefix prefix salutation anrede",
        "suffix": "suffix namesuffix",
        "organization": """company companyname organization organisation organizationname org
            organisationname organization1name employer businessname firma societe empresa""",
        "nickname": "nickname nicknames nick alias shortname spitzname surnom apodo",
        "pronunciation": """pronunciation pronounced phoneticname phoneticfirstname yominame
            phoneticmiddlename phoneticlastname givennameyomi additionalnameyomi familynameyomi
            givenyomi surnameyomi""",
        "label": "label type phonetype phonelabel numbertype",
        "extension": "ext extension phoneextension phoneext",
        "country": "countrycode dialcode diallingcode dialingcode",
    }
)
_PHONE = {
    "phone",
    "phones",
    "telephone",
    "tel",
    "ph",
    "telefon",
    "telefono",
    "telefone",
    "telefoon",
}
_PHONE |= {"phonenumber", "telefonnummer", "rufnummer"}
_NUMBER = {"number", "numbers", "no", "nr", "num", "nummer", "numero", "contact"}


def column(heading: str) -> Column:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z0-9])|[_/.#()]", " ", heading)
    words = romanise(spaced).split()
    if kind := _FIELDS.get("".join(words)):
        return Column(kind)
    if len(words) == 2 and words[1] == "name":
        return Column("name", doubtful=True)
    slot = "".join(word for word in words if word.isdigit())
    words = [word for word in words if not word.isdigit()]
    if not _PHONE.isdisjoint(words[:1]) and words[1:] in (["type"], ["label"], ["value"]):
        return Column("phone" if words[1] == "value" else "label", slot=slot)

    meanings = labels.HEADING_KINDS | labels.HEADING_PLACES
    standard = tuple(meanings[word] for word in words if word in meanings)
    known = _PHONE | _NUMBER | labels.HEADING_IGNORED | meanings.keys()
    own = tuple(word for word in words if word not in known)
    if any(word in _PHONE or word in labels.HEADING_KINDS for word in words):
        return Column("phone", standard + own, slot, doubtful=bool(own))
    if words and not own:
        return Column("phone", standard, slot, doubtful=True)
    return Column()
