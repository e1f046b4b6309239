"""Words in contact names other than the names themselves: titles, relatives and common nouns."""

import re

from lapel.core.phrases import synonyms, vocabulary

from . import labels

ABBREVIATIONS = synonyms(
    """dr doctor doc, mr mister, mrs missus misses missis, ms miss miz, prof professor,
    rev reverend, st saint, jr junior jnr, sr senior snr, capt captain, sgt sergeant,
    co company, corp corporation, inc incorporated, ltd limited, dept department, center centre"""
)
TITLES = vocabulary("dr mr mrs ms mx prof rev capt sgt sir dame coach pastor rabbi nurse officer")
SUFFIXES = vocabulary("jr sr ii iii iv phd md dds esq")
LEGAL_FORMS = vocabulary("co corp inc ltd llc llp plc gmbh ag sa bv pty group")
PARTICLES = vocabulary("de la del van von der al el bin")
CONNECTORS = vocabulary("from at of with")
"""These start a note on a name: "Sam from the gym"."""
STOP_WORDS = vocabulary("the and")
POSSESSIVE_PRONOUNS = vocabulary("my our")
"""Dropped only before a relative or a generic word, since My is a Vietnamese name."""
POSSESSIVE = re.compile(r"(.+)'s|(.+s)'")
"""The one group that matches is the owner."""
INTRODUCTION = re.compile(r"^my (?:friend|buddy|mate|colleague|coworker) (?=\w)")

RELATIVES = synonyms(
    """mother mom mum mommy mummy mama momma mamma mam mammy ma,
    father dad daddy papa pa pop pops poppa,
    grandmother grandma granny grannie gran grandmom grandmum gramma grammy nana nanna nan,
    grandfather grandpa granddad grandad gramps grampa grandpop,
    wife wifey, husband hubby, sister sis, brother bro, aunt auntie aunty, uncle, cousin, son,
    daughter, niece, nephew, parents folks, girlfriend gf, boyfriend bf, partner, fiance fiancee,
    stepmother stepmom stepmum, stepfather stepdad, motherinlaw mominlaw muminlaw,
    fatherinlaw dadinlaw, sisterinlaw, brotherinlaw, soninlaw, daughterinlaw"""
)
PARENTS = vocabulary("mother father")
GAP_IN_RELATIVE = re.compile(
    r"[ -](?=in[ -]?law\b)|(?<=[ -]in)[ -](?=law\b)|(?:(?<=\bstep)|(?<=\bgrand))[ -](?=[mfdp][aou])"
)
"""Removed, so that "mother-in-law" and "step dad" are one word each."""
ALSO_NAMES = vocabulary("ma pa mam pop son nan nana nanna gran")
"""Relatives that are also somebody's given name or surname."""
ALSO_TITLES = vocabulary("mother father mama mamma papa sister brother")
"""Relatives that also start the names of clergy and restaurants."""
FORMS_OF_ADDRESS = TITLES.union(RELATIVES)
"""Words that may come before a given name."""

GENERIC = (
    labels.IN_NAMES
    | PARTICLES
    | TITLES
    | SUFFIXES
    | LEGAL_FORMS
    | vocabulary(
        """a an in on to for it me you him her them us back up again now all everyone someone
        st house main front desk reception line help support
        service services customer care emergency voicemail family friend boss manager assistant
        neighbor neighbour landlord babysitter nanny teacher school college university daycare
        bank insurance credit union hospital clinic medical health dental dentist vet pharmacy
        pizza restaurant cafe coffee bar grill hotel shop store market salon gym club
        taxi cab car auto garage mechanic repair plumber plumbing electric electrician
        cleaner lawyer police fire city county national center dept lady big"""
    )
)
"""Words that are in too many names, or too many sentences, to single anyone out."""
NOT_NAMES = (GENERIC - PARTICLES).union(RELATIVES, CONNECTORS, ABBREVIATIONS, STOP_WORDS)
"""A display name with one of these is not split into a given name and a family name."""
