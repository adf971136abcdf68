"""Text as a search compares it: without case, accents or width, in any script."""

import re
import unicodedata
from functools import cache

# Unicode does not take these apart, and people type them as two letters.
LIGATURES = {"æ": "ae", "œ": "oe", "þ": "th"}


def folded(text: str) -> str:
    apart = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", "".join(map(_bare, apart)))  # so that no part of a Hangul syllable matches


@cache
def _bare(character: str) -> str:
    if unicodedata.combining(character):
        return ""
    # Nor does it take apart a stroke or a hook, as in ø, ł and đ, but the name tells the letter.
    named = re.fullmatch(r"LATIN SMALL LETTER (?:DOTLESS )?(\w)(?: WITH .*)?", unicodedata.name(character, ""))
    return named[1].lower() if named else LIGATURES.get(character, character)
