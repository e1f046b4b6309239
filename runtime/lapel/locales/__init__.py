"""All that the wearer says or hears, in one folder for each language.

`from lapel.locales import wording` gives that module of the `LANGUAGE` folder, loaded on first use.
"""

import importlib
from importlib.resources import files
from typing import TYPE_CHECKING

LANGUAGE = "en"
FOLDER = files(__name__) / LANGUAGE

if TYPE_CHECKING:
    from .en import (  # noqa: F401
        addressing,
        agent,
        contact_words,
        fillers,
        grammar,
        headings,
        labels,
        lead_ins,
        lexicon,
        memory,
        name_sounds,
        numbers,
        phrasings,
        privacy,
        questions,
        recognition,
        routing,
        skills,
        voice,
        wording,
    )
else:

    def __getattr__(name: str) -> object:
        if not ((FOLDER / name).is_dir() or (FOLDER / f"{name}.py").is_file()):
            raise AttributeError(f"the locale '{LANGUAGE}' has no module {name!r}")
        return importlib.import_module(f"{__name__}.{LANGUAGE}.{name}")
